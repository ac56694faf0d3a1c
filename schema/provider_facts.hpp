#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "schema/catalogue.hpp"

namespace tfreach {

// A resource type, and as much as is known of whose it is: `{"aws_vpc"}` or `{"aws_vpc", "hashicorp/aws", "6.46.0"}`.
struct ResourceType {
  std::string_view name;
  std::string_view provider;
  std::string_view version;
};

// By schema path.
using Observations = std::map<std::string, Observed, std::less<>>;

// All the catalogues at hand: at first, those that are built in. Several threads may ask a const one at once.
class ProviderFacts {
 public:
  ProviderFacts();
  ProviderFacts(ProviderFacts&&) = default;  // a copy would refer to the texts of the original
  ProviderFacts& operator=(ProviderFacts&&) = default;

  // It takes precedence over those before it. `name` is for errors.
  void import(std::string text, std::string name);

  // In the order of precedence, so the first imported() of them are not built in.
  const std::deque<Catalogue>& catalogues() const { return catalogues_; }
  std::size_t imported() const { return texts_.size(); }

  // Of those that have the type, the one of that provider and version, or else the first. Null if none has it.
  const Catalogue* catalogue_of(const ResourceType& type) const;

  // The fact of exactly this schema path, or null.
  const Fact* find(const ResourceType& type, std::string_view path) const;

  // The type's facts in the order of their paths, amended by what plans have shown. They refer to `observations`.
  std::vector<Fact> of(const ResourceType& type, const Observations& observations) const;

 private:
  std::span<const Fact> catalogued(const ResourceType& type) const;

  std::deque<std::string> texts_;
  std::deque<Catalogue> catalogues_;
};

}  // namespace tfreach
