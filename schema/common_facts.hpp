#pragma once

#include <span>
#include <vector>

#include "schema/catalogue.hpp"

namespace tfreach {

// What can be said of a resource type when the provider may be either of two versions: where they differ, the graver
// answer, as a possibility. The facts are in the order of their paths.
std::vector<Fact> common_facts(std::span<const Fact> first, std::span<const Fact> second);

// The facts of one version, as they hold for another of which nothing is known: no response is certain.
std::vector<Fact> doubted_facts(std::span<const Fact> facts);

}  // namespace tfreach
