#include "schema/provider_facts.hpp"

#include <algorithm>

#include "schema/catalogue/all.hpp"

namespace tfreach {
namespace {

// Plans show what happened with one value, so they can cast doubt on a response but cannot make one certain.
std::optional<Response> amended(std::optional<Response> response, const Fact& fact) {
  if (response == Response::replace) return fact.observed == Observed::replace ? response : Response::may_replace;
  if (fact.observed != Observed::update) return Response::may_replace;
  const bool is_silent = !response || (response == Response::none && fact.role != SchemaRole::computed);
  return is_silent ? Response::may_update : response;
}

template <typename Facts>
auto first_from(Facts& facts, std::string_view path) {
  return std::partition_point(facts.begin(), facts.end(), [&](const Fact& fact) { return fact.path < path; });
}

}  // namespace

ProviderFacts::ProviderFacts() {
  for (const std::string_view text : embedded::catalogues) catalogues_.emplace_back(text, "built-in catalogue");
}

void ProviderFacts::import(std::string text, std::string name) {
  catalogues_.emplace_front(texts_.emplace_back(std::move(text)), std::move(name));
}

const Catalogue* ProviderFacts::catalogue_of(const ResourceType& type) const {
  const Catalogue* first = nullptr;
  for (const Catalogue& catalogue : catalogues_) {
    const bool is_exact = catalogue.provider() == type.provider && catalogue.version() == type.version;
    if (is_exact && catalogue.has(type.name)) return &catalogue;
    if (first == nullptr && catalogue.has(type.name)) first = &catalogue;
  }
  return first;
}

std::span<const Fact> ProviderFacts::catalogued(const ResourceType& type) const {
  const Catalogue* catalogue = catalogue_of(type);
  return catalogue != nullptr ? catalogue->facts(type.name) : std::span<const Fact>();
}

const Fact* ProviderFacts::find(const ResourceType& type, std::string_view path) const {
  const std::span<const Fact> facts = catalogued(type);
  const auto found = first_from(facts, path);
  return found != facts.end() && found->path == path ? &*found : nullptr;
}

std::vector<Fact> ProviderFacts::of(const ResourceType& type, const Observations& observations) const {
  const std::span<const Fact> known = catalogued(type);
  std::vector<Fact> facts(known.begin(), known.end());
  for (const auto& [path, observed] : observations) {
    auto fact = first_from(facts, path);
    if (fact == facts.end() || fact->path != path) fact = facts.insert(fact, {.path = path});
    fact->observed = observed;
    fact->on_unknown = amended(fact->on_unknown, *fact);
    fact->on_change = amended(fact->on_change, *fact);
  }
  return facts;
}

}  // namespace tfreach
