#include "ingest/analysis/flow/arguments.hpp"

#include <algorithm>
#include <map>

#include "ingest/language/hcl/lookup.hpp"

namespace tfreach::ingest {

using Kind = Value::Kind;

Value each_object(Value key, Value value) {
  return Value::object({{"key", std::move(key)}, {"value", std::move(value)}});
}

void ArgumentWalk::set_instance(ConfiguredPaths& configured, const InstanceValues& values,
                                const std::vector<AttributePath>& ignore_changes, Typing typing) {
  configured_ = &configured;
  values_ = &values;
  for (const AttributePath& path : ignore_changes) {
    ignored_.push_back(to_string(path));
    if (typing != Typing::schema && path.size() > 1 && std::holds_alternative<std::string>(path.back()))
      maybe_ignored_.emplace_back(root_of(ignored_.back()));
  }
}

EvaluatedBlock ArgumentWalk::run(const hcl::Body& body) {
  EvaluatedBlock evaluated;
  walk(body, evaluated);
  return evaluated;
}

void ArgumentWalk::walk(const hcl::Body& body, EvaluatedBlock& into) {
  for (const hcl::Attribute& attribute : body.attributes) {
    const Value value = evaluator_.value_of(*attribute.expr);
    into.arguments.push_back({attribute.name, with_name(into.path, attribute.name),
                              into.stands_for_any_number ? unsure_of({&value, 1}) : value});
    argument(into.arguments.back().path, into.arguments.back().value);
  }
  std::map<std::string_view, std::int64_t> counts;
  for (const hcl::Block& block : body.blocks) {
    if (block.type != "dynamic") {
      walk(block.body, add_block(block.type, into, counts[block.type]));
    } else if (!block.labels.empty()) {
      dynamic_block(block, into, counts[block.labels[0]]);
    }
  }
}

void ArgumentWalk::argument(const std::string& path, const Value& value) {
  if (!value.is_concrete()) undecided_.push_back(path);
  if (value.deep().unresolved()) unresolved_.push_back(path);
  const bool maybe_ignored = std::find(maybe_ignored_.begin(), maybe_ignored_.end(), path) != maybe_ignored_.end();
  sink_.add_value(consumer_, path, kind_, value, ignored_, maybe_ignored ? Evidence::mentioned : Evidence::evaluated);
  if (configured_ == nullptr || value.is(Kind::null)) return;
  if (value.deep().impurity() != Impurity::none) return configured_->note_impure(consumer_.instance(), path, value);
  // A replacement takes the configured value of an ignored argument, which may have drifted from the state's.
  const bool ignored =
      std::any_of(ignored_.begin(), ignored_.end(), [&](const std::string& other) { return overlaps(path, other); });
  const bool drifted = ignored && value.is_concrete() && !equal(value, Value::of_json(attribute_value(*values_, path)));
  const bool unsure = drifted || (value.may_be_null() && configured_->may_be_computed(consumer_.instance(), path));
  configured_->note_argument(consumer_.instance(), schema_path(path), unsure ? SetBy::unsure : SetBy::configured);
}

EvaluatedBlock& ArgumentWalk::add_block(std::string_view type, EvaluatedBlock& outer, std::int64_t& count) {
  const std::string path = with_name(outer.path, type);
  if (configured_ != nullptr) configured_->note_block(consumer_.instance(), schema_path(path));
  const bool single = values_ != nullptr && attribute_value(*values_, path).is_object();
  outer.blocks.push_back({type, single ? path : with_index(path, count++), outer.stands_for_any_number});
  return outer.blocks.back();
}

void ArgumentWalk::dynamic_block(const hcl::Block& block, EvaluatedBlock& outer, std::int64_t& count) {
  const std::string path = with_name(outer.path, block.labels[0]);
  const hcl::ExprPtr for_each = hcl::find_attribute(block.body, "for_each");
  const hcl::ExprPtr iterator = hcl::find_attribute(block.body, "iterator");
  const auto content = std::find_if(block.body.blocks.begin(), block.body.blocks.end(),
                                    [](const hcl::Block& inner) { return inner.type == "content"; });
  if (for_each == nullptr || content == block.body.blocks.end()) return;
  const Value collection = evaluator_.value_of(*for_each);
  if (collection.deep().unresolved()) unresolved_.push_back(path);
  sink_.add_value(consumer_, path, kind_,
                  Value::opaque(collection.shape().loosened(outer.stands_for_any_number ? kMentioned : kLossy)),
                  ignored_);
  const Value bare = collection.bare();
  const bool opaque = collection.is(Kind::opaque);
  for (std::size_t index = 0; index < (opaque ? 1 : bare.length()); ++index) {
    evaluator_.bind(iterator != nullptr ? iterator->text : block.labels[0],
                    opaque ? each_object(collection, collection) : each_object(bare.key_value(index), bare.at(index)));
    EvaluatedBlock& inner = add_block(block.labels[0], outer, count);
    if (opaque) inner.stands_for_any_number = true;
    walk(content->body, inner);
    evaluator_.unbind();
  }
}

}  // namespace tfreach::ingest
