// The exports of one workspace: a plan, a state or a raw state, and any others after it.
#include "tests/fuzz/harness.hpp"

namespace tfreach::fuzz {

void run(std::string_view input) { read({.name = "fuzz", .exports = as_exports(split_files(input))}); }

}  // namespace tfreach::fuzz
