#include "cli/blast/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/changes.hpp"
#include "cli/find/report.hpp"
#include "cli/links/report.hpp"
#include "cli/terminal.hpp"
#include "schema/quoting.hpp"

namespace tfreach::cli {
namespace {

using query::Effect;
using query::EffectKind;

std::string cause_of(const Effect& effect) {
  const std::string& argument = effect.argument;
  if (effect.is_lost) return "it is created again";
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
  if (effect.kind != EffectKind::replace) return argument;
  if (effect.is_replaced_anyway) return argument + ", and it is to be replaced anyway";
  return argument + (effect.doubt == Doubt::provider_fact ? " may force replacement" : " forces replacement");
}

std::string loss_of(const query::Failure& failure) {
  std::vector<std::string> terms;
  for (const query::SearchedValues& searched : failure.searched) {
    std::vector<std::string> values;
    for (const std::string& value : searched.values) {
      if (!value.empty()) values.push_back(quote_hcl(value));
    }
    terms.push_back(values.empty() ? searched.attribute
                                   : fmt::format("{} = {}", searched.attribute, fmt::join(values, " or ")));
  }
  const std::string object = failure.via_workspace + ':' + failure.via;
  if (terms.empty()) return "the object that it looks up is gone: " + object;
  const char* fate = failure.until_repaired                    ? "is lost"
                     : failure.via_is_destroyed                ? "is destroyed"
                     : failure.certainty == Certainty::certain ? "will no longer match"
                                                               : "may no longer match";
  return fmt::format("it searches by {}, and {} {}", fmt::join(terms, ", "), object, fate);
}

// `3 replaced, 2 updated, in 3 workspaces (1 only possible)`, or nothing
std::string tally_of_effects(const BlastReport& report) {
  std::map<EffectKind, std::size_t> counts;
  std::set<std::string_view> workspaces;
  std::size_t possible = 0;
  std::size_t own = 0;
  std::size_t total = 0;
  for (const Effect& effect : report.blast.effects) {
    if (!report.counts(effect)) continue;
    ++total;
    ++counts[effect.kind];
    possible += effect.doubt ? 1 : 0;
    own += effect.is_subject ? 1 : 0;
    workspaces.insert(effect.workspace);
  }
  if (total == 0) return "";
  std::string tally;
  for (const auto& [effect, word] : {std::pair{EffectKind::destroy, "destroyed"},
                                     {EffectKind::replace, "replaced"},
                                     {EffectKind::create, "created"},
                                     {EffectKind::update, "updated"},
                                     {EffectKind::read, "read"},
                                     {EffectKind::dangling, "dangling"}}) {
    if (counts[effect] > 0) tally += fmt::format("{} {}, ", counts[effect], word);
  }
  std::vector<std::string> asides;
  if (own > 0) asides.push_back(own == total ? "all by this plan" : fmt::format("{} by this plan", own));
  if (possible > 0)
    asides.push_back(possible == total ? "possible, not certain" : fmt::format("{} only possible", possible));
  return tally + "in " + counted(workspaces.size(), "workspace") +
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
  const std::string failing = sure == 0 ? "" : counted(sure, "plan") + (sure == 1 ? " fails" : " fail");
  if (sure == plans.size()) return failing;
  return failing + (sure == 0 ? "" : ", ") + counted(plans.size() - sure, "plan") + " may fail";
}

}  // namespace

std::string summary_of(const BlastReport& report) {
  const query::Blast& blast = report.blast;
  std::set<std::pair<std::string_view, std::string_view>> holders;
  for (const query::Holder& holder : blast.holders) holders.emplace(holder.workspace, holder.address);
  const auto losses = report.is_of_plan ? std::ranges::count(blast.effects, true, &Effect::stateful) : 0;
  std::vector<std::string> parts{
      tally_of_effects(report),
      losses == 0 ? "" : fmt::format("{} {} data", losses, losses == 1 ? "loses" : "lose"),
      tally_of_contents(blast.contents),
      holders.empty() ? "" : fmt::format("{} {} a dead id", holders.size(), holders.size() == 1 ? "holds" : "hold"),
      tally_of_failures(blast.failures),
      blast.actions.empty() ? "" : counted(blast.actions.size(), "action") + " invoked"};
  std::erase(parts, "");
  const std::string gaps = counted(report.gaps.count, "gap");
  if (parts.empty() && report.gaps) return fmt::format("cannot tell what else changes, as {} could hide it", gaps);
  if (parts.empty()) return blast.gaps.empty() ? "nothing else changes" : "no other change was found";
  if (report.gaps) parts.push_back(gaps + " could hide more");
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string symbol_of(const Effect& effect) {
  if (effect.kind == EffectKind::dangling) return "!";
  if (effect.kind == EffectKind::gone) return "x";
  return effect.kind == EffectKind::change ? "~"
                                           : symbol_of_action(Action(enum_name(effect.kind)), effect.creates_first);
}

std::string reason_of(const Effect& effect) {
  return cause_of(effect) + (effect.through.empty() ? "" : " ← " + effect.through) + note_on_guess(effect.guess);
}

std::string reason_of(const query::Failure& failure) {
  if (failure.reason == FailureReason::prevent_destroy) return "prevent_destroy forbids destroying it";
  if (failure.reason == FailureReason::unknown_count) return "its count is unknown until apply";
  if (failure.reason == FailureReason::unknown_for_each) return "its for_each keys are unknown until apply";
  if (failure.reason == FailureReason::unknown_import)
    return "its import block reads a value that is unknown until apply";
  if (failure.reason == FailureReason::unknown_action_condition)
    return "the condition of its action_trigger is unknown until apply";
  if (failure.reason == FailureReason::missing_output)
    return failure.argument + " is gone from the state that it reads";
  return (failure.via.empty() ? "the object that it looks up is gone" : loss_of(failure)) +
         (failure.until_repaired ? ", until an apply creates it again" : "");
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

std::string timing_of(const query::Blast& blast, const std::string& workspace) {
  const auto has = [&](const std::vector<std::string>& names) {
    return std::find(names.begin(), names.end(), workspace) != names.end();
  };
  if (has(blast.subject_workspaces)) return "this apply";
  if (has(blast.apply_order)) return "its next plan";
  return has(blast.gone_workspaces) ? "already applied" : "no plan mends this";
}

}  // namespace tfreach::cli
