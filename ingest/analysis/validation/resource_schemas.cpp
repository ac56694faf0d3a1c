#include "ingest/analysis/validation/resource_schemas.hpp"

#include <algorithm>

#include "ingest/analysis/providers/requirements.hpp"
#include "schema/requirement.hpp"

namespace tfreach::ingest::validation {

bool ResourceSchema::lacks(std::string_view attribute) const {
  const auto has_it = [&](const std::vector<Fact>* facts) { return find_fact(*facts, attribute) != nullptr; };
  return !versions.empty() && std::ranges::none_of(versions, has_it);
}

bool ResourceSchema::has_role(std::string_view path, SchemaRole role) const {
  return !versions.empty() && std::ranges::all_of(versions, [&](const std::vector<Fact>* facts) {
    const Fact* fact = find_fact(*facts, path);
    return fact != nullptr && fact->role == role;
  });
}

const ResourceSchema& ResourceSchemas::of(const Declaration& block) {
  static const ResourceSchema kNotKnown;
  if (block.address.kind != NodeKind::resource || !block.provider) return kNotKnown;
  const auto [known, is_new] = known_.try_emplace({block.provider->type, block.address.type});
  if (is_new) known->second = look_up(block.provider->type, block.address.type);
  return known->second;
}

ResourceSchema ResourceSchemas::look_up(const std::string& provider_name, const std::string& type) const {
  UsedProvider provider{short_source(provider_name)};
  for (const UsedProvider& used : workspace_.providers) {
    if (used.source.ends_with('/' + provider_name)) provider = used;
  }
  if (provider.source.starts_with("builtin/")) provider.version = terraform_version_;
  const std::string constraints = stated_constraints(provider);
  const Requirement requirement{provider.source, constraints};
  const auto is_its_own = [&](const Catalogue& catalogue) {
    return short_source(catalogue.provider()) == provider.source &&
           requirement.admits_major(major_of(catalogue.version()));
  };
  const TypeFacts& found = facts_.of({type, requirement.text()});
  ResourceSchema schema;
  schema.is_unknown_type = found.catalogues.empty() && std::ranges::any_of(facts_.catalogues(), is_its_own);
  for (const Catalogue* catalogue : found.catalogues) {
    if (!is_its_own(*catalogue)) continue;
    schema.versions.push_back(&catalogue->facts(type));
    const std::string later = constraints + ", > " + std::string(catalogue->version());
    const int major = major_of(catalogue->version());
    const auto admits_another = [&](int other) { return other != major && requirement.admits_major(other); };
    if (Requirement{"", later}.admits_major(major) || admits_another(major - 1) || admits_another(major + 1))
      schema.doubt = Doubt::provider_fact;
  }
  if (!schema.doubt) return schema;
  // What the next major version has may well have come in a late release of this one.
  const int next_major = major_of(found.catalogues.front()->version()) + 1;
  for (const Catalogue& next : facts_.catalogues()) {
    if (short_source(next.provider()) == provider.source && major_of(next.version()) == next_major && next.has(type))
      schema.versions.push_back(&next.facts(type));
  }
  return schema;
}

}  // namespace tfreach::ingest::validation
