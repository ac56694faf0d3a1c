// A preview as a comment on a pull request. What does not fit is what matters least.
#include "cli/markdown.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/markdown_page.hpp"
#include "cli/preview/report.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

constexpr std::size_t kMostSummaryRows = 40;
constexpr std::size_t kMostArgumentsInRow = 5;
constexpr std::size_t kMostWorkspacesInOrder = 10;
// Where the workspaces have more rows than this between them, each gets a share, so that one cannot crowd out all.
constexpr std::size_t kRowsOfComment = 300;
constexpr std::size_t kSmallestShare = 10;

std::string heading_of(const PreviewReport& report, const AlikeWorkspaces& group) {
  const std::string members = members_of(group);
  return fmt::format("\n#### {} ({})\n{}\n| Effect | Instance | Certainty | Why | Edit |\n|---|---|---|---|---|\n",
                     code(group.label), timing_of(report.once, group.label),
                     members.empty() ? "" : '\n' + code(members) + '\n');
}

void add_overview(MarkdownPage& page, const PreviewReport& report, const std::vector<const AlikeWorkspaces*>& groups) {
  if (groups.empty()) return;
  const bool has_owners = std::ranges::any_of(groups, [](const auto* group) { return !group->owners.empty(); });
  page.add(fmt::format("\n| Workspace | Its plan | Data |{}\n|---|---|---|{}\n", has_owners ? " Owner |" : "",
                       has_owners ? "---|" : ""));
  for (const AlikeWorkspaces* group : std::span(groups).first(std::min(groups.size(), kMostSummaryRows))) {
    page.add(fmt::format("| {} | {} | {} |{}\n", code(group->label, true), summary_of(report, *group),
                         group->losses.empty() ? ""
                         : group->is_loss_sure ? "**loses data**"
                                               : "**may lose data**",
                         has_owners ? ' ' + code(some_of(group->owners), true) + " |" : ""));
  }
  if (groups.size() > kMostSummaryRows)
    page.add(fmt::format("| and {} more | | |\n", groups.size() - kMostSummaryRows));
}

std::string markdown_moves(const PreviewReport& report, const std::vector<const AlikeWorkspaces*>& groups) {
  std::vector<std::string> items;
  for (const AlikeWorkspaces* group : groups) {
    for (const query::MoveChain& chain : group->moves.chains) {
      if (chain.is_fault()) items.push_back(code(warning_of(chain)));
    }
  }
  if (items.empty()) return "";
  return fmt::format("\n**Moves that go wrong.**{}\n{}",
                     report.has_fix ? " `tfreach preview --fix` prints the right blocks." : "", bullets(items));
}

std::string why_cell(const query::Effect& effect) {
  if (effect.changes.empty()) return code(reason_of(effect), true);
  std::vector<std::string> lines;
  for (const PredictedChange& change :
       std::span(effect.changes).first(std::min(effect.changes.size(), kMostArgumentsInRow)))
    lines.push_back(code(wording_of(change), true));
  if (effect.changes.size() > kMostArgumentsInRow)
    lines.push_back(fmt::format("and {} more", effect.changes.size() - kMostArgumentsInRow));
  if (const std::string remarks = remarks_on(effect); !remarks.empty()) lines.push_back(code(remarks, true));
  return fmt::to_string(fmt::join(lines, "<br>"));
}

void add_section(MarkdownPage& page, const PreviewReport& report, const AlikeWorkspaces& group, std::size_t share) {
  std::vector<const query::Effect*> effects;
  for (const query::Effect& effect : report.effects_of(group)) effects.push_back(&effect);
  std::ranges::stable_sort(effects, {}, [](const query::Effect* effect) { return rank_of(*effect); });
  std::string heading = heading_of(report, group);
  for (const query::Effect* effect : std::span(effects).first(std::min(effects.size(), share))) {
    page.add(fmt::format("{}| `{}` {}{} | {} | {} | {} | {} |\n", std::exchange(heading, ""), symbol_of(*effect),
                         enum_name(effect->kind), effect->stateful ? ", **loses data**" : "",
                         code(effect->address, true), enum_name(effect->certainty()), why_cell(*effect),
                         code(wording_of(effect->edit), true)));
  }
  if (effects.size() > share)
    page.add(fmt::format("| | and {} more: `--json` has all | | | |\n", effects.size() - share));
}

}  // namespace

std::string render_markdown(const PreviewReport& report) {
  const std::vector<const AlikeWorkspaces*> groups = worst_first(report);
  MarkdownPage page("Preview: " + report.headline, report.once.notes);
  const auto add_unless_empty = [&](const std::string& part) {
    if (!part.empty()) page.add(part);
  };
  add_unless_empty(markdown_warnings(report.once.blast));
  add_unless_empty(markdown_moves(report, groups));
  add_overview(page, report, groups);
  if (report.to_plan.size() > 1)
    page.add(
        fmt::format("\nPlan and apply in this order: {}\n", code(some_of(report.to_plan, kMostWorkspacesInOrder))));
  const std::size_t rows = report.once.blast.effects.size();
  const std::size_t share = rows <= kRowsOfComment ? rows : std::max(kRowsOfComment / groups.size(), kSmallestShare);
  for (const AlikeWorkspaces* group : groups) add_section(page, report, *group, share);
  add_unless_empty(markdown_checks(report.once.blast));
  return page.finish("row");
}

}  // namespace tfreach::cli
