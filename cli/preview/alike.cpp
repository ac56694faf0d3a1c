// Finds the workspaces that change alike. An edit of a module that 300 workspaces call is then read once.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/moves/report.hpp"
#include "cli/preview/report.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

using query::Effect;

// All that the answer says of one workspace.
struct WorkspacePart {
  std::size_t first = 0;  // its effects
  std::size_t last = 0;
  std::vector<query::Failure> failures;
  query::Moves moves;
  std::vector<query::Content> contents;  // of its containers
  std::optional<std::string> owner;
};

template <typename Value>
void keep_if_same(Value& shown, const Value& other) {
  if (shown != other) shown = Value();
}

class Grouping {
 public:
  Grouping(const BlastReport& whole, const query::Moves& moves, const std::vector<preview::WorkspaceToPlan>& workspaces)
      : whole_(whole), effects_(whole.blast.effects), positions_(effects_.size()) {
    for (const preview::WorkspaceToPlan& workspace : workspaces) part_of(workspace.workspace).owner = workspace.owner;
    for (std::size_t at = 0; at < effects_.size(); ++at) {
      WorkspacePart& part = part_of(effects_[at].workspace);
      if (part.first == part.last) part.first = at;
      if (!part.owner) part.owner = effects_[at].owner;
      part.last = at + 1;
    }
    for (const query::Failure& failure : whole.blast.failures) part_of(failure.workspace).failures.push_back(failure);
    for (const query::Content& content : whole.blast.contents)
      part_of(content.container_workspace).contents.push_back(content);
    for (auto& [name, audit] : by_workspace(moves)) part_of(name).moves = std::move(audit);
  }

  PreviewReport run() && {
    report_.once = {.question = whole_.question, .is_of_edit = true, .gaps = whole_.gaps, .notes = whole_.notes};
    std::map<std::string, std::size_t> by_signature;
    for (const std::string& name : order_) {
      const auto [known, is_new] = by_signature.try_emplace(signature_of(name), report_.groups.size());
      if (is_new) start_group(parts_.at(name));
      report_.groups[known->second].names.push_back(name);
      const WorkspacePart& part = parts_.at(name);
      for (std::size_t at = part.first; at < part.last; ++at)
        positions_[at] = report_.groups[known->second].first + (at - part.first);
    }
    for (AlikeWorkspaces& group : report_.groups) finish_group(group);
    query::Blast& once = report_.once.blast;
    once.contents = whole_.blast.contents;
    once.actions = whole_.blast.actions;
    return std::move(report_);
  }

 private:
  WorkspacePart& part_of(const std::string& name) {
    const auto [part, is_new] = parts_.try_emplace(name);
    if (is_new) order_.push_back(name);
    return part->second;
  }

  // A text that is equal for workspaces that change alike. It leaves out values and ids, which differ between
  // environments.
  std::string signature_of(const std::string& name) const {
    const WorkspacePart& part = parts_.at(name);
    std::string text = timing_of(whole_, name);
    const auto add = [&](const auto&... fields) { ((text += fmt::format("{}{}", '\0', fields)), ...); };
    for (const Effect& effect : std::span(effects_).subspan(part.first, part.last - part.first)) {
      const bool is_inner = effect.via && effects_[*effect.via].workspace == name;
      add(effect.address, symbol_of(effect), enum_name(effect.certainty()), reason_of(effect), wording_of(effect.edit),
          is_inner ? effects_[*effect.via].address : "", effect.changes.size());
      for (const PredictedChange& change : effect.changes)
        add(change.path, change.forces_replacement, change.unknown, change.doubt.has_value(),
            wording_of(change.source.edit));
    }
    for (const query::Failure& failure : part.failures)
      add(failure.address, enum_name(failure.certainty), reason_of(failure), note_on_places(failure));
    for (const query::MoveChain& chain : part.moves.chains)
      add(chain.from(), chain.to(), enum_name(chain.verdict), chain.belongs_at.value_or(""), chain.note.value_or(""));
    for (const query::Content& content : part.contents) add(content.container, content.address);
    return text;
  }

  void start_group(const WorkspacePart& part) {
    std::vector<Effect>& once = report_.once.blast.effects;
    AlikeWorkspaces& group = report_.groups.emplace_back();
    group.first = once.size();
    for (std::size_t at = part.first; at < part.last; ++at) once.push_back(effects_[at]);
    group.last = once.size();
    group.failures = part.failures;
    group.moves = part.moves;
    const auto add_loss = [&](const std::string& address, Certainty certainty) {
      group.losses.push_back(address);
      group.is_loss_sure = group.is_loss_sure || certainty == Certainty::certain;
    };
    for (const Effect& effect : report_.effects_of(group)) {
      if (effect.stateful) add_loss(effect.address, effect.certainty());
    }
    for (const query::Content& content : part.contents) {
      if (content.stateful) add_loss("what lies in " + content.container, content.certainty);
    }
    group.losses.erase(std::unique(group.losses.begin(), group.losses.end()), group.losses.end());
  }

  std::optional<std::size_t> via_of(const Effect& effect) const {
    return effect.via ? std::optional(positions_[*effect.via]) : std::nullopt;
  }

  void finish_group(AlikeWorkspaces& group) {
    query::Blast& once = report_.once.blast;
    group.label = some_of(group.names);
    for (Effect& effect : std::span(once.effects).subspan(group.first, group.last - group.first)) {
      effect.workspace = group.label;
      effect.via = via_of(effect);
    }
    for (const std::string& name : group.names) keep_what_is_shared(group, parts_.at(name));
    for (query::Failure& failure : group.failures) failure.workspace = group.label;
    for (query::MoveChain& chain : group.moves.chains) chain.workspace = group.label;
    once.failures.insert(once.failures.end(), group.failures.begin(), group.failures.end());
    const std::string& first = group.names.front();
    if (std::ranges::count(whole_.blast.subject_workspaces, first) > 0) once.subject_workspaces.push_back(group.label);
    if (std::ranges::count(whole_.blast.apply_order, first) > 0) once.apply_order.push_back(group.label);
    for (const query::RecheckedCondition& condition : whole_.blast.conditions) {
      if (condition.workspace == first) once.conditions.emplace_back(condition).workspace = group.label;
    }
  }

  void keep_what_is_shared(AlikeWorkspaces& group, const WorkspacePart& part) {
    if (part.owner && std::ranges::count(group.owners, *part.owner) == 0) group.owners.push_back(*part.owner);
    for (std::size_t at = part.first; at < part.last; ++at) {
      const Effect& own = effects_[at];
      Effect& shown = report_.once.blast.effects[positions_[at]];
      keep_if_same(shown.via, via_of(own));
      keep_if_same(shown.cloud_id, own.cloud_id);
      keep_if_same(shown.owner, own.owner);
      for (std::size_t index = 0; index < own.changes.size(); ++index) {
        keep_if_same(shown.changes[index].old_value, own.changes[index].old_value);
        keep_if_same(shown.changes[index].new_value, own.changes[index].new_value);
      }
    }
    for (std::size_t at = 0; at < part.failures.size(); ++at)
      keep_if_same(group.failures[at].owner, part.failures[at].owner);
    for (std::size_t at = 0; at < part.moves.chains.size(); ++at)
      keep_if_same(group.moves.chains[at].cloud_id, part.moves.chains[at].cloud_id);
  }

  const BlastReport& whole_;
  const std::vector<Effect>& effects_;
  std::vector<std::size_t> positions_;  // of each effect, or of its like, in `once`
  std::map<std::string, WorkspacePart> parts_;
  std::vector<std::string> order_;
  PreviewReport report_;
};

}  // namespace

PreviewReport preview_report(const BlastReport& whole, const query::Moves& moves,
                             const std::vector<preview::WorkspaceToPlan>& workspaces) {
  PreviewReport report = Grouping(whole, moves, workspaces).run();
  report.headline = summary_of(whole);
  for (const preview::WorkspaceToPlan& workspace : workspaces) report.to_plan.push_back(workspace.workspace);
  report.has_fix = !moves.fix.empty();
  return report;
}

}  // namespace tfreach::cli
