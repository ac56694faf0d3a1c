#include "schema/common_facts.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>

#include "schema/attribute_path.hpp"
#include "schema/provider_facts.hpp"

namespace tfreach {
namespace {

// A path that is not listed has the fact of the nearest block around it.
const Fact* fact_over(std::span<const Fact> facts, std::string_view path) {
  const Fact* nearest = nullptr;
  for (const std::string_view outer : enclosing_paths(path)) {
    if (const Fact* fact = find_fact(facts, outer)) nearest = fact;
  }
  return nearest;
}

std::optional<Response> common_response(std::optional<Response> a, std::optional<Response> b) {
  if (a == b) return a;
  const auto replaces = [](std::optional<Response> one) {
    return one == Response::replace || one == Response::may_replace;
  };
  return replaces(a) || replaces(b) ? Response::may_replace : Response::may_update;
}

std::vector<SideEffect> common_side_effects(const std::vector<SideEffect>& a, const std::vector<SideEffect>& b) {
  std::vector<SideEffect> all = a;
  for (SideEffect& effect : all) {
    const auto other = std::ranges::find(b, effect.attribute, &SideEffect::attribute);
    if (other == b.end() || *other != effect) effect = {effect.attribute, /*always=*/false, effect.derived};
  }
  for (const SideEffect& effect : b) {
    if (std::ranges::count(a, effect.attribute, &SideEffect::attribute) == 0)
      all.push_back({effect.attribute, /*always=*/false, effect.derived});
  }
  return all;
}

Fact common_fact(const Fact& a, const Fact& b) {
  Fact fact = a;
  fact.on_unknown = common_response(a.on_unknown, b.on_unknown);
  fact.on_change = common_response(a.on_change, b.on_change);
  fact.side_effects = common_side_effects(a.side_effects, b.side_effects);
  if (a.path != b.path) return fact;  // a block's role is not that of what is in it
  if (a.when_unset != b.when_unset) fact.when_unset.reset();
  // `both` claims least: the attribute may be configured, and the provider may set it.
  const auto is_set_by_provider = [](const Fact& one) {
    return one.role == SchemaRole::computed || one.role == SchemaRole::both;
  };
  if (is_set_by_provider(a) || is_set_by_provider(b)) {
    if (a.role != b.role || a.when_unset != b.when_unset) fact.role = SchemaRole::both;
  } else if (a.role != b.role) {
    fact.role = SchemaRole::optional;
  }
  return fact;
}

}  // namespace

std::vector<Fact> common_facts(std::span<const Fact> first, std::span<const Fact> second) {
  std::set<std::string_view> paths;
  for (const Fact& fact : first) paths.insert(fact.path);
  for (const Fact& fact : second) paths.insert(fact.path);
  std::vector<Fact> common;
  common.reserve(paths.size());
  for (const std::string_view path : paths) {
    const Fact* own = find_fact(first, path);
    const Fact* other = fact_over(own != nullptr ? second : first, path);
    if (own == nullptr) own = find_fact(second, path);
    // A workspace that uses an attribute of one version only is on that version.
    common.push_back(other != nullptr ? common_fact(*own, *other) : *own);
  }
  return common;
}

std::vector<Fact> doubted_facts(std::span<const Fact> facts) {
  std::vector<Fact> doubted(facts.begin(), facts.end());
  for (Fact& fact : doubted) {
    for (std::optional<Response>* response : {&fact.on_unknown, &fact.on_change}) {
      if (*response == Response::replace) *response = Response::may_replace;
      if (*response == Response::update) *response = Response::may_update;
    }
  }
  return doubted;
}

}  // namespace tfreach
