#include "ingest/language/evaluation/constraint.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "ingest/language/conversion.hpp"

namespace tfreach::ingest {
namespace {

bool is_optional(const hcl::Expr& constraint) {
  return constraint.kind == hcl::ExprKind::call && constraint.text == "optional" && !constraint.operands.empty();
}

// Fills in the defaults. The collections that it makes anew are tuples and objects, which the conversion then types.
class Defaults {
 public:
  Defaults(Evaluator& evaluator, EvaluationContext& context) : evaluator_(evaluator), context_(context) {}

  Value applied(const Value& value, const hcl::Expr& constraint) {
    context_.spend(1);
    if (!value.is_collection() || !has_default(constraint)) return value;
    const hcl::Expr& inner = constraint.operands[0];
    if (constraint.kind != hcl::ExprKind::call || is_optional(constraint)) return applied(value, inner);
    const Value bare = value.bare();
    const Value filled = constraint.text == "object" ? object(bare, inner) : collection(bare, constraint.text, inner);
    // A list of unknown length must not pass for a tuple, whose length is known.
    const Type kind = value.is_sequence() ? Type::sequence() : Type::mapping();
    const bool structure = value.is_tuple() || value.is_object() || constraint.text == "object";
    const Trace order = constraint.text == "set" ? Trace() : value.length_cause().trace;
    return (structure ? filled : filled.retyped(kind)).with(value.causes()).with(order);
  }

 private:
  Value object(const Value& value, const hcl::Expr& attributes) {
    if (attributes.kind != hcl::ExprKind::object || !value.is(Value::Kind::map)) return value;
    Value::Members members;
    for (std::size_t index = 0; index + 1 < attributes.operands.size(); index += 2) {
      const std::string& name = attributes.operands[index].text;
      const hcl::Expr& constraint = attributes.operands[index + 1];
      std::optional<Value> member = value.find(name);
      if (is_optional(constraint) && constraint.operands.size() > 1)
        member = or_default(member.value_or(Value()), constraint);
      if (member) members.emplace_back(name, applied(*member, constraint));
    }
    return Value::object(std::move(members));
  }

  Value or_default(const Value& given, const hcl::Expr& optional) {
    if (!given.may_be_null() && !given.added()) return given;
    const Value fallback = evaluator_.value_of(optional.operands[1]);
    // An unknown attribute that has a default cannot be null.
    std::vector<Cause> causes(given.added_causes().begin(), given.added_causes().end());
    for (Cause& cause : causes) cause.left.not_null |= cause.left.typed && !fallback.may_be_null();
    if (given.is(Value::Kind::opaque) && given.may_be_null())
      return Value::opaque({}, given.type(), {.not_null = !fallback.may_be_null()}).with(causes);
    return (given.is(Value::Kind::null) ? convert(fallback, constraint_type(optional)) : given.bare()).with(causes);
  }

  Value collection(const Value& value, std::string_view kind, const hcl::Expr& element) {
    if (!value.is_sequence()) {
      Value::Members members = value.members();
      for (auto& [key, item] : members) item = applied(item, element);
      return Value::object(std::move(members));
    }
    std::vector<Value> items = value.items();
    for (std::size_t index = 0; index < items.size(); ++index) {
      const bool per_element = kind == "tuple" && index < element.operands.size();
      items[index] = applied(items[index], per_element ? element.operands[index] : element);
    }
    return Value::tuple(std::move(items));
  }

  Evaluator& evaluator_;
  EvaluationContext& context_;
};

}  // namespace

Type constraint_type(const hcl::Expr& constraint) {
  const std::string& name = constraint.text;
  if (constraint.kind == hcl::ExprKind::parentheses || is_optional(constraint))
    return constraint_type(constraint.operands[0]);
  if (name == "string") return Type::string();
  if (name == "number") return Type::number();
  if (name == "bool") return Type::boolean();
  if (name == "any") return Type::any();
  // A bare `list` or `map` is from Terraform 0.11.
  const hcl::Expr* inner = constraint.operands.empty() ? nullptr : constraint.operands.data();
  const auto element = [&] { return inner != nullptr ? constraint_type(*inner) : Type::any(); };
  if (name == "list") return Type::list(element());
  if (name == "set") return Type::set(element());
  if (name == "map") return Type::map(element());
  if (inner == nullptr) return Type::unsure();
  if (name == "tuple") {
    std::vector<Type> elements;
    elements.reserve(inner->operands.size());
    for (const hcl::Expr& operand : inner->operands) elements.push_back(constraint_type(operand));
    return Type::tuple(std::move(elements));
  }
  if (name != "object") return Type::unsure();
  std::vector<Type::Attribute> attributes;
  for (std::size_t index = 0; index + 1 < inner->operands.size(); index += 2) {
    const hcl::Expr& type = inner->operands[index + 1];
    attributes.push_back({inner->operands[index].text, constraint_type(type), is_optional(type)});
  }
  return Type::object(std::move(attributes));
}

bool has_default(const hcl::Expr& constraint) {
  return (is_optional(constraint) && constraint.operands.size() > 1) ||
         std::any_of(constraint.operands.begin(), constraint.operands.end(), has_default);
}

bool can_convert(const Value& value, const hcl::Expr& constraint, Evaluator& evaluator, EvaluationContext& context) {
  const Value filled = Defaults(evaluator, context).applied(value, constraint);
  return !convert(filled, constraint_type(constraint)).is(Value::Kind::error);
}

Value constrain(const Value& value, const hcl::Expr& constraint, Evaluator& evaluator, EvaluationContext& context) {
  const Value filled = Defaults(evaluator, context).applied(value, constraint);
  const Value converted = convert(filled, constraint_type(constraint));
  if (converted.identity() != filled.identity()) context.spend(filled.size());
  return converted.is(Value::Kind::error) ? filled.with_unsure_type() : converted;
}

}  // namespace tfreach::ingest
