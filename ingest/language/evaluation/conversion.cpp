#include "ingest/language/evaluation/conversion.hpp"

namespace tfreach::ingest {
namespace {

using hcl::Expr;
using hcl::ExprKind;
using Kind = Value::Kind;

Value convert_primitive(const Value& value, std::string_view type) {
  const auto traced = [&](const Value& converted) {
    return converted.with(value.added(), std::max(value.refinement(), Refinement::none));
  };
  if (type == "string") {
    if (value.is(Kind::string)) return traced(value.bare());
    if (auto text = text_of(value)) return traced(Value::string(std::move(*text)));
  }
  if (const auto number = type == "number" ? number_of(value) : std::nullopt) return traced(Value::number(*number));
  if (const auto truth = type == "bool" ? truth_of(value) : std::nullopt) return traced(Value::boolean(*truth));
  return value;
}

class Converter {
 public:
  Converter(Evaluator& evaluator, EvaluationContext& context) : evaluator_(evaluator), context_(context) {}

  Value convert(const Value& value, const Expr& type) {
    context_.spend(1);
    if (type.kind == ExprKind::parentheses) return convert(value, type.operands[0]);
    if (type.kind != ExprKind::call || type.operands.empty()) return convert_primitive(value, type.text);
    const Expr& inner = type.operands[0];
    if (type.text == "optional") {
      if (!value.is(Kind::null) || type.operands.size() < 2) return convert(value, inner);
      return convert(evaluator_.value_of(type.operands[1]), inner).with(value.deep());
    }
    if (!value.is_collection() || (value.is_attribute() && inner.kind == ExprKind::variable && type.text != "set"))
      return value;
    const Value converted =
        type.text == "object" ? object(value.bare(), inner) : collection(value.bare(), type.text, inner);
    return converted.with(value.shape());
  }

 private:
  Value object(const Value& value, const Expr& attributes) {
    if (attributes.kind != ExprKind::object || !value.is(Kind::map)) return value;
    Value::Members members;
    for (std::size_t index = 0; index < attributes.operands.size(); index += 2) {
      const std::string& name = attributes.operands[index].text;
      members.emplace_back(name, convert(value.find(name).value_or(Value()), attributes.operands[index + 1]));
    }
    return Value::map(std::move(members));
  }

  Value collection(const Value& value, std::string_view kind, const Expr& element) {
    std::vector<Value> items = value.items();
    for (std::size_t index = 0; index < items.size(); ++index) {
      const bool per_element = kind == "tuple" && index < element.operands.size();
      items[index] = convert(items[index], per_element ? element.operands[index] : element);
    }
    if (value.is_sequence()) return kind == "set" ? Value::set(std::move(items)) : Value::list(std::move(items));
    Value::Members members;
    for (std::size_t index = 0; index < items.size(); ++index)
      members.emplace_back(value.key(index), std::move(items[index]));
    return Value::map(std::move(members));
  }

  Evaluator& evaluator_;
  EvaluationContext& context_;
};

}  // namespace

Value convert(const Value& value, const Expr& type, Evaluator& evaluator, EvaluationContext& context) {
  return Converter(evaluator, context).convert(value, type);
}

}  // namespace tfreach::ingest
