#include "schema/provider_facts.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "schema/catalogue/all.hpp"
#include "schema/common_facts.hpp"
#include "schema/requirement.hpp"

namespace tfreach {

class ProviderFacts::Library {
 public:
  explicit Library(std::vector<Import> given) : imports(std::move(given)) {
    for (const std::string_view text : embedded::catalogues) {
      catalogues.emplace_back(text, "built-in catalogue");
    }
    std::ranges::stable_sort(catalogues, [](const Catalogue& a, const Catalogue& b) {
      return a.provider() == b.provider() ? major_of(a.version()) > major_of(b.version()) : a.provider() < b.provider();
    });
    for (const Import& one : imports) {
      catalogues.emplace_front(one.text, one.name);
      digest = 31 * digest + std::hash<std::string>()(one.text);
    }
  }

  const TypeFacts& of(const ResourceType& type) const {
    const std::scoped_lock lock(choosing_);
    std::pair<std::string, std::string> key(type.name, type.requirement);
    if (const auto known = chosen_.find(key); known != chosen_.end()) return known->second;
    return chosen_.emplace(std::move(key), choose(type.name, Requirement::parse(type.requirement))).first->second;
  }

  const std::vector<Import> imports;
  std::deque<Catalogue> catalogues;
  std::size_t digest = 0;

 private:
  using Catalogues = std::vector<const Catalogue*>;

  bool is_imported(const Catalogue* catalogue) const {
    const auto end = catalogues.begin() + static_cast<std::ptrdiff_t>(imports.size());
    return std::any_of(catalogues.begin(), end, [&](const Catalogue& one) { return &one == catalogue; });
  }

  // Those of another source serve where the provider has none of its own, as for google-beta or a mirror.
  Catalogues having(std::string_view type, std::string_view source) const {
    Catalogues found;
    for (const Catalogue& catalogue : catalogues) {
      if (catalogue.has(type)) found.push_back(&catalogue);
    }
    const auto is_foreign = [&](const Catalogue* one) { return short_source(one->provider()) != source; };
    if (!std::ranges::all_of(found, is_foreign)) std::erase_if(found, is_foreign);
    return found;
  }

  // Of each major version, the releases that are admitted, among which an import hides what is built in. Failing those,
  // its first, if any release of that major version is admitted.
  Catalogues fitting(const Catalogues& candidates, const Requirement& requirement) const {
    Catalogues fit;
    const auto has_major_of = [&](const Catalogue* one) {
      return std::ranges::any_of(
          fit, [&](const Catalogue* other) { return major_of(other->version()) == major_of(one->version()); });
    };
    for (const Catalogue* one : candidates) {
      if (requirement.admits(one->version()) && (is_imported(one) || !has_major_of(one))) fit.push_back(one);
    }
    for (const Catalogue* one : candidates) {
      if (requirement.admits_major(major_of(one->version())) && !has_major_of(one)) fit.push_back(one);
    }
    return fit;
  }

  TypeFacts choose(std::string_view type, const Requirement& requirement) const {
    const Catalogues candidates = having(type, requirement.source);
    if (candidates.empty()) return {};
    TypeFacts chosen{fitting(candidates, requirement)};
    if (chosen.catalogues.empty()) chosen = {fitting(candidates, {}), false};
    chosen.facts = chosen.catalogues.front()->facts(type);
    for (std::size_t next = 1; next < chosen.catalogues.size(); ++next) {
      chosen.facts = common_.emplace_back(common_facts(chosen.facts, chosen.catalogues[next]->facts(type)));
    }
    if (may_use_unprobed_version(chosen, requirement)) chosen.facts = common_.emplace_back(doubted_facts(chosen.facts));
    return chosen;
  }

  // A catalogue that lacks a type does not say whether its version has no such type, or it was not probed there.
  bool may_use_unprobed_version(const TypeFacts& chosen, const Requirement& requirement) const {
    return std::ranges::any_of(catalogues, [&](const Catalogue& other) {
      const auto same_major = [&](const Catalogue* one) {
        return major_of(one->version()) == major_of(other.version());
      };
      return other.provider() == chosen.catalogues.front()->provider() &&
             requirement.admits_major(major_of(other.version())) && std::ranges::none_of(chosen.catalogues, same_major);
    });
  }

  mutable std::mutex choosing_;
  mutable std::map<std::pair<std::string, std::string>, TypeFacts> chosen_;  // by type and requirement
  mutable std::deque<std::vector<Fact>> common_;
};

std::string TypeFacts::provider() const {
  return std::string(catalogues.empty() ? "" : catalogues.front()->provider());
}

std::string TypeFacts::versions() const {
  std::string all;
  for (const Catalogue* catalogue : catalogues) all.append(all.empty() ? "" : ", ").append(catalogue->version());
  return all;
}

ProviderFacts::ProviderFacts(std::vector<Import> imports) : library_(std::make_shared<Library>(std::move(imports))) {}

const std::deque<Catalogue>& ProviderFacts::catalogues() const { return library_->catalogues; }
std::size_t ProviderFacts::imported() const { return library_->imports.size(); }
std::size_t ProviderFacts::digest_of_imports() const { return library_->digest; }

ProviderFacts ProviderFacts::assuming(const std::vector<ResourceType>& types) const {
  ProviderFacts narrowed = *this;
  for (const ResourceType& type : types) {
    if (!narrowed.assumed_.contains(type.name)) narrowed.assumed_.emplace(type.name, &library_->of(type));
  }
  return narrowed;
}

const TypeFacts& ProviderFacts::of(const ResourceType& type) const {
  const auto assumed = type.requirement.empty() ? assumed_.find(type.name) : assumed_.end();
  return assumed != assumed_.end() ? *assumed->second : library_->of(type);
}

const Fact* ProviderFacts::find(const ResourceType& type, std::string_view path) const {
  return find_fact(of(type).facts, path);
}

const Fact* find_fact(std::span<const Fact> facts, std::string_view path) {
  const auto found = std::ranges::lower_bound(facts, path, {}, &Fact::path);
  return found != facts.end() && found->path == path ? &*found : nullptr;
}

}  // namespace tfreach
