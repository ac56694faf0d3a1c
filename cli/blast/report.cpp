#include "cli/blast/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/changes.hpp"
#include "cli/find/report.hpp"
#include "cli/links/report.hpp"
#include "cli/terminal.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

using query::Effect;
using query::EffectKind;

std::string paths_of(const std::vector<PredictedChange>& changes) {
  std::vector<std::string> paths;
  paths.reserve(changes.size());
  for (const PredictedChange& change : changes) paths.push_back(change.path);
  return some_of(paths);
}

// Only the doubts of a preview get words, since the rest of the line does not explain them.
std::string_view words_for(std::optional<Doubt> doubt) {
  if (doubt == Doubt::unkept_value) return "it rests on a value that the store lacks";
  if (doubt == Doubt::default_value) return "that may be the provider's default";
  if (doubt == Doubt::rewording) return "the provider may take both for the same";
  if (doubt == Doubt::imported_object) return "the plan may also change it";
  if (doubt == Doubt::pending_before) return "pending before this edit";
  return doubt == Doubt::no_state ? "the store has no state" : "";
}

std::string cause_of(const Effect& effect) {
  const std::string& argument = effect.argument;
  if (effect.is_lost) return "it is created again";
  if (effect.kind == EffectKind::forget) return "it leaves the state, and is not destroyed";
  if (effect.kind == EffectKind::import) return "it is imported";
  if (effect.of_output == Action::create) return "a new output";
  if (effect.of_output == Action::destroy) return "the output is removed";
  if (effect.is_deposed) return "a deposed object";
  if (effect.kind == EffectKind::gone) return "it had " + effect.cloud_id;
  if (effect.kind == EffectKind::destroy) return effect.is_subject ? "" : "depends on it";
  if (effect.kind == EffectKind::dangling)
    return argument + (effect.link == LinkKind::pasted ? " holds a pasted copy" : " keeps the old value");
  if (effect.flow == FlowKind::trigger) {
    const bool is_guess = parse_enum<Evidence>(effect.evidence) >= Evidence::graph;
    return is_guess ? "a dependency that may be replace_triggered_by" : "replace_triggered_by";
  }
  if (effect.flow == FlowKind::key) return "its for_each key changes";
  if (effect.flow == FlowKind::defer) return "read is deferred" + (argument.empty() ? "" : " by " + argument);
  if (argument.empty()) return "";
  if (effect.kind == EffectKind::read) return argument + " is unknown until apply";
  if (effect.kind != EffectKind::replace) return effect.changes.size() > 1 ? paths_of(effect.changes) : argument;
  if (effect.is_replaced_anyway) return argument + ", and it is to be replaced anyway";
  return argument + (effect.doubt == Doubt::provider_fact ? " may force replacement" : " forces replacement");
}

// `3 replaced, 2 updated, in 3 workspaces (1 only possible)`, or nothing
std::string tally_of_effects(const BlastReport& report) {
  std::set<std::string_view> workspaces;
  std::size_t possible = 0;
  std::size_t own = 0;
  std::size_t total = 0;
  for (const Effect& effect : report.blast.effects) {
    if (!report.counts(effect)) continue;
    ++total;
    possible += effect.doubt ? 1 : 0;
    own += effect.is_subject && report.is_of_plans ? 1 : 0;
    workspaces.insert(effect.workspace);
  }
  if (total == 0) return "";
  std::vector<std::string> asides;
  if (own > 0) {
    asides.push_back(fmt::format("{} by {}", own == total ? "all" : std::to_string(own),
                                 report.blast.subject_workspaces.size() > 1 ? "these plans" : "this plan"));
  }
  if (possible > 0)
    asides.push_back(possible == total ? "possible, not certain" : fmt::format("{} only possible", possible));
  return tally_of_kinds(report, report.blast.effects) + ", in " + counted(workspaces.size(), "workspace") +
         (asides.empty() ? "" : fmt::format(" ({})", fmt::join(asides, ", ")));
}

// `2 objects inside go too (1 with data)`, or nothing
std::string tally_of_contents(const std::vector<query::Content>& contents) {
  if (contents.empty()) return "";
  const bool is_sure = std::ranges::count(contents, Certainty::possible, &query::Content::certainty) == 0;
  const auto with_data = std::ranges::count(contents, true, &query::Content::stateful);
  return fmt::format("{} inside {} too{}", counted(contents.size(), "object"),
                     !is_sure               ? "may go"
                     : contents.size() == 1 ? "goes"
                                            : "go",
                     with_data > 0 ? fmt::format(" ({} with data)", with_data) : "");
}

// `1 plan fails, 2 plans may fail`, or nothing
std::string tally_of_failures(const std::vector<query::Failure>& failures) {
  std::map<std::string_view, Certainty> plans;
  for (const query::Failure& failure : failures)
    plans[failure.workspace] = std::max(plans[failure.workspace], failure.certainty);
  std::size_t sure = 0;
  for (const auto& [workspace, certainty] : plans) sure += certainty == Certainty::certain ? 1 : 0;
  std::string failing = sure == 0 ? "" : counted(sure, "plan") + (sure == 1 ? " fails" : " fail");
  if (sure == plans.size()) return failing;
  return failing + (sure == 0 ? "" : ", ") + counted(plans.size() - sure, "plan") + " may fail";
}

}  // namespace

std::string tally_of_kinds(const BlastReport& report, std::span<const Effect> effects) {
  std::map<EffectKind, std::size_t> counts;
  for (const Effect& effect : effects) counts[effect.kind] += report.counts(effect) ? 1 : 0;
  std::vector<std::string> tally;
  for (const auto& [effect, word] : {std::pair{EffectKind::destroy, "destroyed"},
                                     {EffectKind::replace, "replaced"},
                                     {EffectKind::create, "created"},
                                     {EffectKind::update, "updated"},
                                     {EffectKind::move, "moved"},
                                     {EffectKind::import, "imported"},
                                     {EffectKind::forget, "forgotten"},
                                     {EffectKind::read, "read"},
                                     {EffectKind::dangling, "dangling"}}) {
    if (counts[effect] > 0) tally.push_back(fmt::format("{} {}", counts[effect], word));
  }
  return fmt::to_string(fmt::join(tally, ", "));
}

std::string summary_of(const BlastReport& report) {
  const query::Blast& blast = report.blast;
  std::set<std::pair<std::string_view, std::string_view>> holders;
  for (const query::Holder& holder : blast.holders) holders.emplace(holder.workspace, holder.address);
  const bool counts_all = report.is_of_plans || report.is_of_edit;
  const auto losses = counts_all ? std::ranges::count(blast.effects, true, &Effect::stateful) : 0;
  const auto earlier = std::ranges::count(blast.effects, Doubt::pending_before, &Effect::doubt);
  std::vector<std::string> parts{
      tally_of_effects(report),
      earlier == 0 ? "" : fmt::format("{} pending before this edit", earlier),
      losses == 0 ? "" : fmt::format("{} {} data", losses, losses == 1 ? "loses" : "lose"),
      tally_of_contents(blast.contents),
      holders.empty() ? "" : fmt::format("{} {} a dead id", holders.size(), holders.size() == 1 ? "holds" : "hold"),
      tally_of_failures(blast.failures),
      blast.actions.empty() ? "" : counted(blast.actions.size(), "action") + " invoked"};
  parts.insert(parts.end(), report.more_tallies.begin(), report.more_tallies.end());
  std::erase(parts, "");
  const std::string gaps = counted(report.gaps.count, "gap");
  if (parts.empty() && report.gaps)
    return fmt::format("cannot tell what {}changes, as {} could hide it", report.is_of_edit ? "" : "else ", gaps);
  if (parts.empty() && report.is_of_edit) return "nothing changes";
  if (parts.empty()) return blast.gaps.empty() ? "nothing else changes" : "no other change was found";
  if (report.gaps) parts.push_back(gaps + " could hide more");
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string symbol_of(const Effect& effect) {
  if (effect.kind == EffectKind::dangling) return "!";
  if (effect.kind == EffectKind::gone) return "x";
  if (effect.kind == EffectKind::move) return "->";
  if (effect.kind == EffectKind::import) return "<-";
  return effect.kind == EffectKind::change ? "~"
                                           : symbol_of_action(Action(enum_name(effect.kind)), effect.creates_first);
}

std::string remarks_on(const Effect& effect) {
  const std::string moved = effect.previous_address.empty() ? "" : "moved from " + effect.previous_address;
  const std::string_view doubt = effect.via ? "" : words_for(effect.doubt);  // said once, at the first cause
  return moved + (moved.empty() || doubt.empty() ? "" : "; ") + std::string(doubt);
}

std::string reason_of(const Effect& effect) {
  const std::string cause =
      cause_of(effect) + (effect.through.empty() ? "" : " ← " + effect.through) + note_on_guess(effect.guess);
  const std::string remarks = remarks_on(effect);
  return cause + (cause.empty() || remarks.empty() ? "" : "; ") + remarks;
}

std::string wording_of(const PredictedChange& change) {
  std::string text = change.path;
  const std::string after = change.unknown && !change.doubt ? "(known after apply)" : change.new_value;
  if (!after.empty()) text += ": " + (change.old_value.empty() ? "" : change.old_value + " → ") + after;
  if (change.sensitivity_only) return text + " gains or loses its sensitive mark";
  if (after.empty() && !change.forces_replacement) return text + (change.doubt ? " may change" : " changes");
  if (!change.forces_replacement || change.path == "replace_triggered_by") return text;
  return text + (change.doubt == Doubt::provider_fact ? " may force replacement" : " forces replacement");
}

std::string wording_of(const Place& place) {
  return place.file.empty() || place.line == 0 ? place.file : fmt::format("{}:{}", place.file, place.line);
}

std::string warning_of(const query::Content& content) {
  return fmt::format("{}:{} {} inside {}:{}, and {} with it{}", content.workspace, content.address,
                     content.certainty == Certainty::certain ? "lies" : "may lie", content.container_workspace,
                     content.container, content.stateful ? "its data goes" : "goes", note_on_owner(content.owner));
}

std::string holding_of(const query::Holder& holder) {
  const std::string remarks = remarks_on(holder);
  return fmt::format("{}:{}  {}{}", holder.workspace, holder.address, holder.attribute,
                     remarks.empty() ? "" : " (" + remarks + ')');
}

std::string note_on_owner(const std::optional<std::string>& owner) { return owner ? " (owner: " + *owner + ')' : ""; }

std::string invocation_of(const query::InvokedAction& action) {
  return fmt::format("{}:{}, on {} of {}{}", action.workspace, action.address, action.event, action.triggered_by,
                     action.certainty == Certainty::certain ? "" : " (possible)");
}

std::string timing_of(const BlastReport& report, const std::string& workspace) {
  const query::Blast& blast = report.blast;
  const auto has = [&](const std::vector<std::string>& names) {
    return std::find(names.begin(), names.end(), workspace) != names.end();
  };
  if (has(blast.subject_workspaces)) return report.is_of_edit ? "edited" : "this apply";
  if (has(blast.apply_order)) return "its next plan";
  return has(blast.gone_workspaces) ? "already applied" : "no plan mends this";
}

}  // namespace tfreach::cli
