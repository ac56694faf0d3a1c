#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/coverage.hpp"
#include "cli/terminal.hpp"
#include "query/blast/blast.hpp"

namespace tfreach::cli {

// A blast radius, with the words that every format shares. None of its texts is escaped.
struct BlastReport {
  query::Blast blast;
  std::string question;  // `Replacing network:aws_vpc.main`
  // The subjects of plans and of an edit are their own changes, which are counted too.
  bool is_of_plans = false;
  bool is_of_edit = false;
  std::vector<std::string> more_tallies;  // for the headline
  bool lists_unaffected = false;
  GapCount gaps;
  std::vector<std::string> notes;  // what the answer could not know

  // Whether the headline and --fail-on count it.
  bool counts(const query::Effect& effect) const {
    return !effect.is_subject || ((is_of_plans || is_of_edit) && effect.kind != query::EffectKind::change);
  }
};

// `3 replaced, 2 updated, in 3 workspaces`
std::string summary_of(const BlastReport& report);
// `3 replaced, 2 updated`, for those of the effects that the report counts
std::string tally_of_kinds(const BlastReport& report, std::span<const query::Effect> effects);
// Terraform's: `-/+`, `+/-`, `~`, `<=`, `-`, `+`, and `.` to forget; `!` for a dangling id, `x` for one that is gone,
// `->` for a move and `<-` for an import.
std::string symbol_of(const query::Effect& effect);
Style style_of(const query::Effect& effect);
// `subnet_id forces replacement`
std::string reason_of(const query::Effect& effect);
// The part of that which is about no argument: `moved from aws_subnet.a[0]`, or nothing
std::string remarks_on(const query::Effect& effect);
std::string reason_of(const query::Failure& failure);
// `tags.Name: "a" → "b"`, `ami forces replacement`
std::string wording_of(const PredictedChange& change);
// `network/main.tf:12`, or nothing
std::string wording_of(const Place& place);
// ` (at app/main.tf:4, after the edit at network/main.tf:12)`, or nothing
std::string note_on_places(const query::Failure& failure);
// `app:data.aws_vpc.main: the object that it looks up is gone`, with its places and its owner
std::string sentence_of(const query::Failure& failure);
// `azure:azurerm_storage_account.files lies inside azure:azurerm_resource_group.main, and its data goes with it`
std::string warning_of(const query::Content& content);
// `app:aws_instance.web subnet_id (pasted; owner: payments)`
std::string holding_of(const query::Holder& holder);
// ` (owner: payments)`, or nothing
std::string note_on_owner(const std::optional<std::string>& owner);
// `app:action.aws_lambda_invoke.migrate, on after_update of aws_db_instance.main`
std::string invocation_of(const query::InvokedAction& action);
std::string message_of(const query::BlastRefusal& refusal);
// `this apply`, `edited`, `its next plan`
std::string timing_of(const BlastReport& report, const std::string& workspace);

std::string render_text(const BlastReport& report);
std::string render_markdown(const BlastReport& report);
std::string render_html(const BlastReport& report);

// What stands above the workspaces on the page.
struct PageHead {
  std::string summary;
  std::vector<std::string> order;
  std::vector<std::string> warnings;  // besides the failures
};
std::string render_html(const BlastReport& report, const PageHead& head);

// Sections that `preview` prints too. Each starts with an empty line, unless it is empty.
std::string render_contents(const std::vector<query::Content>& contents);
std::string render_actions(const std::vector<query::InvokedAction>& actions);
std::string render_conditions(const std::vector<query::RecheckedCondition>& conditions);
std::string markdown_warnings(const query::Blast& blast);  // failures, and what is lost
std::string markdown_checks(const query::Blast& blast);    // actions and conditions

}  // namespace tfreach::cli
