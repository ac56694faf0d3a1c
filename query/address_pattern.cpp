#include "query/address_pattern.hpp"

#include <algorithm>
#include <optional>

namespace tfreach::query {
namespace {

bool key_fits(const InstanceKey& wanted, const InstanceKey& key) { return !has_key(wanted) || wanted == key; }

bool starts_with_modules(const ModulePath& path, const ModulePath& wanted) {
  const auto fits = [](const ModuleStep& one, const ModuleStep& step) {
    return one.name == step.name && key_fits(one.key, step.key);
  };
  return wanted.size() <= path.size() && std::equal(wanted.begin(), wanted.end(), path.begin(), fits);
}

}  // namespace

bool is_named_by(const Address& pattern, std::string_view address) {
  const std::optional<Address> own = parse_address(address);
  if (!own) return false;
  if (pattern.kind == NodeKind::module) {
    return starts_with_modules(own->kind == NodeKind::module ? module_of_call(*own) : own->module,
                               module_of_call(pattern));
  }
  return own->kind == pattern.kind && own->type == pattern.type && own->name == pattern.name &&
         key_fits(pattern.key, own->key) && own->module.size() == pattern.module.size() &&
         starts_with_modules(own->module, pattern.module);
}

}  // namespace tfreach::query
