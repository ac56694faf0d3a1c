#pragma once

#include <optional>
#include <string>
#include <vector>

#include "preview/trees.hpp"
#include "query/blast/blast.hpp"
#include "query/moves/moves.hpp"

namespace tfreach::preview {

// Why a workspace needs a real plan. The first that applies is given.
enum class PlanReason {
  failure,
  changes,
  outputs,  // only those change
  gap,      // nothing was found, but something may be hidden
};
constexpr auto names_of(PlanReason) { return name_list("failure", "changes", "outputs", "gap"); }

struct WorkspaceToPlan {
  std::string workspace;
  std::optional<std::string> root;  // within its checkout
  PlanReason reason = PlanReason::changes;
  bool edited = false;     // its own files differ
  bool evaluated = false;  // its source is in the trees; otherwise the answer for it is that of `blast`
  std::optional<std::string> owner;
  TFREACH_COLUMNS(workspace, root, reason, edited, evaluated, owner)
};

// What an edit does to every workspace. Each file in it is relative to the checkout.
struct Preview {
  query::Blast blast;  // its subjects are what evaluation found, and its other effects what the stored flows add
  query::Moves moves;
  std::vector<WorkspaceToPlan> workspaces;  // in the order of applying
  std::vector<std::string> notes;           // on how the trees were read
};

// Evaluates the two trees, and follows the result through the store as `blast` does a real plan: to the workspaces
// whose source is elsewhere, to pasted identifiers, to look-ups, and into containers.
Preview answer(query::Session& session, const Request& request);

}  // namespace tfreach::preview
