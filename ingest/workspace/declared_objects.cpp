#include "ingest/workspace/declared_objects.hpp"

#include <algorithm>

#include "ingest/language/hcl/lookup.hpp"
#include "ingest/language/number.hpp"

namespace tfreach::ingest::moves {
namespace {

bool count_gives(const hcl::Expr& count, const InstanceKey& key) {
  const auto* index = std::get_if<std::int64_t>(&key);
  if (index == nullptr || count.kind != hcl::ExprKind::number) return false;
  const std::optional<Number> number = Number::parse_integer(count.text, 10);
  return number && *index < number->to_integer().value_or(0);
}

// `{ a = ... }` and `toset(["a"])` give the key "a".
bool for_each_gives(const hcl::Expr& for_each, const InstanceKey& key) {
  const auto* name = std::get_if<std::string>(&key);
  if (name == nullptr) return false;
  if (find_member(for_each, *name) != nullptr) return true;
  const auto is_name = [&](const hcl::Expr& item) { return item.kind == hcl::ExprKind::string && item.text == *name; };
  const std::vector<hcl::Expr>& operands = for_each.operands;
  return is_call_to(for_each, "toset") && operands.size() == 1 && operands[0].kind == hcl::ExprKind::tuple &&
         std::ranges::any_of(operands[0].operands, is_name);
}

bool surely_has_instance(const Declaration& block, const InstanceKey& key) {
  if (!block.source || block.source->enabled) return false;
  if (block.source->count) return count_gives(*block.source->count, key);
  return block.source->for_each ? for_each_gives(*block.source->for_each, key) : !has_key(key);
}

}  // namespace

DeclaredObjects::DeclaredObjects(const Configuration& configuration) {
  for (const Module& module : configuration.modules) {
    for (const Declaration& block : module.declarations) {
      if (block.address.kind != NodeKind::resource && block.address.kind != NodeKind::module) continue;
      blocks_.emplace(steps_of(address_in(module.path, block.address)), &block);
    }
  }
}

bool DeclaredObjects::has(const Steps& scope, const Steps& address, bool whole) const {
  Steps path = scope;
  for (const ModuleStep& step : address) {
    path.push_back({step.name, {}});
    const auto block = blocks_.find(path);
    if (block == blocks_.end()) return false;
    if (!(whole && &step == &address.back()) && !surely_has_instance(*block->second, step.key)) return false;
  }
  return true;
}

}  // namespace tfreach::ingest::moves
