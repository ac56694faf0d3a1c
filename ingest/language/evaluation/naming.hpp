#pragma once

#include <span>

#include "ingest/language/evaluation_context.hpp"
#include "ingest/language/symbol.hpp"

namespace tfreach::ingest {

// The result of an expression, with symbols for its opaque parts. `operands` are the values of all the subexpressions
// that it evaluated, in order. The context must have symbols.
Value with_symbols(const hcl::Expr& expr, const Value& result, std::span<const Value> operands,
                   EvaluationContext& context);

// Of the expression as it is parsed, so without its layout and comments.
Fingerprint fingerprint_of(const hcl::Expr& expr);

}  // namespace tfreach::ingest
