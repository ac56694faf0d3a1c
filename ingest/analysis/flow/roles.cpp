#include "ingest/analysis/flow/roles.hpp"

#include "schema/conventions.hpp"

namespace tfreach::ingest {

const Fact* fact_of(const ProviderFacts& facts, const Address& address, std::string_view path) {
  return address.kind == NodeKind::resource ? facts.find({address.type}, path) : nullptr;
}

std::optional<SchemaRole> role_of(const ProviderFacts& facts, const Address& address, std::string_view path) {
  const Fact* fact = fact_of(facts, address, path);
  return fact != nullptr ? fact->role : std::nullopt;
}

bool may_be_argument(const ProviderFacts& facts, const Address& address, std::string_view attribute) {
  // A data source may be given the ARN of what it is to find.
  const bool is_result = attribute == "id" || attribute == "outputs" || follows(Convention::merged_tags, attribute) ||
                         (address.kind == NodeKind::resource && follows(Convention::identity, attribute));
  return !is_result && role_of(facts, address, attribute) != SchemaRole::computed;
}

}  // namespace tfreach::ingest
