#pragma once

#include "ingest/analysis/preview/influences.hpp"
#include "ingest/language/hcl/syntax.hpp"
#include "ingest/language/symbol.hpp"

// Terraform marks what is made from a sensitive value. A plan updates an object whose argument only gains or loses the
// mark, and fails where a root output or a `for_each` has it. Here the mark is an influence, in both trees.
namespace tfreach::ingest {

bool has_call_of(const hcl::Expr& expr, std::string_view function);  // anywhere in it

// What the calls of `sensitive` and `nonsensitive` in an expression do to its value.
Trace marks_of_calls(const hcl::Expr& expr, const std::string& workspace, Influences& influences);

// Whether other parts of `after` are marked than of `before`.
Difference difference_in_marks(const Value& before, const Value& after, InfluenceReader& influences);

}  // namespace tfreach::ingest
