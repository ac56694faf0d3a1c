#include "ingest/language/evaluation/naming.hpp"

#include <algorithm>
#include <vector>

#include "ingest/language/evaluation/templates.hpp"

namespace tfreach::ingest {
namespace {

// The names that a `for` binds are no part of what it does.
Fingerprint operation_of(const hcl::Expr& expr) {
  const bool binds = expr.kind == hcl::ExprKind::for_tuple || expr.kind == hcl::ExprKind::for_object;
  const Fingerprint kind = combined(static_cast<Fingerprint>(expr.kind), expr.ellipsis ? 1 : 0);
  return binds ? kind : combined(kind, fingerprint_of(without_namespace(expr.text)));
}

bool is_injective(const hcl::Expr& expr) {
  const Function* function = expr.kind == hcl::ExprKind::call ? find_any_function(expr.text) : nullptr;
  const auto embeds = [](const Parameter& parameter) { return parameter.on_unknown == OnUnknown::embeds; };
  return function != nullptr && !function->parameters.empty() && std::ranges::all_of(function->parameters, embeds) &&
         (!function->variadic || embeds(*function->variadic));
}

bool reads_a_file(const hcl::Expr& expr) {
  const std::string_view name = without_namespace(expr.text);
  return expr.kind == hcl::ExprKind::call && (name.starts_with("file") || name == "templatefile");
}

// What is computed from an opaque object as a whole may depend on any part of it.
Trace inside_opaque(std::span<const Value> operands) {
  std::vector<Trace> traces;
  for (const Value& operand : operands) {
    if (operand.is(Value::Kind::opaque)) traces.push_back(operand.bare().deep());
  }
  return Trace::join(traces).loosened(kMentioned);
}

}  // namespace

Value with_symbols(const hcl::Expr& expr, const Value& result, std::span<const Value> operands,
                   EvaluationContext& context) {
  Symbols& symbols = *context.symbols;
  if (reads_a_file(expr) && !operands.empty() && context.watch_file) {
    const WatchedFile file = context.watch_file(operands.front());
    return symbols.named(result, combined(operation_of(expr), file.content), operands).with(file.edit);
  }
  if (result.is_concrete() || symbols.fingerprint(result) != 0) return result;
  if (expr.kind == hcl::ExprKind::template_) return symbols.named_text(result, operands);
  if (is_injective(expr)) return symbols.named_injective(result, operation_of(expr), operands);
  const Value named = symbols.named(result, operation_of(expr), operands);
  return result.is(Value::Kind::opaque) ? named.with(inside_opaque(operands)) : named;
}

Fingerprint fingerprint_of(const hcl::Expr& expr) {
  Fingerprint all = combined(operation_of(expr), expr.operands.size());
  for (const hcl::Expr& operand : expr.operands) all = combined(all, fingerprint_of(operand));
  return all;
}

}  // namespace tfreach::ingest
