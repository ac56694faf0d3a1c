#pragma once

#include "schema/enum_names.hpp"

namespace tfreach {

// Why a plan would fail.
enum class FailureReason {
  missing_object,
  missing_output,
  prevent_destroy,
  unknown_count,
  unknown_for_each,
  unknown_import,
  unknown_action_condition,
  // Only an edit brings these:
  invalid_source,  // Terraform rejects the files: bad syntax, a block declared twice, moves that clash
  undeclared_reference,
  missing_argument,
  unsupported_argument,
  cycle,
  bad_index,      // no such element or attribute
  invalid_value,  // a function, an operator, a type constraint, `count` or `for_each` refuses it
  missing_file,
  failed_condition,  // a validation, a precondition or a postcondition
};
constexpr auto names_of(FailureReason) {
  return name_list("missing_object", "missing_output", "prevent_destroy", "unknown_count", "unknown_for_each",
                   "unknown_import", "unknown_action_condition", "invalid_source", "undeclared_reference",
                   "missing_argument", "unsupported_argument", "cycle", "bad_index", "invalid_value", "missing_file",
                   "failed_condition");
}

}  // namespace tfreach
