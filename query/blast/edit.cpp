// The plans that evaluation predicts for an edit, as the start of a blast.
#include "query/blast/edit.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "query/blast/planned_workspace.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"

namespace tfreach::query {
namespace {

EffectKind kind_of(const PredictedInstance& instance) {
  if (instance.action == Action::read) return EffectKind::read;
  if (instance.action == Action::forget) return EffectKind::forget;
  return effect_of_action(instance.action).value_or(instance.importing ? EffectKind::import : EffectKind::move);
}

// The change that decides the action comes first.
std::vector<PredictedChange> by_weight(std::vector<PredictedChange> changes) {
  std::ranges::stable_sort(changes, {}, [](const PredictedChange& change) {
    return std::pair(!change.forces_replacement, change.doubt.has_value());
  });
  return changes;
}

// `provider_fact` only doubts that the object is replaced. Any other doubt is whether the value changes at all.
bool may_keep_value(const PredictedChange& change) { return change.doubt && change.doubt != Doubt::provider_fact; }

bool surely_fails(const PredictedPlan& plan) {
  return std::ranges::any_of(plan.failures, [](const PredictedFailure& failure) { return !failure.doubt; });
}

// An expression that fails has no value, so evaluation takes all that reads it for a possible change.
bool lacks_values(const PredictedPlan& plan) {
  return std::ranges::any_of(plan.failures, [](const PredictedFailure& failure) {
    return !failure.doubt && failure.reason != FailureReason::prevent_destroy &&
           failure.reason != FailureReason::failed_condition;
  });
}

bool has_changes(const PredictedPlan& plan) { return !plan.instances.empty() || !plan.outputs.empty(); }

class PredictionReader {
 public:
  PredictionReader(Session& session, Start& start) : session_(session), start_(start) {}

  void add(const PredictedPlan& plan) {
    for (const Warning& gap : plan.gaps)
      start_.gaps.push_back({.workspace = plan.workspace, .warning = gap.code, .message = gap.message});
    for (const PredictedFailure& failure : plan.failures) add_failure(plan, failure);
    if (!has_changes(plan) && plan.same_searches.empty()) return;
    PlannedWorkspace workspace(session_, plan.workspace, start_);
    for (const Address& reader : plan.same_searches) start_.same_searches.insert(workspace.id_of(reader));
    if (!has_changes(plan)) return;
    for (const OpenCondition& condition : plan.conditions) {
      start_.conditions.push_back({plan.workspace, condition.address, condition.kind, std::nullopt, std::nullopt,
                                   condition.place.file, condition.place.line});
    }
    for (const std::string& producer : plan.producers) {
      if (changing_.contains(producer)) start_.reads.emplace_back(plan.workspace, producer);
    }
    changing_.insert(plan.workspace);
    add_changes(plan, workspace);
  }

 private:
  void add_failure(const PredictedPlan& plan, const PredictedFailure& failure) {
    start_.failures.push_back({.workspace = plan.workspace,
                               .address = failure.address,
                               .reason = failure.reason,
                               .certainty = certainty_given(failure.doubt),
                               .argument = failure.detail,
                               .via_workspace = failure.source.via_workspace,
                               .via = failure.source.via,
                               .place = failure.place,
                               .edit = failure.source.edit});
  }

  // A plan that fails is never applied, so nothing spreads from it. Nothing spreads from what was pending before the
  // edit, either.
  void add_changes(const PredictedPlan& plan, PlannedWorkspace& workspace) {
    const bool applies = !surely_fails(plan);
    const auto is_of_failure = [lacks = lacks_values(plan)](std::optional<Doubt> doubt) {
      return lacks && (doubt == Doubt::unkept_value || doubt == Doubt::possible_cause || doubt == Doubt::same_value);
    };
    for (const PredictedInstance& instance : plan.instances) {
      if (is_of_failure(instance.doubt)) continue;
      const bool is_new = instance.action == Action::create || instance.importing;
      const Effect& effect =
          add_effect(plan, instance, is_new ? 0 : workspace.id_of(instance.address, instance.previous_address));
      if (!applies || instance.is_pending || !effect_of_action(instance.action)) continue;
      start_.changes.push_back(change_of(effect, instance));
      if (effect.id == 0) continue;
      workspace.add_object(effect.id, effect.kind, effect.doubt);
      for (const PredictedChange& change : instance.changes) {
        // The object's own arrival has the replacement, with its doubt.
        if (!change.sensitivity_only)
          workspace.add_argument(effect.id, EffectKind::update, change,
                                 may_keep_value(change) ? change.doubt : std::nullopt);
      }
    }
    for (const PredictedOutput& output : plan.outputs) {
      if (is_of_failure(output.doubt)) continue;
      add_effect(plan, output, workspace.id_of({.kind = NodeKind::output, .name = output.name}));
      if (applies) workspace.add_output(output.name, output.path, output.action, output.doubt.has_value());
    }
    workspace.add_gaps_of_outputs();
  }

  const Effect& add_effect(const PredictedPlan& plan, const PredictedInstance& instance, std::int64_t id) {
    Effect effect{.id = id,
                  .workspace = plan.workspace,
                  .address = to_string(instance.address),
                  .kind = kind_of(instance),
                  .doubt = instance.doubt,
                  .is_subject = true,
                  .attribute = instance.source.attribute,
                  .evidence = std::string(enum_name(Evidence::evaluated)),
                  .type = instance.address.type,
                  .creates_first = instance.creates_first,
                  .edit = instance.source.edit,
                  .previous_address = instance.previous_address ? to_string(*instance.previous_address) : "",
                  .changes = by_weight(instance.changes)};
    if (instance.is_pending) effect.pending = instance.action;
    effect.stateful = effect.loses_object() && follows(Convention::stateful, effect.type);
    if (!effect.changes.empty()) {
      const PredictedChange& cause = effect.changes.front();
      effect.argument = cause.path;
      effect.flow = cause.path == "replace_triggered_by" ? FlowKind::trigger : FlowKind::value;
      effect.is_replaced_anyway = effect.kind == EffectKind::replace && !cause.forces_replacement;
    }
    const auto via = positions_.find({instance.source.via_workspace, instance.source.via});
    if (via != positions_.end()) effect.via = via->second;
    positions_[{effect.workspace, effect.address}] = start_.predicted.size();
    return start_.predicted.emplace_back(std::move(effect));
  }

  // One for each output, however many of its parts change.
  void add_effect(const PredictedPlan& plan, const PredictedOutput& output, std::int64_t id) {
    const std::string address = "output." + output.name;
    if (start_.predicted.empty() || start_.predicted.back().address != address ||
        start_.predicted.back().workspace != plan.workspace) {
      start_.predicted.push_back(
          {.id = id,
           .workspace = plan.workspace,
           .address = address,
           .kind = EffectKind::change,
           .doubt = output.doubt,
           .is_subject = true,
           .edit = output.source.edit,
           .of_output = output.path == with_name("outputs", output.name) ? output.action : Action::update});
    }
    if (!output.doubt) start_.predicted.back().doubt.reset();
  }

  static ObjectChange change_of(const Effect& effect, const PredictedInstance& instance) {
    ObjectChange change{effect.id, effect.workspace, effect.address, effect.type, instance.action, instance.doubt};
    const auto is_unknown = [&](const std::string& path) {
      return std::ranges::any_of(instance.unknown_paths,
                                 [&](const std::string& other) { return overlaps(path, other); });
    };
    for (const PredictedChange& changed : instance.changes) {
      if (!changed.sensitivity_only)
        change.paths.push_back({changed.path, changed.unknown || may_keep_value(changed) || is_unknown(changed.path)});
    }
    if (instance.action == Action::create) {
      for (const std::string& path : instance.unknown_paths) change.paths.push_back({path, true});
    }
    if (instance.action != Action::destroy) change.after = instance.planned;
    return change;
  }

  Session& session_;
  Start& start_;
  std::set<std::string> changing_;                                        // the workspaces with changes so far
  std::map<std::pair<std::string, std::string>, std::size_t> positions_;  // in `predicted`, by workspace and address
};

// Whether an effect of the spread may take the place of a prediction. The spread has already weighed it against the
// predictions that it started from, but not against the others, such as a change that was pending before.
bool may_overtake(const Effect& spread, const Effect& prediction) {
  if (prediction.kind == EffectKind::forget || prediction.kind == EffectKind::destroy) return false;
  return spread.loses_object() || !prediction.loses_object();
}

// Gives each effect of the spread the depth and the edited line that follow from its cause. In the order of their old
// depths, a cause comes before its effects.
void hang_below_predictions(std::vector<Effect>& effects) {
  std::vector<Effect*> spread;
  for (Effect& effect : effects) {
    if (!effect.is_subject) spread.push_back(&effect);
  }
  std::ranges::stable_sort(spread, {}, &Effect::depth);
  for (Effect* effect : spread) {
    if (!effect->via) continue;
    effect->depth = effects[*effect->via].depth + 1;
    effect->edit = effects[*effect->via].edit;
  }
}

}  // namespace

Start editing(Session& session, const BlastRequest& request) {
  Start start{.is_edit = true};
  std::map<std::string, std::int64_t> ids;
  for (const Row row : session.look_up("SELECT id, name FROM workspace")) ids[row["name"].text()] = row["id"].integer();
  for (const PredictedPlan& plan : request.predicted) {
    if (plan.is_edited) start.workspaces.push_back(plan.workspace);
    const auto id = ids.find(plan.workspace);
    if (id == ids.end()) continue;
    start.planned.emplace(id->second, plan.workspace);
    if (!has_changes(plan) && plan.failures.empty() && !plan.gaps.empty()) start.unproven.insert(id->second);
  }
  PredictionReader reader(session, start);
  for (const PredictedPlan& plan : request.predicted) reader.add(plan);
  return start;
}

void adopt_predictions(const std::vector<Effect>& predicted, std::vector<Effect>& effects) {
  std::unordered_map<std::int64_t, std::size_t> by_id;
  for (std::size_t at = 0; at < effects.size(); ++at) {
    if (effects[at].kind != EffectKind::dangling) by_id[effects[at].id] = at;
  }
  std::vector<std::optional<std::size_t>> standing;  // where each prediction is now; nothing if it was overtaken
  for (const Effect& prediction : predicted) {
    const auto found = by_id.extract(prediction.id);
    const std::size_t at = found ? found.mapped() : effects.size();
    const bool is_graver = found && !effects[at].is_subject && may_overtake(effects[at], prediction);
    standing.push_back(is_graver ? std::nullopt : std::optional(at));
    if (is_graver) {
      effects[at].address = prediction.address;
      effects[at].previous_address = prediction.previous_address;
      continue;
    }
    Effect& effect = found ? effects[at] = prediction : effects.emplace_back(prediction);
    if (effect.via) effect.via = standing[*effect.via];
    if (effect.via) effect.depth = effects[*effect.via].depth + 1;
  }
  hang_below_predictions(effects);
}

}  // namespace tfreach::query
