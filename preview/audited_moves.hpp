#pragma once

#include <vector>

#include "query/moves/moves.hpp"
#include "schema/prediction.hpp"

namespace tfreach::preview {

// The audits of predicted plans, in the form in which `moves` reads those of real ones from the store.
query::Moves audited_moves(query::Session& session, const std::vector<PredictedPlan>& plans);

}  // namespace tfreach::preview
