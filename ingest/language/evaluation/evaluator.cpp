#include "ingest/language/evaluation/evaluator.hpp"

#include <algorithm>
#include <map>

#include "ingest/language/functions/function.hpp"

namespace tfreach::ingest {
namespace {

using hcl::Expr;
using hcl::ExprKind;
using Kind = Value::Kind;

constexpr std::string_view kSplatItem = "*";

// Gathers the elements of a `for` expression.
class Elements {
 public:
  explicit Elements(const Expr& expr) : expr_(expr) {}

  // What decides which elements there are leaves all of them unknown with it.
  void decided_by(const Value& value, bool understood) {
    deciders_.push_back(value.deep().loosened(kLossy));
    exact_ = exact_ && understood;
    if (value.is(Kind::error)) error_ = value;
  }

  void add(const Value& key, Value value) {
    if (expr_.kind == ExprKind::for_object) {
      const auto text = text_of(key);
      decided_by(key, text.has_value());
      groups_[text.value_or("")].push_back(value);
    }
    if (value.is(Kind::error)) error_ = value;
    items_.push_back(std::move(value));
  }

  Value result(Trace shape) && {
    shape |= Trace::join(deciders_);
    if (error_ && exact_) return *error_;
    if (!exact_) return unsure_of(items_).with(shape);
    if (expr_.kind == ExprKind::for_tuple) return Value::list(std::move(items_)).with(shape);
    Value::Members members;
    for (auto& [key, group] : groups_)
      members.emplace_back(key, expr_.ellipsis ? Value::list(std::move(group)) : group.back());
    return Value::map(std::move(members)).with(shape);
  }

 private:
  const Expr& expr_;
  std::vector<Value> items_;
  std::map<std::string, std::vector<Value>> groups_;
  std::vector<Trace> deciders_;
  std::optional<Value> error_;
  bool exact_ = true;
};

bool is_call(const Expr& expr, std::string_view name) {
  return expr.kind == ExprKind::call && expr.text == name && expr.operands.size() == 1 && !expr.ellipsis;
}

// Whether it only fetches a value that was worked out earlier, which cannot fail. An attribute of an opaque value could
// be missing, but that is never known not to be null.
bool only_reads(const Expr& expr, const Value& value) {
  const bool traverses =
      expr.kind == ExprKind::variable || expr.kind == ExprKind::attribute || expr.kind == ExprKind::index;
  return traverses && !value.may_be_null();
}

std::optional<InstanceKey> key_for(Repetition repetition, const Value& key) {
  if (const auto text = text_of(key); text && repetition == Repetition::for_each) return InstanceKey(*text);
  const double index = number_of(key).value_or(-1);
  if (repetition != Repetition::count || index < 0 || index >= kMaxValueSize) return std::nullopt;
  return InstanceKey(static_cast<std::int64_t>(index));
}

}  // namespace

void EvaluationContext::spend(std::size_t steps) {
  if (steps > steps_left) {
    steps_left = 0;
    throw TooMuchWork();
  }
  steps_left -= steps;
}

Value Evaluator::value_of(const Expr& expr) {
  const Value value = evaluate(expr);
  return value.is(Kind::error) ? Value::opaque(mentions(expr).loosened(kMentioned)) : value;
}

Trace Evaluator::mentions(const Expr& expr) {
  if (expr.kind == ExprKind::variable || expr.kind == ExprKind::attribute || expr.kind == ExprKind::index) {
    if (const Value value = evaluate(expr); !value.is(Kind::error)) return value.deep();
  }
  const bool binds = expr.kind == ExprKind::for_tuple || expr.kind == ExprKind::for_object;
  Trace all;
  for (const Expr& operand : expr.operands) {
    all |= mentions(operand);
    if (binds && &operand == expr.operands.data()) {
      bind(expr.key_variable, Value::opaque());
      bind(expr.text, Value::opaque());
    }
  }
  if (binds) bindings_.resize(bindings_.size() - 2);
  return all;
}

Value Evaluator::evaluate(const Expr& expr) {
  context_.spend(1);
  const bool costly = expr.kind == ExprKind::splat || expr.kind == ExprKind::call || expr.kind == ExprKind::for_tuple ||
                      expr.kind == ExprKind::for_object;
  return costly && !bindings_.empty() ? evaluate_once(expr) : compute(expr);
}

Value Evaluator::evaluate_once(const Expr& expr) {
  if (const auto known = scope_.invariants.find(&expr); known != scope_.invariants.end()) return known->second;
  const std::size_t outer = std::exchange(lowest_read_, bindings_.size());
  Value value = compute(expr);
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
      const auto number = number_of(Value::string(expr.text));
      return number ? Value::number(*number) : Value::opaque();
    }
    case ExprKind::string: return Value::string(expr.text);
    case ExprKind::variable:
    case ExprKind::splat_item: {
      const Value* value = bound(expr.kind == ExprKind::variable ? expr.text : kSplatItem);
      return value != nullptr ? *value : Value::error();
    }
    case ExprKind::attribute: return traverse(expr);
    case ExprKind::index: return index_into(evaluate(expr.operands[0]), evaluate(expr.operands[1]));
    case ExprKind::splat: return splat(expr);
    case ExprKind::parentheses: return evaluate(expr.operands[0]);
    case ExprKind::tuple: return Value::list(evaluate_operands(expr));
    case ExprKind::object: return object(expr);
    case ExprKind::call: return expr.text == "try" || expr.text == "can" ? attempt(expr) : function(expr);
    case ExprKind::unary: return apply_unary(expr.text, evaluate(expr.operands[0]));
    case ExprKind::binary:
      return apply_binary(expr.text, evaluate(expr.operands[0]), evaluate(expr.operands[1]), context_.short_circuit);
    case ExprKind::conditional: return conditional(expr);
    case ExprKind::for_tuple:
    case ExprKind::for_object: return comprehension(expr);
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
  if (object.kind == ExprKind::attribute) {
    const Expr& root = object.operands[0];
    if (is_root(root, "resource")) return named(object.text, expr.text);
    if (is_root(root, "data") || is_root(root, "ephemeral")) return named(root.text + '.' + object.text, expr.text);
  }
  if (auto output = module_output(expr)) return std::move(*output);
  return attribute_of(evaluate(object), expr.text);
}

Value Evaluator::named(const std::string& root, const std::string& name) {
  if ((root == "terraform" || root == "tofu") && name == "workspace" && context_.workspace)
    return Value::string(*context_.workspace);
  if (root == "path" || root == "terraform" || root == "tofu") return Value::opaque().with({}, Refinement::not_null);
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
  const Value key = indexed ? evaluate(object.operands[1]) : Value();
  const auto instance_key = indexed ? key_for(call->second.repetition, key) : InstanceKey();
  if (!instance_key) return std::nullopt;
  const auto instance = call->second.instances.find(*instance_key);
  if (instance == call->second.instances.end()) {
    return call->second.unlisted ? Value::opaque(call->second.unlisted) : Value::error(key.deep());
  }
  const auto output = instance->second->outputs.find(expr.text);
  if (output == instance->second->outputs.end()) return Value::opaque(context_.unresolved);
  return output->second.with(key.deep().loosened(kLossy));
}

Value Evaluator::splat(const Expr& expr) {
  Value source = evaluate(expr.operands[0]);
  if (source.is(Kind::error)) return source;
  if (source.is(Kind::null)) return Value::list({}).with(source.shape());
  std::vector<Value> items = source.is_sequence() ? source.bare().items() : std::vector{source};
  for (Value& item : items) {
    bind(kSplatItem, item);
    item = evaluate(expr.operands[1]);
    unbind();
  }
  if (source.is(Kind::opaque)) return Value::opaque(items[0].deep());
  return Value::list(std::move(items)).with(source.shape());
}

Value Evaluator::object(const Expr& expr) {
  const std::vector<Value> parts = evaluate_operands(expr);
  Value::Members members;
  Trace keys;
  for (std::size_t index = 0; index < parts.size(); index += 2) {
    keys |= parts[index].deep();
    if (const auto key = text_of(parts[index])) members.emplace_back(*key, parts[index + 1]);
  }
  if (members.size() * 2 == parts.size()) return Value::map(std::move(members)).with(keys);
  return unsure_of(parts).with(keys);
}

Value Evaluator::conditional(const Expr& expr) {
  const Value condition = evaluate(expr.operands[0]);
  const Trace decider = condition.deep().loosened(kLossy);
  if (const auto truth = truth_of(condition)) return evaluate(expr.operands[*truth ? 1 : 2]).with(decider);
  if (!condition.is(Kind::opaque)) return Value::error(decider);
  const std::vector<Value> arms{evaluate(expr.operands[1]), evaluate(expr.operands[2])};
  // An arm that fails cannot be the one that Terraform took, unless something catches the failure.
  const bool sure = arms[0].is(Kind::error) != arms[1].is(Kind::error);
  const Trace either =
      sure ? arms[arms[0].is(Kind::error) ? 1 : 0].deep().loosened(kMentioned) : unsure_of(arms).deep();
  const bool may_be_null = arms[0].may_be_null() || arms[1].may_be_null();
  return Value::opaque().with(either | decider, may_be_null ? Refinement::none : Refinement::not_null);
}

Value Evaluator::comprehension(const Expr& expr) {
  const Value collection = evaluate(expr.operands[0]);
  if (!collection.is_collection() && !collection.is(Kind::opaque)) return Value::error(collection.shape());
  const std::size_t value_at = expr.kind == ExprKind::for_object ? 2 : 1;
  Elements elements(expr);
  // One round with an opaque element finds all that an opaque collection's rounds could read.
  const bool opaque = collection.is(Kind::opaque);
  elements.decided_by({}, !opaque);
  const Value bare = collection.bare();
  for (std::size_t index = 0; index < (opaque ? 1 : collection.length()); ++index) {
    bind(expr.key_variable, opaque ? bare : bare.key_value(index));
    bind(expr.text, opaque ? bare : bare.at(index));
    std::optional<bool> wanted = true;
    if (expr.operands.size() > value_at + 1) {
      const Value filter = evaluate(expr.operands.back());
      wanted = truth_of(filter);
      elements.decided_by(opaque ? unsure_of({&filter, 1}) : filter, wanted.has_value());
    }
    if (wanted.value_or(true)) {
      const Value key = value_at == 2 ? evaluate(expr.operands[1]) : Value();
      elements.add(opaque || !wanted ? unsure_of({&key, 1}) : key, evaluate(expr.operands[value_at]));
    }
    bindings_.resize(bindings_.size() - 2);
  }
  // A `for` goes through a set that has unknown elements, and takes those last.
  const Trace shape = collection.added() | (bare.is(Kind::set) ? bare.shape().loosened(kMentioned) : bare.shape());
  return std::move(elements).result(shape.loosened(kLossy).loosened(kRetyped));
}

Value Evaluator::function(const Expr& expr) {
  // Modules pass a value through its JSON to be rid of its type. Its parts stay, but turn unknown together.
  if (is_call(expr, "jsondecode") && is_call(expr.operands[0], "jsonencode")) {
    const Value value = evaluate(expr.operands[0].operands[0]);
    return value.with(value.deep().loosened(kUnknownOnly));
  }
  std::vector<Value> arguments = evaluate_operands(expr);
  Trace expanded;
  if (expr.ellipsis && !arguments.empty()) {
    const Value last = arguments.back();
    if (!last.is_sequence()) return call(nullptr, arguments).with(last.shape());
    arguments.pop_back();
    for (Value& item : last.bare().items()) arguments.push_back(std::move(item));
    expanded = last.shape();
  }
  const Function* known = find_function(expr.text);
  const bool selects = known != nullptr && known->passing == Passing::selects;
  for (const Value& argument : arguments) context_.spend(selects && expr.text != "flatten" ? 1 : argument.size());
  const Value result = call(known, arguments);
  context_.spend(result.is_new() ? result.length() : 0);
  return result.with(expanded);
}

// Whether it is opaque only because we do not compute hashes and encodings, which cannot fail.
bool Evaluator::only_encodes(const Expr& expr) {
  const Function* known = is_call(expr, expr.text) ? find_function(expr.text) : nullptr;
  if (known == nullptr || known->passing != Passing::embeds || expr.text.ends_with("decode")) return false;
  const Value operand = evaluate(expr.operands[0]);
  return operand.is_concrete() ? !operand.is(Kind::null) : only_encodes(expr.operands[0]);
}

// `try` and `can`, which are wholly unknown if any part of the argument that they settle on is.
Value Evaluator::attempt(const Expr& expr) {
  const bool is_can = expr.text == "can";
  Trace passed;
  for (std::size_t index = 0; index < expr.operands.size(); ++index) {
    const Value value = evaluate(expr.operands[index]);
    if (value.is(Kind::error)) {
      passed |= value.deep().loosened(kLossy);
      continue;
    }
    if (value.is(Kind::opaque) && !only_encodes(expr.operands[index]) && !only_reads(expr.operands[index], value)) {
      // It may have failed, too.
      bool may_be_null = value.may_be_null();
      for (++index; index < expr.operands.size(); ++index) {
        const Value fallback = evaluate(expr.operands[index]);
        passed |= fallback.deep().loosened(kMentioned);
        may_be_null = may_be_null || fallback.may_be_null();
      }
      return Value::opaque(passed | (is_can ? value.deep().loosened(kLossy) : value.deep()))
          .known_to_be(may_be_null ? Refinement::none : Refinement::not_null);
    }
    const Trace inside = value.deep().loosened(kUnknownOnly);
    if (is_can) return Value::boolean(true).with(inside);
    const Trace unknown_by = value.is_collection() ? passed | value.added() | inside : passed | value.added();
    return value.bare().with(unknown_by, unknown_by ? Refinement::untyped : Refinement::none);
  }
  return (is_can ? Value::boolean(false) : Value::error()).with(passed);
}

}  // namespace tfreach::ingest
