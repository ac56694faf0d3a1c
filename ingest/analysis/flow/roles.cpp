#include "ingest/analysis/flow/roles.hpp"

#include "schema/conventions.hpp"
#include "schema/provider_facts.hpp"

namespace tfreach::ingest {

char role_of(const Address& address, std::string_view path) {
  if (address.kind != NodeKind::resource) return '?';
  static const ProviderFacts kBuiltIn;
  const Fact* fact = kBuiltIn.find({address.type}, path);
  return fact == nullptr ? '?' : "robck"[static_cast<int>(*fact->role)];
}

bool may_be_argument(const Address& address, std::string_view attribute) {
  // A data source may be given the ARN of what it is to find.
  const bool is_result = attribute == "id" || attribute == "outputs" || follows(Convention::merged_tags, attribute) ||
                         (address.kind == NodeKind::resource && follows(Convention::identity, attribute));
  return !is_result && role_of(address, attribute) != 'c';
}

}  // namespace tfreach::ingest
