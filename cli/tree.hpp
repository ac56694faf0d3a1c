#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tfreach::cli {

// All its texts are already printable, and may be painted.
struct TreeLine {
  std::optional<std::size_t> parent;  // a position in the same list; none for a root
  std::string text;
  std::string note;                  // in an aligned column on the right
  std::string margin;                // left of the branches
  std::vector<std::string> details;  // lines beneath it, before its children
};

// Children follow their parent in the order of the list. Past a fixed depth a line shows its depth as a number and is
// indented no further, so the output is linear in the number of lines.
std::string render_tree(const std::vector<TreeLine>& lines);

}  // namespace tfreach::cli
