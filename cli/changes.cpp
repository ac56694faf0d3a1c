#include "cli/changes.hpp"

namespace tfreach::cli {

std::string symbol_of_action(const Action& action, bool creates_first) {
  if (action == Action::create) return "+";
  if (action == Action::replace) return creates_first ? "+/-" : "-/+";
  if (action == Action::update) return "~";
  if (action == Action::read) return "<=";
  return action == Action::destroy ? "-" : ".";
}

std::string_view noun_for(ConditionKind kind) {
  return kind == ConditionKind::unknown ? "conditions" : enum_name(kind);
}

}  // namespace tfreach::cli
