#include "ingest/analysis/providers/requirements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "ingest/workspace/providers.hpp"
#include "schema/requirement.hpp"

namespace tfreach::ingest {
namespace {

using Samples = std::map<std::string_view, const Json*>;  // the attributes of one object of each type

// A provider records every attribute of its schema, set or not. So objects with attributes that only the newest of
// several major versions has, such as the `region` that AWS 6 gave all its types, were written by that version. An
// older one could not read them. It proves nothing the other way round: the next plan may well upgrade an old state.
std::optional<int> major_that_wrote(const Samples& samples, const std::string& requirement,
                                    const ProviderFacts& facts) {
  std::optional<int> major;
  for (const auto& [type, attributes] : samples) {
    std::vector<const Catalogue*> fitting = facts.of({type, requirement}).catalogues;
    if (fitting.size() < 2) continue;
    std::ranges::sort(fitting, {}, [](const Catalogue* one) { return -major_of(one->version()); });
    if (major_of(fitting[0]->version()) == major_of(fitting[1]->version())) continue;
    const std::vector<Fact>& newest = fitting[0]->facts(type);
    const std::vector<Fact>& previous = fitting[1]->facts(type);
    for (const auto& [name, value] : attributes->members()) {
      const bool is_in_newest = find_fact(newest, name) != nullptr;
      const bool is_in_previous = find_fact(previous, name) != nullptr;
      if (is_in_previous && !is_in_newest) return std::nullopt;
      if (is_in_newest && !is_in_previous) major = major_of(fitting[0]->version());
    }
  }
  return major;
}

std::string requirement_of(UsedProvider provider, const Samples& samples, const ProviderFacts& facts) {
  provider.constraint = stated_constraints(provider);
  const auto text = [&] { return Requirement{provider.source, provider.constraint}.text(); };
  const std::optional<int> major = major_that_wrote(samples, text(), facts);
  if (major && Requirement{"", provider.constraint}.admits_major(*major))
    constrain(provider, fmt::format(">= {}", *major));
  return text();
}

}  // namespace

std::string stated_constraints(const UsedProvider& provider) {
  const bool is_locked = !provider.version.empty() && Requirement{"", provider.constraint}.admits(provider.version);
  return is_locked ? provider.version : provider.constraint;
}

Requirements find_requirements(const Workspace& workspace, const ProviderFacts& facts) {
  std::map<std::string_view, Samples> samples;  // by the provider's source as it is recorded
  for (InstanceId id{}; id < workspace.instances.size(); ++id) {
    const RecordedInstance& instance = workspace.instances[id];
    if (instance.address.kind != NodeKind::resource) continue;
    samples[instance.provider].try_emplace(instance.address.type, &workspace.values[id].known());
  }
  std::vector<UsedProvider> providers = workspace.providers;
  std::map<std::string_view, std::string> by_source;
  std::vector<ResourceType> types;
  for (const auto& [source, of_types] : samples) {
    by_source[source] = requirement_of(provider_entry(providers, source), of_types, facts);
    for (const auto& [type, attributes] : of_types) types.push_back({type, by_source[source]});
  }
  Requirements found{.facts = facts.assuming(types)};
  found.of_blocks.resize(workspace.blocks.size());
  for (const RecordedInstance& instance : workspace.instances) {
    if (instance.address.kind == NodeKind::resource) found.of_blocks[instance.node] = by_source[instance.provider];
  }
  return found;
}

}  // namespace tfreach::ingest
