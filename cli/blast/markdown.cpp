// A blast radius as a comment on a pull request.
#include <fmt/format.h>

#include <algorithm>

#include "cli/blast/report.hpp"
#include "cli/changes.hpp"
#include "cli/markdown.hpp"
#include "cli/markdown_page.hpp"
#include "cli/terminal.hpp"

namespace tfreach::cli {
namespace {

std::string closing_of(const BlastReport& report) {
  std::string text = markdown_checks(report.blast);
  std::vector<std::string> items;
  items.reserve(report.blast.apply_order.size());
  for (const std::string& workspace : report.blast.apply_order) items.push_back(code(workspace));
  if (items.size() > 1) text += "\nApply in this order:\n" + bullets(items);
  return text;
}

// The cell under `Caused by`.
std::string cause_cell(const query::Blast& blast, const query::Effect& effect) {
  if (effect.is_subject) return blast.subject_workspaces.size() > 1 ? "its plan" : "this plan";
  const query::Effect& via = blast.effects[effect.via.value_or(0)];
  return code(via.workspace == effect.workspace ? via.address : via.workspace + ':' + via.address, /*in_table=*/true);
}

}  // namespace

std::string markdown_warnings(const query::Blast& blast) {
  std::vector<std::string> items;
  items.reserve(blast.failures.size());
  for (const query::Failure& failure : blast.failures) {
    items.push_back(fmt::format("**The plan of {} {}:** {}{}", code(failure.workspace),
                                failure.certainty == Certainty::certain ? "fails" : "may fail",
                                failure.address.empty() ? "" : code(failure.address) + ": ",
                                code(reason_of(failure) + note_on_places(failure) + note_on_owner(failure.owner))));
  }
  for (const query::Effect& effect : blast.effects) {
    if (effect.stateful)
      items.push_back(fmt::format("**{} data:** {}", effect.doubt ? "May lose" : "Loses",
                                  code(effect.workspace + ':' + effect.address)));
  }
  std::string text = items.empty() ? "" : '\n' + bullets(items);
  items.clear();
  for (const bool with_data : {true, false}) {
    for (const query::Content& content : blast.contents) {
      const char* loss = content.certainty == Certainty::certain ? "**Loses data:** " : "**May lose data:** ";
      if (content.stateful == with_data) items.push_back((with_data ? loss : "") + code(warning_of(content)));
    }
  }
  if (!items.empty()) text += "\n**Warning:** no plan shows what is deleted with a container:\n" + bullets(items);
  items.clear();
  for (const query::Holder& holder : blast.holders) items.push_back(code(holding_of(holder)));
  return items.empty() ? text : text + "\nHolding a dead id now:\n" + bullets(items);
}

std::string markdown_checks(const query::Blast& blast) {
  std::vector<std::string> items;
  items.reserve(blast.actions.size());
  for (const query::InvokedAction& action : blast.actions) items.push_back(code(invocation_of(action)));
  std::string text = items.empty() ? "" : "\nActions that are invoked:\n" + bullets(items);
  items.clear();
  for (const query::RecheckedCondition& row : blast.conditions)
    items.push_back(fmt::format("{} {}", code(row.workspace + ':' + row.address), noun_for(row.kind)));
  return items.empty() ? text : text + "\nConditions that are checked again:\n" + bullets(items);
}

std::string render_markdown(const BlastReport& report) {
  const query::Blast& blast = report.blast;
  MarkdownPage page("Blast radius: " + summary_of(report), report.notes);
  page.open_with(fmt::format("\n{}\n{}", code(report.question), markdown_warnings(blast)));
  page.close_with(closing_of(report));
  const std::string* workspace = nullptr;
  const bool has_owners =
      std::ranges::any_of(blast.effects, [](const query::Effect& one) { return one.owner.has_value(); });
  for (const query::Effect& effect : blast.effects) {
    if (!report.counts(effect)) continue;
    std::string text;
    if (workspace == nullptr || *workspace != effect.workspace) {
      workspace = &effect.workspace;
      text += fmt::format(
          "\n#### {} ({})\n\n| Effect | Instance | Certainty | Why | Caused by |{}\n|---|---|---|---|---|{}\n",
          code(*workspace), timing_of(report, *workspace), has_owners ? " Owner |" : "", has_owners ? "---|" : "");
    }
    text +=
        fmt::format("| `{}` {} | {} | {} | {} | {} |{}\n", symbol_of(effect), enum_name(effect.kind),
                    code(effect.address, true), enum_name(effect.certainty()), code(reason_of(effect), true),
                    cause_cell(blast, effect), has_owners ? ' ' + code(effect.owner.value_or(""), true) + " |" : "");
    page.add(text);
  }
  return page.finish("effect", "--format html");
}

}  // namespace tfreach::cli
