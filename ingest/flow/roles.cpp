#include "ingest/flow/roles.hpp"

#include <unordered_map>

#include "schema/catalogue.hpp"

namespace tfreach::ingest {
namespace {

struct Letters {
  char role = '?';
  char when_unset = '?';
};

Letters letters_of(const Address& address, std::string_view path) {
  if (address.kind != NodeKind::resource) return {};
  // A fleet's workspaces share their types, and each thread reads many workspaces.
  thread_local std::unordered_map<std::string, std::unordered_map<std::string_view, Letters>> by_type;
  const auto [roles, added] = by_type.try_emplace(address.type);
  if (const Catalogue* catalogue = added ? builtin_catalogue_of(address.type) : nullptr) {
    for (const Fact& fact : catalogue->facts(address.type))
      roles->second.emplace(fact.path, Letters{fact.role, fact.when_unset});
  }
  const auto role = roles->second.find(path);
  return role == roles->second.end() ? Letters() : role->second;
}

}  // namespace

char role_of(const Address& address, std::string_view path) { return letters_of(address, path).role; }

bool is_written_block(const Address& address, std::string_view path) {
  const Letters letters = letters_of(address, path);
  return letters.role == 'k' && (letters.when_unset == 'n' || letters.when_unset == '-');
}

bool may_be_argument(const Address& address, std::string_view attribute) {
  const bool is_result = attribute == "id" || attribute == "arn" || attribute == "tags_all" || attribute == "outputs";
  return !is_result && role_of(address, attribute) != 'c';
}

}  // namespace tfreach::ingest
