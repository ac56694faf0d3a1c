#pragma once

#include <vector>

#include "query/blast/blast.hpp"

namespace tfreach::query {

// Puts the effects that evaluation predicted among those of the spread that started from them. A prediction stands,
// unless the spread has brought something graver from a workspace that evaluation did not see. Each effect of the
// spread takes the edited line of the one that leads to it.
void adopt_predictions(const std::vector<Effect>& predicted, std::vector<Effect>& effects);

}  // namespace tfreach::query
