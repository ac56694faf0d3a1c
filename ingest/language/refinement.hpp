#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>

#include "ingest/language/trace.hpp"

namespace tfreach::ingest {

// What Terraform still knows about a value that has turned unknown. It matters because some expressions then stay
// known. `"arn:${x.id}"` is unknown once `x` is replaced, but is known to start with `arn:`. So
// `count = that != "" ? 1 : 0` still plans, and its trace must not hold `x`.
//
// Every version of Terraform keeps an unknown value's type. The other facts, its "refinements", came with 1.6: whoever
// draws on one passes the trace through `Dialect::refinements`.
struct Refinement {
  static constexpr double kUnbounded = std::numeric_limits<double>::infinity();

  bool typed = true;  // it has the type that it has now. Without that nothing else is known
  bool not_null = false;
  std::string prefix;  // of a string
  // Inclusive bounds of a number, or of the length of a string or a collection.
  double least = -kUnbounded;
  double most = kUnbounded;

  static Refinement untyped() { return {.typed = false}; }
  static Refinement never_null() { return {.not_null = true}; }
  static Refinement between(double least, double most) { return {.not_null = true, .least = least, .most = most}; }
  static Refinement of_length(std::size_t length);
  // Of a string that starts so. Terraform keeps only as much of the start as no following character could alter.
  static Refinement starting_with(std::string_view start);

  Refinement type_only() const { return {.typed = typed}; }
  Refinement in_common(const Refinement& other) const;  // what holds whichever of the two does

  bool operator==(const Refinement&) const = default;
};

// One way for a value to turn wholly unknown: with any attribute in `trace`, after which `left` is still known of it.
// A fact that only may hold is two causes: the trace with the fact, and the trace as `kMentioned` without it.
struct Cause {
  Trace trace;
  Refinement left;
};

}  // namespace tfreach::ingest
