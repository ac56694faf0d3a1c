#include "preview/answer.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "preview/audited_moves.hpp"
#include "preview/prediction.hpp"

namespace tfreach::preview {
namespace {

using query::Gap;

// Evaluation gives each file relative to a workspace's root. This makes it relative to the checkout.
class PlaceRebaser {
 public:
  explicit PlaceRebaser(const std::vector<PredictedPlan>& plans) {
    for (const PredictedPlan& plan : plans) roots_[plan.workspace] = plan.root;
  }

  void rebase(PredictedPlan& plan) {
    for (PredictedInstance& instance : plan.instances) {
      rebase(instance.source, plan);
      for (PredictedChange& change : instance.changes) rebase(change.source, plan);
    }
    for (PredictedOutput& output : plan.outputs) rebase(output.source, plan);
    for (PredictedFailure& failure : plan.failures) {
      rebase(failure.place, plan.root);
      rebase(failure.source, plan);
    }
    for (OpenCondition& condition : plan.conditions) rebase(condition.place, plan.root);
    for (Move& move : plan.moves) rebase(move.place, plan.root);
    for (MoveFix& fix : plan.move_fixes) rebase(fix.place, plan.root);
    for (Warning& gap : plan.gaps) rebase_places_in(gap.message, plan.root);
  }

 private:
  void rebase(ChangeSource& source, const PredictedPlan& plan) {
    const auto root = roots_.find(source.edit_workspace);
    rebase(source.edit, root != roots_.end() ? root->second : plan.root);
  }

  // Each `main.tf:12` in a message.
  void rebase_places_in(std::string& message, const std::string& root) {
    static const RE2 kPlace(R"((?s)(|.*?[ (])([^\s:(]+\.(?:tf|tofu|hcl|json|tfvars)):(\d+))");
    re2::StringPiece rest(message);
    std::string rebased;
    std::string before;
    for (Place place; RE2::Consume(&rest, kPlace, &before, &place.file, &place.line);) {
      rebase(place, root);
      rebased += fmt::format("{}{}:{}", before, place.file, place.line);
    }
    message = rebased.append(rest.data(), rest.size());
  }

  void rebase(Place& place, const std::string& root) {
    if (place.file.empty()) return;
    const auto [known, is_new] = paths_.try_emplace({root, place.file});
    if (is_new) known->second = (std::filesystem::path(root) / place.file).lexically_normal().generic_string();
    place.file = known->second;
  }

  std::map<std::string, std::string> roots_;
  std::map<std::pair<std::string, std::string>, std::string> paths_;
};

// Whether a real plan would close the gap. A plan shows neither who holds an identifier nor what lies in a container,
// and a root module that is gone has no plan.
bool is_closed_by_plan(const Gap& gap) {
  return !gap.is_remark() && gap.code != Gap::Code::unsearched && gap.code != Gap::Code::unknown_contents &&
         gap.warning != "workspace-removed";
}

std::map<std::string, PlanReason> reasons_to_plan(const query::Blast& blast, const std::vector<PredictedPlan>& plans) {
  std::map<std::string, PlanReason> reasons;
  const auto add = [&](const std::string& workspace, PlanReason reason) {
    PlanReason& known = reasons.try_emplace(workspace, reason).first->second;
    known = std::min(known, reason);
  };
  for (const query::Failure& failure : blast.failures) add(failure.workspace, PlanReason::failure);
  for (const query::Effect& effect : blast.effects) {
    if (effect.kind != query::EffectKind::dangling)
      add(effect.workspace, effect.kind == query::EffectKind::change ? PlanReason::outputs : PlanReason::changes);
  }
  bool any_may_change = false;
  for (const Gap& gap : blast.gaps) {
    if (!is_closed_by_plan(gap)) continue;
    if (!gap.workspace.empty()) add(gap.workspace, PlanReason::gap);
    any_may_change = any_may_change || gap.workspace.empty();
  }
  for (const PredictedPlan& plan : plans) {
    if (any_may_change && plan.is_edited) add(plan.workspace, PlanReason::gap);
  }
  return reasons;
}

// The blast gives the order of the workspaces that change. Each other workspace to plan goes before the first one that
// reads it, or else last.
std::vector<std::string> in_apply_order(const std::map<std::string, PlanReason>& reasons, const query::Blast& blast,
                                        const std::vector<PredictedPlan>& plans) {
  std::vector<std::string> order = blast.apply_order;
  std::set<std::string> listed(order.begin(), order.end());
  std::map<std::string, std::set<std::string>> readers;
  for (const PredictedPlan& plan : plans) {
    for (const std::string& producer : plan.producers) readers[producer].insert(plan.workspace);
  }
  const auto add = [&](const std::string& name) {
    if (!reasons.contains(name) || !listed.insert(name).second) return;
    const std::set<std::string>& own = readers[name];
    order.insert(std::ranges::find_if(order, [&](const std::string& other) { return own.contains(other); }), name);
  };
  for (const PredictedPlan& plan : plans) add(plan.workspace);
  for (const auto& [name, reason] : reasons) add(name);
  return order;
}

std::vector<WorkspaceToPlan> workspaces_to_plan(query::Session& session, const query::Blast& blast,
                                                const std::vector<PredictedPlan>& plans) {
  std::map<std::string, WorkspaceToPlan> known;
  const auto* sql = "SELECT name, root, owner FROM workspace CROSS JOIN _root AS own ON own.id = workspace.id << 32";
  for (const query::Row row : session.look_up(sql)) {
    WorkspaceToPlan& workspace = known[row["name"].text()];
    query::read_cell(row["root"], workspace.root);
    query::read_cell(row["owner"], workspace.owner);
  }
  for (const PredictedPlan& plan : plans) {
    WorkspaceToPlan& workspace = known[plan.workspace];
    workspace.root = plan.root.empty() ? "." : plan.root;
    workspace.edited = plan.is_edited;
    workspace.evaluated = true;
  }
  const std::map<std::string, PlanReason> reasons = reasons_to_plan(blast, plans);
  std::vector<WorkspaceToPlan> workspaces;
  for (const std::string& name : in_apply_order(reasons, blast, plans)) {
    WorkspaceToPlan& workspace = workspaces.emplace_back(known[name]);
    workspace.workspace = name;
    workspace.reason = reasons.at(name);
  }
  return workspaces;
}

}  // namespace

Preview answer(query::Session& session, const Request& request) {
  Prediction prediction = predict(session, request);
  PlaceRebaser places(prediction.plans);
  for (PredictedPlan& plan : prediction.plans) places.rebase(plan);
  Preview preview{
      query::blast_radius(session, {.kind = query::BlastRequest::Kind::edit, .predicted = prediction.plans}),
      audited_moves(session, prediction.plans)};
  preview.blast.gaps.insert(preview.blast.gaps.begin(), prediction.gaps.begin(), prediction.gaps.end());
  for (const PredictedPlan& plan : prediction.plans) preview.blast.workspaces.push_back(plan.workspace);
  preview.workspaces = workspaces_to_plan(session, preview.blast, prediction.plans);
  preview.notes = std::move(prediction.notes);
  return preview;
}

}  // namespace tfreach::preview
