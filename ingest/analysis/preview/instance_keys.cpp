#include "ingest/analysis/preview/instance_keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ingest/analysis/flow/arguments.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kStepsPerKey = 50;

// Whether Terraform takes this known value for `count`, `for_each` or `enabled`.
bool can_repeat(Repetition repetition, const Value& value) {
  if (value.is(Value::Kind::opaque)) return true;
  if (repetition == Repetition::count) return integer_of(value).value_or(-1) >= 0;
  if (repetition == Repetition::enabled) return truth_of(value).has_value();
  if (value.is(Value::Kind::map) || (value.is_sequence() && value.type().is_vague())) return true;
  const auto is_text = [](const Value& item) { return item.is(Value::Kind::string); };
  return value.is(Value::Kind::set) && std::ranges::all_of(value.bare().items(), is_text);
}

bool fits(Repetition repetition, const InstanceKey& key) {
  if (repetition == Repetition::count) return std::holds_alternative<std::int64_t>(key);
  return repetition == Repetition::for_each ? std::holds_alternative<std::string>(key) : !has_key(key);
}

const char* name_of(Repetition repetition) {
  return repetition == Repetition::for_each ? "for_each" : repetition == Repetition::count ? "count" : "enabled";
}

}  // namespace

BlockInstances InstanceKeys::of(const Site& site, Scope& scope) {
  const auto [repetition, expr] = repetition_of(*site.declaration.source);
  Evaluator evaluator(checked_.context(), scope);
  BlockInstances instances{repetition};
  if (expr != nullptr)
    instances.value = checked_.value_of(*expr, evaluator, site).with(checked_.edit_within(*expr, site));
  const Expansion expansion(repetition, instances.value);
  if (expr != nullptr) check(expansion, instances.value, *expr, site);
  if (base_ != nullptr) sources_[site.address] = checked_.source_of(instances.value.deep(), site.declaration.place);
  const auto keys = expansion.keys();
  instances.are_known = keys.has_value();
  if (keys && site.address.kind == NodeKind::module) of_calls_[site.address] = {keys->begin(), keys->end()};
  for (const InstanceKey& key : keys ? *keys : keys_of_symbol(site, instances)) {
    checked_.context().spend(kStepsPerKey);
    std::vector<Binding> bindings = expansion.bindings(key);
    if (!keys && repetition == Repetition::for_each) {
      // In a set, `each.value` is the key itself.
      const Value name = Value::string(std::get<std::string>(key));
      const Value part = instances.value.type().is_sequence() ? name : index_into(instances.value, name);
      bindings = {{"each", each_object(name, part.is(Value::Kind::error) ? name : part)}};
    }
    instances.all.emplace_back(key, std::move(bindings));
  }
  return instances;
}

void InstanceKeys::check(const Expansion& expansion, const Value& value, const hcl::Expr& expr, const Site& site) {
  const Repetition repetition = expansion.repetition();
  const Influenced influenced = checked_.influences().of(expansion.trace());
  PredictedFailure failure{
      to_string(site.address),       FailureReason::invalid_value, std::nullopt,
      checked_.place_of(expr, site), name_of(repetition),          checked_.source_of(value.deep(), {})};
  // A set takes on the marks of its elements.
  if (repetition == Repetition::for_each)
    checked_.check_is_unmarked(value.is(Value::Kind::set) ? value.deep() : value.shape(), site, "for_each");
  if (influenced.unknown == Certainty::certain) {
    failure.reason =
        repetition == Repetition::for_each ? FailureReason::unknown_for_each : FailureReason::unknown_count;
    checked_.fail(std::move(failure));
  } else if (influenced.unknown) {
    checked_.add_gap("unevaluated-count",
                     fmt::format("the {} of {} may read a value that is unknown until apply, which would fail the plan",
                                 name_of(repetition), to_string(without_keys(site.address))));
  } else if (!can_repeat(repetition, value)) {
    checked_.fail(std::move(failure), &expr);
  }
}

std::vector<InstanceKey> InstanceKeys::keys_of_symbol(const Site& site, const BlockInstances& instances) {
  const Fingerprint name = combined(checked_.context().symbols->fingerprint(instances.value),
                                    static_cast<Fingerprint>(instances.repetition));
  std::vector<InstanceKey> keys = existing_.keys_of(site.address);
  std::erase_if(keys, [&](const InstanceKey& key) { return !fits(instances.repetition, key); });
  if (base_ == nullptr) {
    of_symbols_[combined(name, fingerprint_of(to_string(site.address)))] = keys;
    // A module call without resources leaves no keys in the state, and says nothing of the symbol.
    if (std::vector<InstanceKey>& any = of_symbols_[name]; any.empty()) any = keys;
    return keys;
  }
  for (const Fingerprint same : {combined(name, fingerprint_of(to_string(site.address))), name}) {
    if (const auto found = base_->of_symbols_.find(same); found != base_->of_symbols_.end()) return found->second;
  }
  const bool has_failed = !instances.value.is(Value::Kind::opaque) ||
                          checked_.influences().unknown(instances.value.deep()) == Certainty::certain;
  if (!has_failed) {
    checked_.add_gap("changed-count",
                     fmt::format("the {} of {} changes, and reads a value that the store does not hold, so instances "
                                 "may come or go. Plan this workspace",
                                 name_of(instances.repetition), to_string(without_keys(site.address))));
  }
  return keys;
}

bool InstanceKeys::lacks(const Address& block, const InstanceKey& key) const {
  const auto found = of_calls_.find(block);
  return found != of_calls_.end() && !found->second.contains(key);
}

const ChangeSource* InstanceKeys::source_of(const Address& block) const {
  const auto found = sources_.find(block);
  return found != sources_.end() ? &found->second : nullptr;
}

}  // namespace tfreach::ingest
