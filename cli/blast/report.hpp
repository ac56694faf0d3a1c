#pragma once

#include <string>
#include <vector>

#include "cli/coverage.hpp"
#include "query/blast/blast.hpp"

namespace tfreach::cli {

// A blast radius, with the words that every format shares. None of its texts is escaped.
struct BlastReport {
  query::Blast blast;
  std::string question;     // `Replacing network:aws_vpc.main`
  bool is_of_plan = false;  // so the subjects are its own changes, which are counted too
  bool lists_unaffected = false;
  GapCount gaps;
  std::vector<std::string> notes;  // what the answer could not know

  // Whether the headline and --fail-on count it.
  bool counts(const query::Effect& effect) const {
    return !effect.is_subject || (is_of_plan && effect.kind != query::EffectKind::change);
  }
};

// `3 replaced, 2 updated, in 3 workspaces`
std::string summary_of(const BlastReport& report);
// Terraform's: `-/+`, `+/-`, `~`, `<=`, `-`, `+`; `!` for a dangling id, and `x` for one that is gone.
std::string symbol_of(const query::Effect& effect);
// `subnet_id forces replacement`
std::string reason_of(const query::Effect& effect);
std::string reason_of(const query::Failure& failure);
// `azure:azurerm_storage_account.files lies inside azure:azurerm_resource_group.main, and its data goes with it`
std::string warning_of(const query::Content& content);
// `app:aws_instance.web subnet_id (pasted; owner: payments)`
std::string holding_of(const query::Holder& holder);
// ` (owner: payments)`, or nothing
std::string note_on_owner(const std::optional<std::string>& owner);
// `app:action.aws_lambda_invoke.migrate, on after_update of aws_db_instance.main`
std::string invocation_of(const query::InvokedAction& action);
std::string message_of(const query::BlastRefusal& refusal);
// `this apply`, `its next plan`
std::string timing_of(const query::Blast& blast, const std::string& workspace);

std::string render_text(const BlastReport& report);
std::string render_markdown(const BlastReport& report);
std::string render_html(const BlastReport& report);

}  // namespace tfreach::cli
