#pragma once

#include <memory>

#include "cli/answer.hpp"
#include "cli/blast/report.hpp"

// A blast radius as JSON and CSV have it.
namespace tfreach::cli {

// Adds the lists of the answer, or for CSV `only_effects`. For an edit, `effects` has all the instances that change,
// and `subjects` the outputs.
void add_blast(Answer& answer, const std::shared_ptr<const BlastReport>& report, bool only_effects);

// For a format that has no place for failures and contents, which must not go unsaid.
void add_warnings(Answer& answer, const query::Blast& blast);

}  // namespace tfreach::cli
