#pragma once

#include "ingest/analysis/secrets/secrets.hpp"
#include "ingest/analysis/secrets/value_judge.hpp"

namespace tfreach::ingest {

// Hands the judge each value that a plan or a state marks, according to where it comes from, and the values of the
// sensitive root variables.
void add_marked_values(const Workspace& workspace, ValueJudge& judge);

// The arguments, by block and top-level name, at which one of these values is marked.
std::set<BlockAttribute> places_of(const Suspects& values, const Workspace& workspace);

}  // namespace tfreach::ingest
