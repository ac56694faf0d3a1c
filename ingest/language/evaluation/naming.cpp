#include "ingest/language/evaluation/naming.hpp"

#include <algorithm>
#include <vector>

#include "ingest/language/evaluation/templates.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "ingest/language/operators.hpp"

namespace tfreach::ingest {
namespace {

// What an expression does with its operands. The names that a `for` binds are no part of that.
Fingerprint operation_of(const hcl::Expr& expr) {
  const Fingerprint kind = combined(static_cast<Fingerprint>(expr.kind), expr.ellipsis ? 1 : 0);
  return is_for(expr) ? kind : combined(kind, fingerprint_of(expr.text));
}

// `f(list...)` has other arguments than its operands.
bool is_unexpanded_call(const hcl::Expr& expr, std::string_view name) {
  return hcl::is_call_to(expr, name) && !expr.ellipsis;
}

// Whether it is a call whose result differs whenever an argument does. A format may cut or round its arguments, so it
// is not.
bool is_injective(const hcl::Expr& expr) {
  if (expr.text.starts_with("format")) return false;
  const Function* function = expr.kind == hcl::ExprKind::call ? find_any_function(expr.text) : nullptr;
  const auto embeds = [](const Parameter& parameter) { return parameter.on_unknown == OnUnknown::embeds; };
  return function != nullptr && !function->parameters.empty() && std::ranges::all_of(function->parameters, embeds) &&
         (!function->variadic || embeds(*function->variadic));
}

// `lookup(aws_vpc.main, "id", null)` is `aws_vpc.main.id`, which is surely there.
std::optional<Value> looked_up_part(const hcl::Expr& expr, std::span<const Value> operands) {
  const Symbol* whole = is_unexpanded_call(expr, "lookup") && operands.size() > 1 ? operands[0].symbol() : nullptr;
  if (whole == nullptr || !whole->part || !operands[1].is(Value::Kind::string) || operands[0].may_be_null())
    return std::nullopt;
  return index_into(operands[0], operands[1]);
}

// Nothing if the format has any verb but `%s`, or too few or too many of them.
std::optional<std::vector<Value>> pieces_of_format(std::string_view format, std::span<const Value> arguments) {
  std::vector<Value> pieces;
  for (const Value& argument : arguments) {
    const std::size_t verb = format.find('%');
    if (verb == std::string_view::npos || format.substr(verb, 2) != "%s") return std::nullopt;
    pieces.insert(pieces.end(), {Value::string(std::string(format.substr(0, verb))), argument});
    format.remove_prefix(verb + 2);
  }
  pieces.push_back(Value::string(std::string(format)));
  return format.find('%') == std::string_view::npos ? std::optional(pieces) : std::nullopt;
}

// The pieces of a call that is like a template: `join("-", [a, b])` and `format("%s-%s", a, b)` are `"${a}-${b}"`.
std::optional<std::vector<Value>> pieces_of_text(const hcl::Expr& expr, std::span<const Value> operands) {
  if (operands.size() < 2 || !operands[0].is(Value::Kind::string)) return std::nullopt;
  if (is_unexpanded_call(expr, "format")) return pieces_of_format(operands[0].text(), operands.subspan(1));
  if (!is_unexpanded_call(expr, "join") || operands.size() > 2 || !operands[1].is(Value::Kind::list))
    return std::nullopt;
  std::vector<Value> pieces;
  for (Value& item : operands[1].bare().items()) {
    if (!pieces.empty()) pieces.push_back(operands[0]);
    pieces.push_back(std::move(item));
  }
  return pieces;
}

bool reads_a_file(const hcl::Expr& expr) {
  return expr.kind == hcl::ExprKind::call && (expr.text.starts_with("file") || expr.text == "templatefile");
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
  if (auto part = looked_up_part(expr, operands)) return std::move(*part);
  if (const auto pieces = pieces_of_text(expr, operands)) return symbols.named_text(result, *pieces);
  if (expr.kind == hcl::ExprKind::template_) return symbols.named_text(result, operands);
  if (is_injective(expr)) {
    // Another separator may join a list to the same text, so it is part of the operation.
    const Fingerprint how =
        is_unexpanded_call(expr, "join") && !operands.empty() ? symbols.fingerprint(operands.front()) : 0;
    return symbols.named_injective(result, combined(operation_of(expr), how), operands);
  }
  const Value named = symbols.named(result, operation_of(expr), operands);
  return result.is(Value::Kind::opaque) ? named.with(inside_opaque(operands)) : named;
}

Fingerprint fingerprint_of(const hcl::Expr& expr) {
  Fingerprint all = combined(operation_of(expr), expr.operands.size());
  // The operands refer to the variables by name, so `for k, v` is not `for v, k`.
  if (is_for(expr)) all = combined(combined(all, fingerprint_of(expr.key_variable)), fingerprint_of(expr.text));
  for (const hcl::Expr& operand : expr.operands) all = combined(all, fingerprint_of(operand));
  return all;
}

}  // namespace tfreach::ingest
