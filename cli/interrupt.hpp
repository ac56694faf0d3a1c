#pragma once

namespace tfreach::cli {

// From now on the first Ctrl-C only makes `is_interrupted` true, so that the work can end in good order. The second
// ends the process, should it be waiting on a lock or on its output.
void catch_interrupt();
bool is_interrupted();

}  // namespace tfreach::cli
