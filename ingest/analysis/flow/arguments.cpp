#include "ingest/analysis/flow/arguments.hpp"

#include <algorithm>
#include <map>

#include "ingest/language/hcl/lookup.hpp"

namespace tfreach::ingest {

using Kind = Value::Kind;

Value each_object(Value key, Value value) {
  return Value::object({{"key", std::move(key)}, {"value", std::move(value)}});
}

void ArgumentWalk::describe(ConfiguredPaths& configured, const InstanceValues& values,
                            const std::vector<AttributePath>& ignore_changes, bool untyped) {
  configured_ = &configured;
  values_ = &values;
  for (const AttributePath& path : ignore_changes) {
    ignored_.push_back(to_string(path));
    if (untyped && path.size() > 1 && std::holds_alternative<std::string>(path.back()))
      maybe_ignored_.emplace_back(root_of(ignored_.back()));
  }
}

bool ArgumentWalk::run(const hcl::Body& body) {
  walk(body, "", false);
  return resolved_;
}

void ArgumentWalk::walk(const hcl::Body& body, const std::string& path, bool doubt) {
  for (const hcl::Attribute& attribute : body.attributes) {
    argument(with_name(path, attribute.name), evaluator_.value_of(*attribute.expr), doubt);
  }
  std::map<std::string_view, std::int64_t> counts;
  for (const hcl::Block& block : body.blocks) {
    if (block.type != "dynamic") {
      nested_block(block.body, with_name(path, block.type), counts[block.type], doubt);
    } else if (!block.labels.empty()) {
      dynamic_block(block, with_name(path, block.labels[0]), counts[block.labels[0]], doubt);
    }
  }
}

void ArgumentWalk::argument(const std::string& path, Value value, bool doubt) {
  if (doubt) value = unsure_of({&value, 1});
  resolved_ = resolved_ && !value.deep().unresolved();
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

void ArgumentWalk::nested_block(const hcl::Body& body, const std::string& path, std::int64_t& count, bool doubt) {
  if (configured_ != nullptr) configured_->note_block(consumer_.instance(), schema_path(path));
  const bool single = values_ != nullptr && attribute_value(*values_, path).is_object();
  walk(body, single ? path : with_index(path, count++), doubt);
}

void ArgumentWalk::dynamic_block(const hcl::Block& block, const std::string& path, std::int64_t& count, bool doubt) {
  const hcl::ExprPtr for_each = hcl::find_attribute(block.body, "for_each");
  const hcl::ExprPtr iterator = hcl::find_attribute(block.body, "iterator");
  const auto content = std::find_if(block.body.blocks.begin(), block.body.blocks.end(),
                                    [](const hcl::Block& inner) { return inner.type == "content"; });
  if (for_each == nullptr || content == block.body.blocks.end()) return;
  const Value rounds = evaluator_.value_of(*for_each);
  resolved_ = resolved_ && !rounds.deep().unresolved();
  sink_.add_value(consumer_, path, kind_, Value::opaque(rounds.shape().loosened(doubt ? kMentioned : kLossy)),
                  ignored_);
  const Value bare = rounds.bare();
  const bool opaque = rounds.is(Kind::opaque);
  for (std::size_t index = 0; index < (opaque ? 1 : bare.length()); ++index) {
    evaluator_.bind(iterator != nullptr ? iterator->text : block.labels[0],
                    opaque ? each_object(rounds, rounds) : each_object(bare.key_value(index), bare.at(index)));
    nested_block(content->body, path, count, doubt || opaque);
    evaluator_.unbind();
  }
}

}  // namespace tfreach::ingest
