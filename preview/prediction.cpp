#include "preview/prediction.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "ingest/analysis/preview/disclosure.hpp"
#include "ingest/analysis/preview/masked_instances.hpp"
#include "ingest/analysis/preview/workspace_plan.hpp"
#include "preview/estate_links.hpp"
#include "preview/workspace_gaps.hpp"
#include "schema/parallel.hpp"
#include "store/facts.hpp"

namespace tfreach::preview {
namespace {

using ingest::Tree;
using ingest::Value;

// A workspace is evaluated when another first needs its outputs, which may need those of a third. Most come in order,
// so this only limits chains of links that the store does not have.
constexpr int kMaxNestedWorkspaces = 16;

class EstatePrediction {
 public:
  EstatePrediction(query::Session& session, const Request& request)
      : session_(session),
        trees_(session, request),
        links_(stored_links(session), trees_),
        facts_(store::provider_facts(session.database())),
        reached_(links_.reached_in_order()),
        limits_(request.limits) {
    limits_.evaluation_steps += limits_.steps_per_stored_workspace * trees_.stored_count();
    for (const std::string& name : reached_) workspaces_.try_emplace(name, *this, name).first->second.is_reached = true;
  }

  Prediction run() && {
    prediction_.gaps = trees_.gaps();
    prediction_.notes = trees_.files().notes();
    read_edited();
    for (const std::string& name : reached_) evaluate_if_touched(name);
    for (const auto& [revision, count] : same_as_base_) {
      prediction_.notes.push_back(
          fmt::format("The store is of revision {}, not of the base. That is no gap for {} workspace{}, whose source "
                      "is the same in both.",
                      revision.substr(0, kShortCommit), count, count == 1 ? "" : "s"));
    }
    return std::move(prediction_);
  }

 private:
  // The evaluation of one workspace, which also answers that workspace's questions about the others.
  struct Evaluation final : ingest::Neighbours {
    Evaluation(EstatePrediction& whole, std::string workspace) : estate(whole), name(std::move(workspace)) {}

    std::string producer_of(const Address* reader, const ingest::Backend& backend) override {
      const auto links = reader != nullptr ? estate.links_.of_reader(name, *reader) : std::span<const StoredLink>();
      return !links.empty() ? links.front().producer : estate.links_.with_backend(backend, root);
    }

    std::string producer_of(const ingest::Dependency& dependency) override {
      return !dependency.workspace.empty() ? estate.links_.with_name(dependency.workspace)
                                           : estate.links_.with_root(dependency.root);
    }

    bool is_guessed(const Address& reader) override {
      return std::ranges::any_of(estate.links_.of_reader(name, reader), &StoredLink::is_guessed);
    }

    // The answer for a producer must not depend on when it is asked for, or the two trees would seem to differ.
    std::optional<Value> outputs_of(const std::string& producer, Tree tree) override {
      const auto [known, is_new] = producers.try_emplace(producer);
      if (is_new && is_reached) known->second = estate.evaluated(producer);
      return known->second != nullptr ? known->second->outputs(tree) : std::nullopt;
    }

    std::vector<std::pair<std::string, Value>> found_anew(const Address& reader) override {
      std::vector<std::pair<std::string, Value>> values;
      for (const StoredLink& link : estate.links_.of_reader(name, reader)) {
        const auto producer = estate.workspaces_.find(link.producer);
        const std::optional<Address> object = parse_address(link.object);
        if (link.argument.empty() || !object || producer == estate.workspaces_.end() || !producer->second.has_changes)
          continue;
        if (auto value = producer->second.plan->new_attribute(*object, link.attribute))
          values.emplace_back(link.argument, std::move(*value));
      }
      return values;
    }

    EstatePrediction& estate;
    std::string name;
    std::string root;
    bool is_reached = false;  // otherwise it is evaluated only for its outputs, and its own producers are not
    bool is_started = false;
    bool is_done = false;
    bool has_changes = false;
    bool has_changed_outputs = false;
    std::optional<Sources> sources;
    ingest::StoredWorkspace stored;
    std::unique_ptr<ingest::WorkspacePlan> plan;
    std::map<std::string, const ingest::WorkspacePlan*> producers;
  };

  // Parsing takes most of the time, and needs nothing of the other workspaces.
  void read_edited() {
    std::vector<Evaluation*> edited;
    for (auto& [name, workspace] : workspaces_) {
      const DefinedTwice& defined = trees_.workspaces().at(name);
      if (defined.is_edited || defined.may_read_edit) edited.push_back(&workspace);
    }
    run_in_parallel(edited.size(), available_processors(),
                    [&](std::size_t at) { edited[at]->sources.emplace(trees_.read(edited[at]->name)); });
  }

  bool reads_a_change(const Evaluation& workspace) const {
    const auto has_changed = [&](const std::string& producer) {
      const auto found = workspaces_.find(producer);
      return found != workspaces_.end() && found->second.has_changes;
    };
    return std::ranges::any_of(links_.producers_of(workspace.name), has_changed) ||
           std::ranges::any_of(workspace.producers, [&](const auto& producer) { return has_changed(producer.first); });
  }

  bool reads_changed_outputs(const Evaluation& workspace) const {
    return std::ranges::any_of(producers_of(workspace), [&](const std::string& producer) {
      const auto found = workspaces_.find(producer);
      return found != workspaces_.end() && found->second.has_changed_outputs;
    });
  }

  void evaluate_if_touched(const std::string& name) {
    const auto workspace = workspaces_.find(name);
    if (workspace == workspaces_.end() || !workspace->second.is_reached) return;
    const DefinedTwice& defined = trees_.workspaces().at(name);
    if (defined.is_edited || defined.may_read_edit || reads_a_change(workspace->second)) evaluated(name);
  }

  // Null for a workspace that is not in the trees, cannot be read, or is being evaluated further up.
  const ingest::WorkspacePlan* evaluated(const std::string& name) {
    if (!trees_.workspaces().contains(name)) return nullptr;
    Evaluation& workspace = workspaces_.try_emplace(name, *this, name).first->second;
    if (!workspace.is_started && nested_ < kMaxNestedWorkspaces) {
      workspace.is_started = true;
      ++nested_;
      evaluate(workspace);
      --nested_;
      workspace.is_done = true;
    }
    return workspace.is_done ? workspace.plan.get() : nullptr;
  }

  void evaluate(Evaluation& workspace) {
    const DefinedTwice& defined = trees_.workspaces().at(workspace.name);
    workspace.root = defined.last().root;
    if (steps_ > limits_.evaluation_steps || instances_ > limits_.instances) return pass_over(workspace, defined);
    // Its producers have usually been evaluated by now. They have not if this workspace is evaluated out of turn, for a
    // reader that the store has no link for.
    for (const std::string& producer : links_.producers_of(workspace.name)) {
      if (workspace.is_reached) evaluate_if_touched(producer);
    }
    if (!workspace.sources) workspace.sources.emplace(trees_.read(workspace.name));
    const Sources& sources = *workspace.sources;
    if (can_be_compared(defined, sources)) evaluate_base(workspace, sources);
    // Only the evaluation of the base shows which data files the workspace reads. If that stopped at a limit, any of
    // them may be edited.
    const std::size_t large = trees_.count_edited(defined, sources, too_large_for(workspace, sources));
    const bool is_edited = defined.is_edited || sources.data_differs() || large > 0;
    const bool is_open = defined.may_read_edit && workspace.plan && !workspace.plan->outputs(Tree::base);
    if (!workspace.is_reached || !(is_edited || is_open || reads_a_change(workspace))) return;
    PredictedPlan plan = workspace.plan ? predict_edited(*workspace.plan) : PredictedPlan();
    plan.workspace = workspace.name;
    plan.root = workspace.root;
    plan.is_edited = is_edited;
    explain_missing_outputs(plan, workspace);
    add_gaps(plan, workspace, sources);
    add_gap_of_large_files(plan, large);
    add_readings(plan, workspace);
    disclosure_.apply(plan, workspace.plan.get(), upstream_of(workspace));
    workspace.has_changes = workspace.plan && (!plan.instances.empty() || !plan.outputs.empty());
    workspace.has_changed_outputs = !plan.outputs.empty();
    prediction_.plans.push_back(std::move(plan));
  }

  // The data files and directories that the evaluation of the base asked for and could not read whole.
  static std::set<std::string> too_large_for(const Evaluation& workspace, const Sources& sources) {
    std::set<std::string> paths = workspace.plan ? workspace.plan->large_directories() : std::set<std::string>();
    if (sources.base_data) paths.merge(sources.base_data->too_large());
    return paths;
  }

  std::set<std::string> producers_of(const Evaluation& workspace) const {
    std::set<std::string> producers = links_.producers_of(workspace.name);
    for (const auto& [producer, evaluation] : workspace.producers) producers.insert(producer);
    return producers;
  }

  void add_readings(PredictedPlan& plan, const Evaluation& workspace) const {
    const std::set<std::string> producers = producers_of(workspace);
    plan.producers.assign(producers.begin(), producers.end());
    if (!workspace.plan) return;
    for (const ingest::PlannedObject& object : workspace.plan->objects(Tree::edited)) {
      if (object.address.kind == NodeKind::data && object.before != nullptr && !is_state_reader(object.address))
        plan.same_searches.push_back(object.before->address);
    }
  }

  // The evaluated workspaces from which a value can have come, directly or not.
  std::vector<const ingest::WorkspacePlan*> upstream_of(const Evaluation& workspace) const {
    std::vector<const Evaluation*> queue{&workspace};
    std::set<std::string> seen{workspace.name};
    std::vector<const ingest::WorkspacePlan*> upstream;
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const std::string& producer : producers_of(*queue[next])) {
        const auto found = workspaces_.find(producer);
        if (found == workspaces_.end() || !found->second.is_done || !found->second.plan ||
            !seen.insert(producer).second)
          continue;
        queue.push_back(&found->second);
        upstream.push_back(found->second.plan.get());
      }
    }
    return upstream;
  }

  // An output that is gone leaves no trace in the value that lacks it, so it is known by its name. Where it is read by
  // way of a local, as in `local.network.vpc_id`, the evaluation has only seen an attribute that is missing.
  void explain_missing_outputs(PredictedPlan& plan, const Evaluation& workspace) const {
    for (PredictedFailure& failure : plan.failures) {
      if (failure.reason != FailureReason::missing_output && failure.reason != FailureReason::bad_index) continue;
      for (const PredictedPlan& earlier : prediction_.plans) {
        if (!workspace.producers.contains(earlier.workspace)) continue;
        const auto gone =
            std::ranges::find(earlier.outputs, with_name("outputs", failure.detail), &PredictedOutput::path);
        if (gone == earlier.outputs.end() || gone->action != Action::destroy) continue;
        failure.reason = FailureReason::missing_output;
        failure.source = {gone->source.edit, earlier.workspace, earlier.workspace, "output." + gone->name};
      }
    }
  }

  void evaluate_base(Evaluation& workspace, const Sources& sources) {
    workspace.stored = stored_workspace(session_, workspace.name).value_or(ingest::StoredWorkspace());
    workspace.plan = std::make_unique<ingest::WorkspacePlan>(ingest::PlanInputs{
        workspace.name, sources.base ? &sources.base->workspace : nullptr, sources.edited.value().workspace,
        workspace.stored, facts_, workspace, symbols_, influences_});
    limits_.evaluation_steps += limits_.steps_per_stored_instance * workspace.stored.instances.size();
    limits_.instances += 2 * workspace.stored.instances.size();
    count_work(*workspace.plan, Tree::base);
  }

  PredictedPlan predict_edited(ingest::WorkspacePlan& evaluation) {
    PredictedPlan plan = evaluation.predict();
    ingest::settle_masked_instances(plan, evaluation);
    count_work(evaluation, Tree::edited);
    return plan;
  }

  void count_work(const ingest::WorkspacePlan& evaluation, Tree tree) {
    steps_ += evaluation.steps_taken(tree);
    instances_ += evaluation.objects(tree).size();
  }

  void pass_over(const Evaluation& workspace, const DefinedTwice& defined) {
    if (!workspace.is_reached) return;
    prediction_.plans.push_back({.workspace = workspace.name,
                                 .root = workspace.root,
                                 .is_edited = defined.is_edited,
                                 .gaps = {{"evaluation-limit",
                                           "the workspaces before it used up the work that one preview may take, so it "
                                           "is not predicted. Plan it"}}});
  }

  void add_gaps(PredictedPlan& plan, const Evaluation& workspace, const Sources& sources) {
    const DefinedTwice& defined = trees_.workspaces().at(workspace.name);
    add_gaps_of_trees(plan, defined, sources, workspace.stored);
    if (reads_changed_outputs(workspace)) add_gaps_of_written_outputs(plan, sources);
    add_gaps_of_store(plan, defined, sources, workspace.stored);
    const std::string& base = trees_.files().base_revision();
    const std::string stored = defined.stored != nullptr ? defined.stored->revision : "";
    if (stored.empty() || base.empty() || stored == base || (plan.instances.empty() && plan.outputs.empty())) return;
    if (trees_.was_as_in_base(defined, sources, stored)) {
      ++same_as_base_[stored];
      return;
    }
    plan.gaps.push_back(
        {"other-revision",
         fmt::format("the store is of revision {} and the base is {}, so its plan may also show what lies between the "
                     "two. Ingest the base, or bring the edit up to date with the branch that was ingested",
                     stored.substr(0, kShortCommit), base.substr(0, kShortCommit))});
  }

  query::Session& session_;
  Trees trees_;
  EstateLinks links_;
  ProviderFacts facts_;
  std::vector<std::string> reached_;
  Limits limits_;  // with the allowances so far
  std::size_t steps_ = 0;
  std::size_t instances_ = 0;
  std::map<std::string, int> same_as_base_;  // workspaces, by the other revision at which they were ingested
  ingest::Symbols symbols_;
  ingest::Influences influences_;
  std::map<std::string, Evaluation> workspaces_;
  ingest::Disclosure disclosure_;
  int nested_ = 0;
  Prediction prediction_;
};

}  // namespace

Prediction predict(query::Session& session, const Request& request) { return EstatePrediction(session, request).run(); }

}  // namespace tfreach::preview
