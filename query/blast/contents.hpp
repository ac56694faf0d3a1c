#pragma once

#include <vector>

#include "query/blast/blast.hpp"

namespace tfreach::query {

struct Contents {
  std::vector<Content> objects;
  Gaps gaps;
};

// What lies inside the objects that these effects delete, at any depth, unless an effect is sure to delete that too.
// schema/catalogue/by_hand/containers.tsv says what a container is.
Contents contents_of(Session& session, const std::vector<Effect>& effects);

}  // namespace tfreach::query
