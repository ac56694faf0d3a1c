#pragma once

#include <optional>
#include <string>

#include "schema/declared_graph.hpp"
#include "schema/enum_names.hpp"

namespace tfreach {

// `unknown` is for a result whose block is not known.
enum class ConditionKind { precondition, postcondition, validation, assertion, unknown };
constexpr auto names_of(ConditionKind) {
  return name_list("precondition", "postcondition", "validation", "assert", "unknown");
}

// Worst last. `ambiguous` says that this condition or another of its block failed.
enum class ConditionStatus { pass, unknown, ambiguous, error, fail };
constexpr auto names_of(ConditionStatus) { return name_list("pass", "unknown", "ambiguous", "error", "fail"); }

enum class Phase { plan, apply };
constexpr auto names_of(Phase) { return name_list("plan", "apply"); }

struct Condition {
  NodeId node;
  ConditionKind kind = ConditionKind::unknown;
  std::string expression;
  std::string error_message;
  std::optional<ConditionStatus> status;  // nothing without a result
  Place place;
  std::optional<Phase> decided;  // nothing where the inputs do not tell
  std::string note;              // which instances fail, or why the result cannot be told
};

}  // namespace tfreach
