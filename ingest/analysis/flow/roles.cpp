#include "ingest/analysis/flow/roles.hpp"

#include <unordered_map>

#include "schema/catalogue.hpp"

namespace tfreach::ingest {

char role_of(const Address& address, std::string_view path) {
  if (address.kind != NodeKind::resource) return '?';
  // A fleet's workspaces share their types, and each thread reads many workspaces.
  thread_local std::unordered_map<std::string, std::unordered_map<std::string_view, char>> by_type;
  const auto [roles, added] = by_type.try_emplace(address.type);
  if (const Catalogue* catalogue = added ? builtin_catalogue_of(address.type) : nullptr) {
    for (const Fact& fact : catalogue->facts(address.type)) roles->second.emplace(fact.path, fact.role);
  }
  const auto role = roles->second.find(path);
  return role == roles->second.end() ? '?' : role->second;
}

bool may_be_argument(const Address& address, std::string_view attribute) {
  const bool is_result = attribute == "id" || attribute == "arn" || attribute == "tags_all" || attribute == "outputs";
  return !is_result && role_of(address, attribute) != 'c';
}

}  // namespace tfreach::ingest
