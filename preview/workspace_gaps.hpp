#pragma once

#include "preview/trees.hpp"
#include "schema/prediction.hpp"

// Why the prediction of one workspace may be wrong or incomplete, for reasons that its evaluation does not see.
namespace tfreach::preview {

// Whether the two trees have enough of the workspace to be evaluated.
bool can_be_compared(const DefinedTwice& defined, const Sources& sources);

// From the trees: source that cannot be read, and edits whose effect no evaluation tells, as of a provider's version.
void add_gaps_of_trees(PredictedPlan& plan, const DefinedTwice& defined, const Sources& sources,
                       const ingest::StoredWorkspace& stored);

// For a workspace that depends on one whose outputs change: the generated files by which those may reach it unseen.
void add_gaps_of_written_outputs(PredictedPlan& plan, const Sources& sources);

// From `count` edited data files or directories that are too large for evaluation to read.
void add_gap_of_large_files(PredictedPlan& plan, std::size_t count);

// From what the store lacks. None of it bears on an edit that changes nothing.
void add_gaps_of_store(PredictedPlan& plan, const DefinedTwice& defined, const Sources& sources,
                       const ingest::StoredWorkspace& stored);

}  // namespace tfreach::preview
