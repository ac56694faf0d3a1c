#include "ingest/analysis/preview/marks.hpp"

#include <algorithm>

#include "ingest/language/hcl/lookup.hpp"

namespace tfreach::ingest {

// It recurses as deep as the expression is, which the parser limits.
bool has_call_of(const hcl::Expr& expr, std::string_view function) {
  return hcl::is_call_to(expr, function) ||
         std::ranges::any_of(expr.operands, [&](const hcl::Expr& operand) { return has_call_of(operand, function); });
}

Trace marks_of_calls(const hcl::Expr& expr, const std::string& workspace, Influences& influences) {
  if (hcl::is_call_to(expr, "sensitive")) return influences.add({Influence::Kind::mark, workspace});
  if (has_call_of(expr, "sensitive")) return influences.add({Influence::Kind::mark, workspace}).loosened(kMentioned);
  const bool unmarks = has_call_of(expr, "nonsensitive") || has_call_of(expr, "issensitive");
  return unmarks ? influences.add({Influence::Kind::unmarking, workspace}) : Trace();
}

// It recurses as deep as the values are, which is limited.
Difference difference_in_marks(const Value& before, const Value& after, InfluenceReader& influences) {
  const Influenced was = influences.of(before.deep());
  const Influenced is = influences.of(after.deep());
  if (!was.mark && !is.mark) return Difference::none;
  if (!was.mark || !is.mark) return was.is_marked() || is.is_marked() ? Difference::certain : Difference::possible;
  if (was.is_marked() != is.is_marked()) return Difference::possible;
  if (influences.of(before.added()).mark != influences.of(after.added()).mark) return Difference::possible;
  Difference worst = Difference::none;
  for (std::size_t index = 0; index < std::min(before.length(), after.length()); ++index)
    worst = std::max(worst, difference_in_marks(before.at(index), after.at(index), influences));
  return worst;
}

}  // namespace tfreach::ingest
