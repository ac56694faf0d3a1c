#pragma once

#include <optional>

#include "schema/enum_names.hpp"

namespace tfreach {

// Whether something that an answer predicts will happen, or only may. The greater is the stronger.
enum class Certainty { possible, certain };
constexpr auto names_of(Certainty) { return name_list("possible", "certain"); }

// The rules of certainty: a prediction is certain unless one of these applies to it, and no code lowers certainty but
// by naming one. A new rule is a line here, and a WHEN in query/blast/spread.sql at the step that it bears on.
enum class Doubt {
  possible_cause,     // what leads to it is itself only possible
  inferred_flow,      // the flow was not evaluated
  contradicted_flow,  // the argument is recorded with another value than evaluation gave
  lossy_flow,         // the new value may give the same result, as through `length`
  configured_value,   // a destroyed object's value came from its configuration, and may stay valid
  not_created,        // the consumer is not in the state yet
  provider_fact,      // the provider does so for some values only, or no catalogue says what it does
  side_effect,        // this attribute follows the changed argument in some cases only
  same_value,         // the value may come back the same
  resized,            // a collection gains or loses elements, and may keep the one that is read
  approximate_edge,   // the dependency may be on another part of a module
  guessed_link,       // the reader may be reading another state
  fallback,           // `try`, or a look-up that finds another object, may save the plan
  // Of `preview` alone:
  unkept_value,     // the store does not hold a value, so the new one may equal the old
  default_value,    // an argument or a block comes or goes, and may be what the provider sets anyway
  rewording,        // the two values differ only in what a provider may not heed: order, letter case, JSON layout
  imported_object,  // the plan may also update or replace what it imports
  pending_before,   // it was pending without the edit, and may have been applied since
  no_state,         // the store has no state, so the base tree is taken to have been applied
};
constexpr auto names_of(Doubt) {
  return name_list("possible_cause", "inferred_flow", "contradicted_flow", "lossy_flow", "configured_value",
                   "not_created", "provider_fact", "side_effect", "same_value", "resized", "approximate_edge",
                   "guessed_link", "fallback", "unkept_value", "default_value", "rewording", "imported_object",
                   "pending_before", "no_state");
}

constexpr Certainty certainty_given(std::optional<Doubt> doubt) {
  return doubt ? Certainty::possible : Certainty::certain;
}

}  // namespace tfreach
