#include "cli/gaps.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <utility>

#include "cli/terminal.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

using query::Gap;

struct GapWords {
  std::string_view code;     // none for a remark
  std::string_view pattern;  // `{}` stands for what the gaps name, and `{1}` for how many workspaces have one
};

GapWords words_for(Gap::Code code) {
  using enum Gap::Code;
  switch (code) {
    case warning: break;
    case empty_store: return {"empty-store", "The store holds no workspace."};
    case no_plan_or_state:
      return {"no-plan-or-state", "{}: No plan or state, so instances and ids are unknown. Ingest either."};
    case no_plan: return {"no-plan", "{}: No plan, so pending changes are unknown. Ingest one to see them."};
    case no_source:
      return {"no-source",
              "{}: No source, so lifecycle rules and the reasons for some dependencies are unknown. Ingest the .tf "
              "files or the saved plan too."};
    case no_source_or_graph:
      return {
          "no-source",
          "{}: No source or graph, so the answer may be incomplete: dependencies through locals, dynamic blocks and "
          "lifecycle rules can be missing. Ingest the .tf files or the saved plan too."};
    case unsearched:
      return {"no-plan-or-state", "{1} without a plan or state could not be searched: {0}. Ingest either."};

    case unlinked_reader:
      return {"unlinked-reader", "No workspace is linked to {}, so what lies behind is unknown. See `tfreach link`."};
    case possible_reader:
      return {"unlinked-reader",
              "{} may be reading an output that this reaches, but is linked to no workspace. Ingest what it reads, or "
              "name that with `tfreach link`."};
    case ambiguous_reader:
      return {"ambiguous-reader", "Dependents may be missing: more than one workspace fits {}. See `tfreach link`."};
    case missing_edges:
      return {
          "missing-edges",
          "Edges may be missing in {}: only the whole source or a DOT graph of the plan shows those through locals, "
          "dynamic blocks, conditions and triggers. Ingest either."};

    case unknown_search:
      return {"unknown-search",
              "The store does not show what {} searches by, so this change may leave it with nothing to find. Ingest "
              "that workspace with its source."};
    case unknown_contents:
      return {"unknown-contents",
              "The store does not keep which project or namespace some objects of {} are in, so more may lie inside "
              "what is deleted. Ingest with --values."};
    case blast_needs_source:
      return {"no-source",
              "Without the source of {}, a replace_triggered_by or a much transformed value can be missed, and "
              "ignore_changes, create_before_destroy and what would fail the plan are not known. Ingest the .tf files "
              "or the saved plan too."};
    case plan_failed:
      return {
          "partial-plan",
          "The plan failed for {}, so it leaves out the changes and outputs that follow the failure. Mend it, and plan "
          "again."};
    case plan_partial:
      return {"partial-plan", "The plan is partial for {}, so it may leave out changes. Plan again without -target."};
    case plan_without_actions:
      return {"no-actions", "The plan lists no actions for {}, as with -refresh-only. Give an ordinary plan."};
    case not_in_store:
      return {"not-in-store", "The store has no {}, so who holds its id is unknown. Ingest the workspace again."};
    case removed_elements:
      return {"removed-elements",
              "The plan removes {}. What reads that by its key or index fails to plan, or is destroyed: `tfreach "
              "dependents` lists the readers."};
    case deposed_objects:
      return {"deposed-objects",
              "The plan destroys deposed objects of {}: `tfreach find ID` shows who still holds their ids."};
    case awaited_output:
      return {"awaited-output",
              "The plan adds an output that {} asks for, so what takes its value from there may change. Plan there "
              "after the apply."};
    case no_catalogue:
      return {"no-catalogue",
              "No catalogue has {}, so any change to one is taken as a possible replacement. Probe its provider, and "
              "`tfreach catalogue import` the result."};
    case other_version:
      return {"provider-version",
              "No catalogue is of {}, so the facts are those of other versions. Probe it, and `tfreach catalogue "
              "import` the result."};
    case comes_back:
      return {
          "second-plan",
          "The change comes back to {}. What that does in a second plan is not listed. Plan again after the others."};
    case own_search:
      return {"second-plan",
              "The edit changes the object that {} finds in its own workspace, so the plan after this one may fail. "
              "Edit the search too."};
    case unevaluated_count:
      return {"unevaluated-count",
              "The plan fails if the count or for_each of {} turns unknown, which could not be worked out. Only a real "
              "plan tells."};
    case changed_count:
      return {"changed-count",
              "The count or for_each of {} reads what changes, so instances may be added or destroyed. Only a real "
              "plan tells."};
    case changed_provider:
      return {"changed-provider",
              "The configuration of {} changes, and what it manages may then fail to plan or be planned anew. Only a "
              "real plan tells."};

    case lint_needs_source:
      return {
          "no-source",
          "There is no source for {}, so findings may be missing there. Ingest the .tf files or the saved plan too."};

    case moves_need_plan:
      return {"no-plan",
              "{}: Only a plan shows what each address wants, so crossed and missing moves go unseen. Ingest one."};
    case moves_need_whole_plan:
      return {"partial-plan",
              "{}: The plan is partial, and the objects that it leaves out are not judged. Ingest a whole one."};
    case moves_need_source:
      return {"no-source",
              "{}: Only the source shows each hop, and the blocks that are spent, dead or blocked. Ingest it too."};

    case no_later_export:
      return {"no-later-export",
              "{}: there is no later export to compare, so no change can show. Ingest a new one, or give an earlier "
              "--since."};
    case no_earlier_export:
      return {"no-earlier-export",
              "{}: compared with the first export, as the store holds nothing earlier. Give a later --since."};
    case instances_not_compared:
      return {"inputs-differ",
              "{}: instances are not compared, as that takes a plan or a state at both times. Ingest one each time."};
    case graph_not_compared:
      return {"inputs-differ",
              "{}: edges and conditions are not compared, as the inputs are not those of that time. Ingest the same "
              "kinds each time."};
    case results_not_compared:
      return {"inputs-differ",
              "{}: the results of conditions are not compared, as that takes a plan at both times or at neither. "
              "Ingest the same kinds each time."};
    case inputs_differ:
      return {"inputs-differ",
              "{}: the inputs are not those of that time, so edges and conditions may differ for that alone. Ingest "
              "the same kinds each time."};
    case stored_by_old_release:
      return {"settings-not-kept",
              "{}: settings, drift and added or removed tags may have changed unseen, as release 1.0.0 stored the "
              "earlier export. Compare two later ones."};
    case settings_not_compared:
      return {
          "settings-not-kept",
          "{}: only identifiers and tags are compared, as an export has no settings. Ingest without --no-settings."};
    case values_not_compared:
      return {"values-not-kept",
              "{}: only identifiers, tags and settings are compared, as one export was ingested without --values. "
              "Ingest in the same way each time."};
    case drift_not_compared:
      return {"inputs-differ",
              "{}: what has drifted is not compared, as that takes a plan at both times. The view `drift` has the "
              "latest plan's."};
    case links_not_compared:
      return {"inputs-differ",
              "{}: some links differ and are left out, as one end has other inputs than it had, or was stored by "
              "release 1.0.0. Ingest the same kinds each time."};
    case unseen_write:
      return {"values-not-kept",
              "{}: the state was written, and no object differs in a value that is kept. An output, a document or a "
              "secret may have changed. `ingest --values` keeps more."};

    case later_changes:
      return {"",
              "An update can change attributes that its plan keeps, such as an endpoint after a new name. "
              "What reads those changes in a later plan, which this answer leaves out."};
    case workspace_cycle: return {"", "The change comes back round between {}, so one of them must be applied twice."};
    case not_created: return {"", "Not created yet, so the answer is for the time after the pending plan: {}."};
    case pasted_holders:
      return {"", "An identifier of the subject is pasted into {}. That makes no edge, but `tfreach blast` counts it."};
    case whole_terms_only: return {"", "Only identifiers, names and tags are searched, and none that is sensitive."};
    case unknown_ranges:
      return {"", "The store has no settings of {}, so an address cannot be placed in a subnet there."};
    case gone_subject: return {"", "{}"};
    case kept_values_only:
      return {"", "Only values that are kept are compared: never a secret, and a document only with --values."};
    case filled_in: return {"", "Left out: what a refresh only copied from other resources into {}."};
    case no_earlier_capture:
      return {"", "There is no earlier capture, so dangling-id cannot tell which ids have gone."};
    case in_installed: return {"", "--installed adds {} in modules that `terraform init` installed."};
  }
  return {};
}

}  // namespace

std::string_view code_of(const Gap& gap) {
  return gap.code == Gap::Code::warning ? gap.warning : words_for(gap.code).code;
}

std::string sentence_of(const query::Gaps& alike) {
  std::set<std::string> names;
  for (const Gap& gap : alike) {
    if (gap.names.empty()) names.insert(gap.workspace);
    names.insert(gap.names.begin(), gap.names.end());
  }
  const std::string named = some_of({names.begin(), names.end()});
  if (alike.front().code == Gap::Code::warning) return named + ": " + alike.front().message;
  return fmt::format(fmt::runtime(words_for(alike.front().code).pattern), named, counted(alike.size(), "workspace"));
}

std::vector<std::string> sentences_of(const query::Gaps& gaps) {
  std::map<std::pair<Gap::Code, std::string_view>, std::size_t> positions;
  std::vector<query::Gaps> kinds;
  for (const Gap& gap : gaps) {
    const auto [position, is_new] = positions.try_emplace({gap.code, gap.message}, kinds.size());
    (is_new ? kinds.emplace_back() : kinds[position->second]).push_back(gap);
  }
  std::vector<std::string> sentences;
  sentences.reserve(kinds.size());
  for (const query::Gaps& alike : kinds) sentences.push_back(sentence_of(alike));
  return sentences;
}

}  // namespace tfreach::cli
