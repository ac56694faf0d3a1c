#include "cli/changes.hpp"

namespace tfreach::cli {

std::string symbol_of_action(std::string_view action, bool creates_first) {
  if (action == "create") return "+";
  if (action == "replace") return creates_first ? "+/-" : "-/+";
  if (action == "update") return "~";
  if (action == "read") return "<=";
  return action == "delete" ? "-" : ".";
}

const char* certainty_of(bool certain) { return certain ? "certain" : "possible"; }

}  // namespace tfreach::cli
