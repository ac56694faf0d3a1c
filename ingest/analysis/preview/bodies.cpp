#include "ingest/analysis/preview/bodies.hpp"

#include <algorithm>
#include <map>

#include "ingest/analysis/flow/arguments.hpp"
#include "ingest/language/hcl/lookup.hpp"

namespace tfreach::ingest {
namespace {

// The nested blocks of one type.
struct BlocksOfType {
  std::vector<Value> items;
  Trace shape;
  bool is_opaque = false;  // a dynamic one has rounds that are not known
};

// It recurses as deep as the blocks are nested, which the parser limits.
class BodyEvaluation {
 public:
  BodyEvaluation(const Site& site, std::span<const Fact> facts, Evaluator& evaluator, CheckedEvaluation& checked)
      : site_(site), facts_(facts), evaluator_(evaluator), checked_(checked), symbols_(*checked.context().symbols) {}

  Body run() && {
    body_.arguments = object_of(site_.declaration.source->body, "");
    return std::move(body_);
  }

 private:
  Value evaluate(const hcl::Expr& expr) {
    const Value value = checked_.value_of(expr, evaluator_, site_);
    return value.with(checked_.edit_within(expr, site_));
  }

  Value object_of(const hcl::Body& body, const std::string& path) {
    checked_.context().spend(1);
    Value::Members members;
    for (const hcl::Attribute& attribute : body.attributes) {
      Value value = evaluate(*attribute.expr);
      const Fact* fact = attribute.may_be_block ? find_fact(facts_, with_name(path, attribute.name)) : nullptr;
      if (fact != nullptr && fact->role == SchemaRole::block) {
        body_.blocks.emplace(fact->path);
        if (value.is(Value::Kind::map)) value = Value::tuple({value});
      }
      const bool is_unset = value.is(Value::Kind::null) && !value.deep();
      if (!is_unset) members.emplace_back(attribute.name, std::move(value));
    }
    std::map<std::string, BlocksOfType> nested;
    for (const hcl::Block& block : body.blocks) {
      const std::string& type = hcl::generated_type(block);
      const std::string& inner = *body_.blocks.insert(with_name(path, type)).first;
      if (block.type == "dynamic") {
        add_dynamic(block, inner, nested[type]);
      } else {
        nested[type].items.push_back(object_of(block.body, inner));
      }
    }
    for (auto& [type, blocks] : nested) {
      if (!blocks.items.empty() || blocks.shape) members.emplace_back(type, collected(std::move(blocks)));
    }
    return Value::object(std::move(members));
  }

  void add_dynamic(const hcl::Block& block, const std::string& path, BlocksOfType& blocks) {
    const hcl::ExprPtr for_each = hcl::find_attribute(block.body, "for_each");
    const hcl::ExprPtr iterator = hcl::find_attribute(block.body, "iterator");
    const auto content = std::ranges::find(block.body.blocks, "content", &hcl::Block::type);
    if (for_each == nullptr || content == block.body.blocks.end()) return;
    const Value rounds = evaluate(*for_each);
    const bool is_opaque = rounds.is(Value::Kind::opaque);
    if (!is_opaque && !rounds.is_collection() && !checked_.influences().unknown(rounds.deep())) {
      checked_.fail({to_string(site_.address), FailureReason::invalid_value, std::nullopt,
                     checked_.place_of(*for_each, site_), "for_each", checked_.source_of(rounds.deep(), {})},
                    for_each.get());
    }
    blocks.shape |= rounds.shape();
    blocks.is_opaque = blocks.is_opaque || is_opaque;
    if (is_opaque) blocks.items.push_back(rounds);
    const Value bare = rounds.bare();
    const auto any = [&](const char* role) { return evaluator_.placeholder(role, bare); };
    for (std::size_t index = 0; index < (is_opaque ? 1 : bare.length()); ++index) {
      evaluator_.bind(
          iterator != nullptr ? iterator->text : hcl::generated_type(block),
          is_opaque ? each_object(any("key"), any("value")) : each_object(bare.key_value(index), bare.at(index)));
      blocks.items.push_back(object_of(content->body, path));
      evaluator_.unbind();
    }
  }

  Value collected(BlocksOfType blocks) {
    if (!blocks.is_opaque) return Value::tuple(std::move(blocks.items)).with(blocks.shape);
    return symbols_.named(unsure_of(blocks.items).with(blocks.shape), fingerprint_of("blocks"), blocks.items);
  }

  const Site& site_;
  std::span<const Fact> facts_;
  Evaluator& evaluator_;
  CheckedEvaluation& checked_;
  Symbols& symbols_;
  Body body_;
};

}  // namespace

Body evaluate_body(const Site& site, std::span<const Fact> facts, Evaluator& evaluator, CheckedEvaluation& checked) {
  return BodyEvaluation(site, facts, evaluator, checked).run();
}

}  // namespace tfreach::ingest
