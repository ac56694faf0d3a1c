#pragma once

#include <map>
#include <memory>
#include <span>

#include "ingest/analysis/preview/workspace_plan.hpp"

namespace tfreach::ingest {

class TreeSecrets;

// Decides what a prediction may show. Evaluation has every value of both trees, and its answer ends up in the comments
// of a pull request. So each text goes past the same judges as on its way into the store: a value is shown only if the
// store would keep it after the apply, and a secret in a key or a message is masked.
class Disclosure {
 public:
  Disclosure();
  ~Disclosure();

  // Fills in the old and new values and the planned attributes, and takes the secrets out of all else. `evaluation` is
  // null if the trees could not be read. The secrets of the `upstream` workspaces count too.
  void apply(PredictedPlan& plan, const WorkspacePlan* evaluation, std::span<const WorkspacePlan* const> upstream);

 private:
  TreeSecrets& secrets_of(const WorkspacePlan& evaluation);

  std::map<const WorkspacePlan*, std::unique_ptr<TreeSecrets>> secrets_;
};

}  // namespace tfreach::ingest
