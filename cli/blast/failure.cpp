// The words for why a plan would fail.
#include <fmt/format.h>

#include "cli/blast/report.hpp"
#include "schema/quoting.hpp"

namespace tfreach::cli {
namespace {

std::string loss_of(const query::Failure& failure) {
  std::vector<std::string> terms;
  for (const query::SearchedValues& searched : failure.searched) {
    std::vector<std::string> values;
    for (const std::string& value : searched.values) {
      if (!value.empty()) values.push_back(quote_hcl(value));
    }
    terms.push_back(values.empty() ? searched.attribute
                                   : fmt::format("{} = {}", searched.attribute, fmt::join(values, " or ")));
  }
  const std::string object = failure.via_workspace + ':' + failure.via;
  if (terms.empty()) return "the object that it looks up is gone: " + object;
  const char* fate = failure.until_repaired                    ? "is lost"
                     : failure.via_is_destroyed                ? "is destroyed"
                     : failure.certainty == Certainty::certain ? "will no longer match"
                                                               : "may no longer match";
  return fmt::format("it searches by {}, and {} {}", fmt::join(terms, ", "), object, fate);
}

// The detail names a meta-argument, a part of a variable's declaration, or else a function or an operator.
std::string refusal_of_value(const std::string& detail) {
  if (detail.empty()) return "an expression is given a value that it cannot take";
  if (detail == "type") return "its value does not fit its type";
  if (detail == "nullable") return "it is given null, and is not nullable";
  if (detail == "count" || detail == "for_each" || detail == "enabled") return "its " + detail + " is not valid";
  return fmt::format("`{}` is given a value that it cannot take", detail);
}

}  // namespace

std::string reason_of(const query::Failure& failure) {
  using enum FailureReason;
  const std::string& detail = failure.argument;
  const auto named_or = [&](const char* otherwise) { return detail.empty() ? otherwise : detail; };
  switch (failure.reason) {
    case missing_object:
      return (failure.via.empty() ? "the object that it looks up is gone" : loss_of(failure)) +
             (failure.until_repaired ? ", until an apply creates it again" : "");
    case missing_output:
      return named_or("an output") +
             (failure.place.file.empty() || !failure.via.empty() ? " is gone from" : " is not in") +
             " the state that it reads";
    case prevent_destroy: return "prevent_destroy forbids destroying it";
    case unknown_count: return "its count is unknown until apply";
    case unknown_for_each: return "its for_each keys are unknown until apply";
    case unknown_import: return "its import block reads a value that is unknown until apply";
    case unknown_action_condition: return "the condition of its action_trigger is unknown until apply";
    case invalid_source: return named_or("Terraform rejects the source");
    case undeclared_reference: return "it refers to " + named_or("something") + ", which is not declared";
    case missing_argument: return named_or("an argument") + " is required, and is not given";
    case unsupported_argument: return named_or("one of its arguments") + " is not an argument that it takes";
    case cycle: return "it is part of a cycle" + (detail.empty() ? "" : ": " + detail);
    case bad_index:
      return detail.empty() ? "it asks for an index or a key that the collection does not have"
                            : "it asks for the attribute " + detail + ", which the value does not have";
    case invalid_value: return refusal_of_value(detail);
    case missing_file: return "it reads " + named_or("a file") + ", which does not exist";
    case failed_condition: return "its " + named_or("condition") + " is false";
  }
  return "";
}

std::string note_on_places(const query::Failure& failure) {
  const std::string place = wording_of(failure.place);
  const std::string edit = wording_of(failure.edit);
  if (edit.empty() || edit == place) return place.empty() ? "" : " (at " + place + ')';
  return fmt::format(" ({}after the edit at {})", place.empty() ? "" : "at " + place + ", ", edit);
}

std::string sentence_of(const query::Failure& failure) {
  return fmt::format("{}{}{}: {}{}{}", failure.workspace, failure.address.empty() ? "" : ":", failure.address,
                     reason_of(failure), note_on_places(failure), note_on_owner(failure.owner));
}

}  // namespace tfreach::cli
