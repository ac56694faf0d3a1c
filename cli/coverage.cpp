#include "cli/coverage.hpp"

#include <fmt/core.h>

#include <functional>
#include <map>

#include "cli/terminal.hpp"
#include "query/links/links.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

const char* message_of(query::Gap::Code code) {
  using enum query::Gap::Code;
  switch (code) {
    case no_plan_or_state: return "No plan or state, so instances and ids are unknown.";
    case no_plan: return "No plan, so pending changes are unknown.";
    case no_source: return "No source, so lifecycle rules and the reasons for some dependencies are unknown.";
    case no_source_or_graph:
      return "No source or graph, so the answer may be incomplete: dependencies through locals, dynamic blocks and "
             "lifecycle rules can be missing.";
    case moves_need_plan: return "Only a plan shows what each address wants, so crossed and missing moves go unseen.";
    case moves_need_whole_plan: return "The plan is partial, and the objects that it leaves out are not judged.";
    case moves_need_source: return "Only the source shows each hop, and the blocks that are spent, dead or blocked.";
    case no_later_export: return "there is no later export to compare, so no change can show.";
    case no_earlier_export: return "compared with the first export, as the store holds nothing earlier.";
    case instances_not_compared: return "instances are not compared, as that takes a plan or a state at both times.";
    case graph_not_compared: return "edges and conditions are not compared, as the inputs are not those of that time.";
    case results_not_compared:
      return "the results of conditions are not compared, as that takes a plan at both times or at neither.";
    case inputs_differ:
      return "the inputs are not those of that time, so edges and conditions may differ for that alone.";
  }
  return "";
}

// One sentence for each message, after the workspaces that it is about: a fleet mostly shares them.
template <typename Item, typename Message>
std::vector<std::string> by_message(const std::vector<Item>& items, Message message_in) {
  std::map<std::string_view, std::vector<std::string>> workspaces;
  for (const Item& item : items) workspaces[std::invoke(message_in, item)].push_back(item.workspace);
  std::vector<std::string> sentences;
  sentences.reserve(workspaces.size());
  for (const auto& [message, names] : workspaces) sentences.push_back(fmt::format("{}: {}", some_of(names), message));
  return sentences;
}

}  // namespace

std::vector<std::string> describe_gaps(const std::vector<query::Gap>& gaps) {
  return by_message(gaps, [](const query::Gap& gap) { return message_of(gap.code); });
}

void add_coverage(Answer& answer, query::Session& session, const std::vector<std::string>& workspaces,
                  std::vector<std::string> limits) {
  constexpr std::size_t kMostWarnings = 10;
  const query::Coverage coverage = query::coverage_of(session, workspaces);
  if (coverage.workspaces_in_store == 0) limits.emplace_back("The store holds no workspace.");
  for (std::string& gap : describe_gaps(coverage.gaps)) limits.push_back(std::move(gap));
  // Such a reader may be reading any workspace, so it limits answers that never reach its own.
  const query::SomeReaders unlinked = query::unlinked_readers_outside(session, query::workspaces_of(coverage.exports));
  if (unlinked.total > 0) {
    limits.push_back(
        fmt::format("No producer is known for {}, so links from other workspaces may be missing: see `tfreach link`.",
                    listed(unlinked.first_few, unlinked.total)));
  }

  answer.context.emplace_back("coverage", query::json_object({{"workspaces", query::cell_from(coverage.exports)},
                                                              {"workspaces_in_store", coverage.workspaces_in_store},
                                                              {"limits", query::json_array(limits)}}));
  answer.context.emplace_back("warnings", query::cell_from(coverage.warnings));

  if (!coverage.exports.empty()) {
    answer.notes.push_back(fmt::format(
        "{} {} old, from {} of {}.",
        session.at() ? fmt::format("At {} data was", format_time(*session.at())) : "Data is",
        format_duration(coverage.age), coverage.exports.size(), counted(coverage.workspaces_in_store, "workspace")));
  }
  answer.notes.insert(answer.notes.end(), limits.begin(), limits.end());
  const std::vector<std::string> warnings = by_message(coverage.warnings, &query::WorkspaceWarning::message);
  for (std::size_t i = 0; i < std::min(warnings.size(), kMostWarnings); ++i)
    answer.notes.push_back("Warning: " + warnings[i]);
  if (warnings.size() > kMostWarnings) {
    answer.notes.push_back(
        fmt::format("`tfreach status` lists {}.", counted(warnings.size() - kMostWarnings, "more warning")));
  }
}

}  // namespace tfreach::cli
