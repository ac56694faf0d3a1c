#pragma once

#include "ingest/language/evaluation_context.hpp"
#include "ingest/language/value.hpp"

namespace tfreach::ingest {

// `condition ? if_true : if_false`. The arm that is not taken still counts: the result has the type that both convert
// to, and what they have in common stays known when the condition is not. So `c ? 1 : "x"` gives `"1"`, and
// `(c ? 1 : 2) > 0` is true whatever `c` is.
Value choose(const Value& condition, const Value& if_true, const Value& if_false, EvaluationContext& context);

}  // namespace tfreach::ingest
