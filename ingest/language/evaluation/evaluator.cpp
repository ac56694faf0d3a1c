#include "ingest/language/evaluation/evaluator.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "ingest/language/conversion.hpp"
#include "ingest/language/evaluation/conditional.hpp"
#include "ingest/language/evaluation/constraint.hpp"
#include "ingest/language/evaluation/naming.hpp"
#include "ingest/language/evaluation/templates.hpp"
#include "ingest/language/extension.hpp"
#include "ingest/language/functions/function.hpp"
#include "ingest/language/hcl/lookup.hpp"

namespace tfreach::ingest {
namespace {

using hcl::Expr;
using hcl::ExprKind;
using Kind = Value::Kind;

// What `jsondecode(jsonencode(value))` gives.
Value without_types(const Value& value, EvaluationContext& context) {
  context.spend(1);
  const Value bare = value.bare();
  if (!value.is_collection()) {
    const bool keeps_type = value.is(Kind::error) || value.type().is_primitive() || value.is_concrete();
    return value.is(Kind::null) ? Value().with(value.added()) : keeps_type ? value : value.with_unsure_type();
  }
  if (value.is_sequence()) {
    std::vector<Value> items = bare.items();
    for (Value& item : items) item = without_types(item, context);
    return Value::tuple(std::move(items)).with(value.shape());
  }
  Value::Members members = bare.members();
  for (auto& [key, item] : members) item = without_types(item, context);
  return Value::object(std::move(members)).with(value.shape());
}

bool is_traversal(const Expr& expr) {
  return expr.kind == ExprKind::variable || expr.kind == ExprKind::attribute || expr.kind == ExprKind::index;
}

// `a.b[0]`, but not `a[key]`.
bool is_static_traversal(const Expr& expr) {
  if (expr.kind == ExprKind::variable) return true;
  const bool literal_key = expr.kind == ExprKind::index &&
                           (expr.operands[1].kind == ExprKind::number || expr.operands[1].kind == ExprKind::string);
  return (expr.kind == ExprKind::attribute || literal_key) && is_static_traversal(expr.operands[0]);
}

bool is_call_with_one_argument(const Expr& expr, std::string_view name) {
  return is_call_to(expr, name) && expr.operands.size() == 1 && !expr.ellipsis;
}

// Whether it only fetches a value that was worked out earlier, which cannot fail. An attribute of an opaque value could
// be missing, but that is never known not to be null.
bool only_reads(const Expr& expr, const Value& value) {
  return is_traversal(expr) && (!value.may_be_null() || (value.symbol() != nullptr && value.symbol()->exists));
}

std::optional<InstanceKey> key_for(Repetition repetition, const Value& key) {
  if (const auto text = text_of(key); text && repetition == Repetition::for_each) return InstanceKey(*text);
  const std::int64_t index = integer_of(key).value_or(-1);
  return repetition == Repetition::count && index >= 0 ? std::optional(InstanceKey(index)) : std::nullopt;
}

}  // namespace

Value Evaluator::value_of(const Expr& expr) {
  // An attribute is cheap to read, but is kept too. All instances of a module then get the very same collection from a
  // remote state, so that it is converted to the variable's type only once.
  const bool once = expr.kind == ExprKind::attribute && !bindings_.empty() && context_.symbols == nullptr &&
                    scope_.extension == nullptr;
  const Value value = once ? evaluate_once(expr) : evaluate(expr);
  return value.is(Kind::error) ? Value::opaque(mentions(expr).loosened(kMentioned)) : value;
}

// Joins what `trace_of` gives for each operand. The variables of a `for` are bound, or `s.id` would name a resource.
Trace Evaluator::join_operands(const Expr& expr, Trace (Evaluator::*trace_of)(const Expr&)) {
  const std::size_t outer = bindings_.size();
  Trace all;
  for (const Expr& operand : expr.operands) {
    all |= (this->*trace_of)(operand);
    if (is_for(expr) && bindings_.size() == outer) {
      bind(expr.key_variable, Value::opaque());
      bind(expr.text, Value::opaque());
    }
  }
  bindings_.resize(outer);
  return all;
}

// The traces of the longest traversals in an expression that evaluate, for one that fails as a whole.
Trace Evaluator::mentions(const Expr& expr) {
  if (is_traversal(expr)) {
    if (const Value value = evaluate(expr); !value.is(Kind::error)) return value.deep();
  }
  return join_operands(expr, &Evaluator::mentions);
}

// The traces of all that an expression refers to, which is what `try` and `can` look at before Terraform 1.6.
Trace Evaluator::references(const Expr& expr) {
  if (!is_static_traversal(expr)) return join_operands(expr, &Evaluator::references);
  const Value value = evaluate(expr);
  return value.is(Kind::error) ? Trace() : value.deep();
}

Value Evaluator::evaluate(const Expr& expr) {
  context_.spend(1);
  const bool costly =
      expr.kind == ExprKind::splat || expr.kind == ExprKind::call || is_for(expr) || expr.kind == ExprKind::conditional;
  const bool once = costly && !bindings_.empty();
  if (context_.symbols == nullptr) return once ? evaluate_once(expr) : compute(expr);
  const auto first = static_cast<std::ptrdiff_t>(results_.size());
  Value value = once ? evaluate_once(expr) : compute_named(expr);
  const auto inner = std::find_if(faults_.begin() + first, faults_.end(), [](const Expr* at) { return at != nullptr; });
  // An error arose here unless an operand failed. Where `try` fails, all of its operands did, so the fault is its own.
  const bool passes_on = inner != faults_.end() && !is_call_to(expr, "try");
  const Expr* fault = !value.is(Kind::error) ? nullptr : passes_on ? *inner : &expr;
  results_.resize(first);
  faults_.resize(first);
  results_.push_back(value);
  faults_.push_back(fault);
  return value;
}

Value Evaluator::compute_named(const Expr& expr) {
  const std::size_t first = results_.size();
  const Value value = compute(expr);
  return context_.symbols != nullptr ? with_symbols(expr, value, std::span(results_).subspan(first), context_) : value;
}

Value Evaluator::evaluate_once(const Expr& expr) {
  if (const auto known = scope_.invariants.find(&expr); known != scope_.invariants.end()) return known->second;
  const std::size_t outer = std::exchange(lowest_read_, bindings_.size());
  Value value = compute_named(expr);
  if (lowest_read_ >= bindings_.size()) scope_.invariants.emplace(&expr, value);
  lowest_read_ = std::min(lowest_read_, outer);
  return value;
}

std::vector<Value> Evaluator::evaluate_operands(const Expr& expr) {
  std::vector<Value> values;
  values.reserve(expr.operands.size());
  for (const Expr& operand : expr.operands) values.push_back(evaluate(operand));
  return values;
}

Value Evaluator::compute(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::null: return {};
    case ExprKind::boolean: return Value::boolean(expr.text == "true");
    case ExprKind::number: {
      const auto number = Number::parse(expr.text);
      return number ? Value::number(*number) : Value::opaque({}, Type::number());
    }
    case ExprKind::string: return Value::string(expr.text);
    case ExprKind::variable:
    case ExprKind::splat_item: {
      const Value* value = bound(expr.kind == ExprKind::variable ? expr.text : kSplatItem);
      if (value != nullptr) return *value;
      return scope_.extension != nullptr ? scope_.extension->variable(expr.text) : Value::error();
    }
    case ExprKind::attribute: return traverse(expr);
    case ExprKind::index: {
      const Value collection = evaluate(expr.operands[0]);
      const Value key = evaluate(expr.operands[1]);
      if (auto part = extended_part(collection, key)) return std::move(*part);
      return index_into(collection, key);
    }
    case ExprKind::splat: return splat(expr);
    case ExprKind::parentheses: return evaluate(expr.operands[0]);
    case ExprKind::tuple: return Value::tuple(evaluate_operands(expr));
    case ExprKind::object: return object(expr);
    case ExprKind::call: return expr.text == "try" || expr.text == "can" ? attempt(expr) : function(expr);
    case ExprKind::unary: return apply_unary(expr.text, evaluate(expr.operands[0]));
    case ExprKind::binary: {
      const Value left = evaluate(expr.operands[0]);
      const Value right = evaluate(expr.operands[1]);
      // Collections of one length are compared part by part.
      if (left.length() > 0 && left.length() == right.length()) context_.spend(std::min(left.size(), right.size()));
      return apply_binary(expr.text, left, right, context_.dialect);
    }
    case ExprKind::conditional: return conditional(expr);
    case ExprKind::for_tuple:
    case ExprKind::for_object: return for_expression(expr);
    case ExprKind::template_:
    case ExprKind::template_for: break;
  }
  const std::vector<Value> parts = evaluate_operands(expr);
  const bool repeats = expr.kind == ExprKind::template_for && parts[0].is(Kind::list);
  Value text = repeats ? interpolate(parts[0].bare().items()).with(parts[0].shape()) : interpolate(parts);
  context_.spend(text.size());
  return repeats ? text.bare().with(text.added()) : text;
}

const Value* Evaluator::bound(std::string_view name) {
  for (std::size_t index = bindings_.size(); index-- > 0;) {
    if (bindings_[index].name != name) continue;
    lowest_read_ = std::min(lowest_read_, index);
    return &bindings_[index].value;
  }
  return nullptr;
}

// Whether the expression is this reserved name, and no `for` variable shadows it.
bool Evaluator::is_root(const Expr& expr, std::string_view name) {
  return expr.kind == ExprKind::variable && expr.text == name && bound(name) == nullptr;
}

Value Evaluator::traverse(const Expr& expr) {
  const Expr& object = expr.operands[0];
  if (object.kind == ExprKind::variable && bound(object.text) == nullptr) return named(object.text, expr.text);
  if (scope_.extension != nullptr) {
    const Value whole = evaluate(object);
    return extended_part(whole, Value::string(expr.text)).value_or(attribute_of(whole, expr.text));
  }
  if (object.kind == ExprKind::attribute) {
    const Expr& root = object.operands[0];
    if (is_root(root, "resource")) return named(object.text, expr.text);
    if (is_root(root, "data") || is_root(root, "ephemeral")) return named(root.text + '.' + object.text, expr.text);
  }
  if (auto output = module_output(expr)) return std::move(*output);
  return attribute_of(evaluate(object), expr.text);
}

std::optional<Value> Evaluator::extended_part(const Value& whole, const Value& key) const {
  return scope_.extension != nullptr && whole.is(Kind::opaque) ? scope_.extension->part_of(whole, key) : std::nullopt;
}

Value Evaluator::named(const std::string& root, const std::string& name) {
  if (scope_.extension != nullptr) return scope_.extension->member(root, name);
  if ((root == "terraform" || root == "tofu") && name == "workspace" && context_.workspace)
    return Value::string(*context_.workspace);
  if (root == "path" && name == "root") return Value::string(".");
  if (root == "path" && name == "module" && !scope_.directory.empty())
    return Value::string(std::string(scope_.directory));
  if (root == "path" && name == "cwd") return call(find_function("abspath"), std::array{Value::string(".")}, context_);
  if (root == "path" || root == "terraform" || root == "tofu")
    return Value::opaque({}, name == "applying" ? Type::boolean() : Type::string(), Refinement::never_null());
  if (const auto call = scope_.calls.find(name); root == "module" && call != scope_.calls.end())
    return whole_module(call->second);
  const auto found = scope_.values.find(root + '.' + name);
  return found != scope_.values.end() ? found->second : Value::opaque(context_.unresolved);
}

// `module.m.out` and `module.m[key].out` need only that output, and the others may not have been evaluated yet.
std::optional<Value> Evaluator::module_output(const Expr& expr) {
  const Expr& object = expr.operands[0];
  const bool indexed = object.kind == ExprKind::index;
  const Expr& callee = indexed ? object.operands[0] : object;
  if (callee.kind != ExprKind::attribute || !is_root(callee.operands[0], "module")) return std::nullopt;
  const auto call = scope_.calls.find(callee.text);
  if (call == scope_.calls.end()) return std::nullopt;
  if (!indexed && call->second.repetition == Repetition::for_each) return std::nullopt;  // `module.m.key`
  const Value key = indexed ? evaluate(object.operands[1]) : Value();
  const auto instance_key = indexed ? key_for(call->second.repetition, key) : InstanceKey();
  if (!instance_key) return std::nullopt;
  const auto instance = call->second.instances.find(*instance_key);
  if (instance == call->second.instances.end()) {
    return call->second.unlisted ? Value::opaque(call->second.unlisted) : Value::error(key.deep());
  }
  const auto output = instance->second->outputs.find(expr.text);
  // Only a preview has the source of each module that it enters, and so knows that there is no such output.
  if (output == instance->second->outputs.end())
    return context_.symbols != nullptr ? Value::error(key.deep()) : Value::opaque(context_.unresolved);
  return output->second.with(key.deep().loosened(kLossy), Refinement::untyped());
}

Value Evaluator::object(const Expr& expr) {
  const std::vector<Value> parts = evaluate_operands(expr);
  Value::Members members;
  Trace keys;
  for (std::size_t index = 0; index < parts.size(); index += 2) {
    keys |= parts[index].deep();
    if (const auto key = text_of(parts[index])) members.emplace_back(*key, parts[index + 1]);
  }
  if (members.size() * 2 == parts.size()) return Value::object(std::move(members)).with(keys, Refinement::untyped());
  for (std::size_t index = 0; index < parts.size(); index += 2) {
    if (!text_of(parts[index]) && !parts[index].is(Kind::opaque)) return Value::error(parts[index].shape());
  }
  return unsure_of(parts, Type::mapping()).with(keys, Refinement::untyped());
}

Value Evaluator::conditional(const Expr& expr) {
  const Value condition = evaluate(expr.operands[0]);
  const bool first = truth_of(condition).value_or(true);
  Value taken = evaluate(expr.operands[first ? 1 : 2]);
  // Whatever the other arm is, a string stays as it is, or else the configuration is not valid.
  if (taken.is(Kind::string) && condition.is(Kind::boolean) && !condition.deep() && attempts_ == 0) return taken;
  const Value other = evaluate(expr.operands[first ? 2 : 1]);
  return first ? choose(condition, taken, other, context_) : choose(condition, other, taken, context_);
}

Value Evaluator::function(const Expr& expr) {
  // Modules pass a value through its JSON to be rid of its type. Its parts stay, but turn unknown together.
  if (is_call_with_one_argument(expr, "jsondecode") && is_call_with_one_argument(expr.operands[0], "jsonencode")) {
    const Value value = evaluate(expr.operands[0].operands[0]);
    return without_types(value, context_).with(value.deep().loosened(kUnknownOnly), Refinement::untyped());
  }
  if (expr.text == "convert" && expr.operands.size() == 2) {
    const Value value = evaluate(expr.operands[0]);
    context_.spend(value.size());
    const Value plain = convert(value, constraint_type(expr.operands[1]));
    return plain.is(Kind::error) ? plain : constrain(value, expr.operands[1], *this, context_);
  }
  std::vector<Value> arguments = evaluate_operands(expr);
  Trace expanded;
  if (expr.ellipsis && !arguments.empty()) {
    const Value last = arguments.back();
    expanded = last.shape();
    if (!last.is_sequence()) {
      return (last.is(Kind::opaque) ? call(nullptr, arguments, context_) : Value::error())
          .with(expanded, Refinement::untyped());
    }
    arguments.pop_back();
    for (Value& item : last.bare().items()) arguments.push_back(std::move(item));
  }
  if (const auto result = scope_.extension != nullptr ? scope_.extension->call(expr, arguments) : std::nullopt)
    return result->with(expanded, Refinement::untyped());
  return call(find_any_function(expr.text), arguments, context_).with(expanded, Refinement::untyped());
}

// `try` and `can`, which are wholly unknown if any part of the argument that they settle on is.
Value Evaluator::attempt(const Expr& expr) {
  const bool is_can = expr.text == "can";
  if (expr.operands.empty() || (is_can && expr.operands.size() > 1)) return Value::error();
  const Refinement left = is_can ? Refinement() : Refinement::untyped();
  const auto attempted = [&](const Expr& operand) {
    ++attempts_;
    Value value = evaluate(operand);
    --attempts_;
    return value;
  };
  Trace passed;
  for (std::size_t index = 0; index < expr.operands.size(); ++index) {
    const Value value = attempted(expr.operands[index]);
    if (const Feature precise = context_.dialect.precise_try; !precise.is_present())
      passed |= precise.unless_present(references(expr.operands[index])).loosened(kUnknownOnly);
    if (value.is(Kind::error)) {
      passed |= value.deep().loosened(kLossy);
      continue;
    }
    if (value.is(Kind::opaque) && !only_reads(expr.operands[index], value)) {
      // Terraform may have failed on this argument, so the result may be any of the later ones.
      bool may_be_null = value.may_be_null();
      Type type = value.type();
      for (++index; index < expr.operands.size(); ++index) {
        const Value fallback = attempted(expr.operands[index]);
        passed |= fallback.deep().loosened(kMentioned);
        may_be_null = may_be_null || fallback.may_be_null();
        if (fallback.type() != type) type = Type::unsure();
      }
      return Value::opaque({}, is_can ? Type::boolean() : type, {.not_null = is_can || !may_be_null})
          .with(passed | (is_can ? value.deep().loosened(kLossy) : value.deep()), left);
    }
    const Trace inside = value.deep().loosened(kUnknownOnly);
    if (is_can) return Value::boolean(true).with(passed | inside, left);
    const bool has_parts = value.is_collection() || value.symbol() != nullptr;
    return value.bare().with(has_parts ? passed | value.added() | inside : passed | value.added(), left);
  }
  return (is_can ? Value::boolean(false) : Value::error()).with(passed, left);
}

}  // namespace tfreach::ingest
