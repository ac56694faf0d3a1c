#pragma once

#include <vector>

#include "preview/trees.hpp"
#include "schema/prediction.hpp"

namespace tfreach::preview {

struct Prediction {
  // Of each workspace that was evaluated, even if nothing changes in it. Each comes after those that it reads. They
  // show no value that the store would mask.
  std::vector<PredictedPlan> plans;
  query::Gaps gaps;                // besides those of each plan
  std::vector<std::string> notes;  // sentences on what was compared, which hide nothing
};

// Evaluates the workspaces that the edit touches, and then those that read what changes in them.
Prediction predict(query::Session& session, const Request& request);

}  // namespace tfreach::preview
