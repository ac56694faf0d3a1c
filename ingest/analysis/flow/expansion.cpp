#include "ingest/analysis/flow/expansion.hpp"

#include <utility>

#include "ingest/analysis/flow/arguments.hpp"

namespace tfreach::ingest {

std::pair<Repetition, const hcl::Expr*> repetition_of(const BlockSource& source) {
  if (source.for_each) return {Repetition::for_each, source.for_each.get()};
  if (source.count) return {Repetition::count, source.count.get()};
  return {source.enabled ? Repetition::enabled : Repetition::single, source.enabled.get()};
}

Expansion::Expansion(const BlockSource& source, Evaluator& evaluator) {
  const auto [repetition, expr] = repetition_of(source);
  repetition_ = repetition;
  if (expr != nullptr) value_ = evaluator.value_of(*expr);
}

// The values of a map may be unknown, but the elements of a set are its keys.
Trace Expansion::trace() const { return value_.is(Value::Kind::map) ? value_.shape() : value_.deep(); }

std::optional<std::vector<InstanceKey>> Expansion::keys() const {
  std::vector<InstanceKey> keys;
  if (repetition_ == Repetition::for_each) {
    if (!value_.is_collection()) return std::nullopt;
    for (std::size_t index = 0; index < value_.length(); ++index) {
      auto key = text_of(value_.is_sequence() ? value_.bare().at(index) : value_.key_value(index));
      if (!key) return std::nullopt;
      keys.emplace_back(std::move(*key));
    }
  } else if (repetition_ == Repetition::count) {
    const auto count = integer_of(value_);
    if (!count) return std::nullopt;
    if (std::cmp_greater(*count, kMaxValueSize)) throw TooMuchWork();
    for (std::int64_t index = 0; index < *count; ++index) keys.emplace_back(index);
  } else {
    const auto enabled = repetition_ == Repetition::single ? std::optional(true) : truth_of(value_);
    if (!enabled) return std::nullopt;
    keys.resize(*enabled ? 1 : 0);
  }
  return keys;
}

std::vector<Binding> Expansion::bindings(const InstanceKey& key) const {
  if (repetition_ == Repetition::count) {
    const auto* index = std::get_if<std::int64_t>(&key);
    return {{"count",
             Value::object({{"index", index != nullptr ? Value::number(*index) : Value::opaque({}, Type::number())}})}};
  }
  if (repetition_ != Repetition::for_each) return {};
  const auto* text = std::get_if<std::string>(&key);
  const Value name = text != nullptr ? Value::string(*text) : Value::opaque({}, Type::string());
  if (value_.is_sequence()) return {{"each", each_object(name, name)}};
  const auto value = text != nullptr ? value_.bare().find(*text) : std::nullopt;
  return {{"each", each_object(name, value ? *value : unsure_of({&value_, 1}))}};
}

}  // namespace tfreach::ingest
