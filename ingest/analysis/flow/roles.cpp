#include "ingest/analysis/flow/roles.hpp"

#include "schema/provider_facts.hpp"

namespace tfreach::ingest {

char role_of(const Address& address, std::string_view path) {
  if (address.kind != NodeKind::resource) return '?';
  static const ProviderFacts kBuiltIn;
  const Fact* fact = kBuiltIn.find({address.type}, path);
  return fact == nullptr ? '?' : "robck"[static_cast<int>(*fact->role)];
}

bool may_be_argument(const Address& address, std::string_view attribute) {
  const bool is_result = attribute == "id" || attribute == "arn" || attribute == "tags_all" || attribute == "outputs";
  return !is_result && role_of(address, attribute) != 'c';
}

}  // namespace tfreach::ingest
