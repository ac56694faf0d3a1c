// A blast radius as one page that needs nothing else. Its script draws the data, and only ever as text.
#include "cli/blast/page.html.hpp"
#include "cli/blast/report.hpp"
#include "cli/terminal.hpp"
#include "query/json.hpp"

namespace tfreach::cli {
namespace {

using query::Cell;
using query::json_array;
using query::json_object;

std::vector<std::string> lines_of_changes(const query::Effect& effect) {
  std::vector<std::string> lines;
  for (const PredictedChange& change : effect.changes) {
    const bool is_in_reason = change.path == effect.argument && change.new_value.empty();
    if (!is_in_reason) lines.push_back(printable(wording_of(change)));
  }
  return lines;
}

Cell page_data(const BlastReport& report, const PageHead& head) {
  const query::Blast& blast = report.blast;
  std::vector<Cell> workspaces;
  std::vector<Cell> effects;
  const std::string* workspace = nullptr;
  for (const query::Effect& effect : blast.effects) {
    if (workspace == nullptr || *workspace != effect.workspace) {
      workspace = &effect.workspace;
      workspaces.push_back(json_object({{"name", printable(*workspace)}, {"timing", timing_of(report, *workspace)}}));
    }
    effects.push_back(json_object({{"workspace", workspaces.size() - 1},
                                   {"address", printable(effect.address)},
                                   {"effect", effect.kind},
                                   {"symbol", symbol_of(effect)},
                                   {"certain", !effect.doubt},
                                   {"subject", effect.is_subject && !report.is_of_edit},
                                   {"edit", printable(wording_of(effect.edit))},
                                   {"changes", json_array(lines_of_changes(effect))},
                                   {"stateful", effect.stateful},
                                   {"id", printable(effect.cloud_id)},
                                   {"owner", printable(effect.owner.value_or(""))},
                                   {"via", effect.via},
                                   {"reason", printable(reason_of(effect))}}));
  }
  std::vector<std::string> failures;
  failures.reserve(blast.failures.size());
  for (const query::Failure& failure : blast.failures) {
    failures.push_back(printable(
        (failure.certainty == Certainty::certain ? "The plan fails: " : "The plan may fail: ") + sentence_of(failure)));
  }
  for (const std::string& warning : head.warnings) failures.push_back(printable(warning));
  for (const query::Content& content : blast.contents) failures.push_back(printable("Warning: " + warning_of(content)));
  std::vector<std::string> holders;
  holders.reserve(blast.holders.size());
  for (const query::Holder& holder : blast.holders) holders.push_back(printable(holding_of(holder)));
  std::vector<std::string> actions;
  actions.reserve(blast.actions.size());
  for (const query::InvokedAction& action : blast.actions) actions.push_back(printable(invocation_of(action)));
  return json_object({{"question", printable(report.question)},
                      {"summary", head.summary},
                      {"workspaces", json_array(workspaces)},
                      {"effects", json_array(effects)},
                      {"failures", json_array(failures)},
                      {"holders", json_array(holders)},
                      {"actions", json_array(actions)},
                      {"conditions", json_array(table_of(blast.conditions))},
                      {"order", json_array(head.order)},
                      {"notes", json_array(report.notes)}});
}

}  // namespace

std::string render_html(const BlastReport& report) {
  return render_html(report, {summary_of(report), report.blast.apply_order});
}

std::string render_html(const BlastReport& report, const PageHead& head) {
  constexpr std::string_view kPlace = "{{data}}";
  const std::string_view page = embedded::page_html;
  std::string html(page.substr(0, page.find(kPlace)));
  // The data goes into a script element. With each `<` escaped, no text in it can end that element.
  for (const char byte : printable_json(page_data(report, head).text())) {
    if (byte == '<') {
      html += "\\u003c";
    } else {
      html += byte;
    }
  }
  return html.append(page.substr(page.find(kPlace) + kPlace.size()));
}

}  // namespace tfreach::cli
