#pragma once

#include <string>
#include <vector>

#include "cli/coverage.hpp"
#include "query/blast/blast.hpp"

namespace tfreach::cli {

// A blast radius, with the words that every format shares. None of its texts is escaped.
struct BlastReport {
  query::Blast blast;
  std::string question;  // `Replacing network:aws_vpc.main`
  bool lists_unaffected = false;
  GapCount gaps;
  std::vector<std::string> notes;  // what the answer could not know
};

// `3 replaced, 2 updated, in 3 workspaces`
std::string summary_of(const BlastReport& report);
// Terraform's: `-/+`, `+/-`, `~`, `<=`, `-`; and `!` for a dangling id.
std::string symbol_of(const query::Effect& effect);
// `subnet_id forces replacement`
std::string reason_of(const query::Effect& effect);
std::string reason_of(const query::Failure& failure);
// `app:action.aws_lambda_invoke.migrate, on after_update of aws_db_instance.main`
std::string invocation_of(const query::InvokedAction& action);
std::string message_of(const query::BlastRefusal& refusal);
// `this apply`, `its next plan`
std::string timing_of(const query::Blast& blast, const std::string& workspace);

std::string render_text(const BlastReport& report);
std::string render_markdown(const BlastReport& report);
std::string render_html(const BlastReport& report);

}  // namespace tfreach::cli
