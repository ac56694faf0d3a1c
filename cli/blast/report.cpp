#include "cli/blast/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/changes.hpp"
#include "cli/links/report.hpp"
#include "cli/terminal.hpp"
#include "schema/quoting.hpp"

namespace tfreach::cli {
namespace {

using query::Effect;
using query::EffectKind;

std::string cause_of(const Effect& effect) {
  const std::string& argument = effect.argument;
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
  const char* fate = failure.via_is_destroyed                  ? "is destroyed"
                     : failure.certainty == Certainty::certain ? "will no longer match"
                                                               : "may no longer match";
  return fmt::format("it searches by {}, and {} {}", fmt::join(terms, ", "), object, fate);
}

}  // namespace

std::string summary_of(const BlastReport& report) {
  const query::Blast& blast = report.blast;
  std::map<EffectKind, std::size_t> counts;
  std::set<std::string_view> workspaces;
  std::size_t possible = 0;
  std::size_t total = 0;
  for (const Effect& effect : blast.effects) {
    if (effect.is_subject) continue;
    ++total;
    ++counts[effect.kind];
    possible += effect.doubt ? 1 : 0;
    workspaces.insert(effect.workspace);
  }
  const std::string gaps = counted(report.gaps.count, "gap");
  if (total == 0 && report.gaps) return fmt::format("cannot tell what else changes, as {} could hide it", gaps);
  if (total == 0)
    return blast.gaps.empty() && blast.failures.empty() && blast.actions.empty() ? "nothing else changes"
                                                                                 : "no other change was found";
  std::string summary;
  for (const auto& [effect, word] : {std::pair{EffectKind::destroy, "destroyed"},
                                     {EffectKind::replace, "replaced"},
                                     {EffectKind::update, "updated"},
                                     {EffectKind::read, "read"},
                                     {EffectKind::dangling, "dangling"}}) {
    if (counts[effect] > 0) summary += fmt::format("{} {}, ", counts[effect], word);
  }
  summary += "in " + counted(workspaces.size(), "workspace");
  if (possible > 0)
    summary += possible == total ? " (possible, not certain)" : fmt::format(" ({} only possible)", possible);
  return report.gaps ? fmt::format("{}; {} could hide more", summary, gaps) : summary;
}

std::string symbol_of(const Effect& effect) {
  if (effect.kind == EffectKind::dangling) return "!";
  return effect.kind == EffectKind::change ? "~"
                                           : symbol_of_action(Action(enum_name(effect.kind)), effect.creates_first);
}

std::string reason_of(const Effect& effect) {
  return cause_of(effect) + (effect.through.empty() ? "" : " ← " + effect.through) + note_on_guess(effect.guess);
}

std::string reason_of(const query::Failure& failure) {
  if (failure.reason == query::FailureReason::prevent_destroy) return "prevent_destroy forbids destroying it";
  if (failure.reason == query::FailureReason::unknown_count) return "its count is unknown until apply";
  if (failure.reason == query::FailureReason::unknown_for_each) return "its for_each keys are unknown until apply";
  if (failure.reason == query::FailureReason::unknown_import)
    return "its import block reads a value that is unknown until apply";
  if (failure.reason == query::FailureReason::unknown_action_condition)
    return "the condition of its action_trigger is unknown until apply";
  if (failure.reason == query::FailureReason::missing_output)
    return failure.argument + " is gone from the state that it reads";
  return failure.via.empty() ? "the object that it looks up is gone" : loss_of(failure);
}

std::string invocation_of(const query::InvokedAction& action) {
  return fmt::format("{}:{}, on {} of {}{}", action.workspace, action.address, action.event, action.triggered_by,
                     action.certainty == Certainty::certain ? "" : " (possible)");
}

std::string timing_of(const query::Blast& blast, const std::string& workspace) {
  const auto has = [&](const std::vector<std::string>& names) {
    return std::find(names.begin(), names.end(), workspace) != names.end();
  };
  return has(blast.subject_workspaces) ? "this apply" : has(blast.apply_order) ? "its next plan" : "no plan mends this";
}

}  // namespace tfreach::cli
