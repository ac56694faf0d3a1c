#include "preview/prediction.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "ingest/analysis/preview/workspace_plan.hpp"
#include "preview/estate_links.hpp"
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
        reached_(links_.reached_in_order()) {
    for (const std::string& name : reached_) workspaces_.try_emplace(name, *this, name).first->second.is_reached = true;
  }

  Prediction run() && {
    prediction_.gaps = trees_.gaps();
    read_edited();
    for (const std::string& name : reached_) {
      const auto has_changed = [&](const std::string& producer) {
        const auto found = workspaces_.find(producer);
        return found != workspaces_.end() && found->second.has_changes;
      };
      if (trees_.workspaces().at(name).is_edited || std::ranges::any_of(links_.producers_of(name), has_changed))
        evaluated(name);
    }
    return std::move(prediction_);
  }

 private:
  // One workspace, and the others as it reads them.
  struct Evaluation final : ingest::Neighbours {
    Evaluation(EstatePrediction& whole, std::string workspace) : estate(whole), name(std::move(workspace)) {}

    std::string producer_of(const Address* reader, const ingest::Backend& backend) override {
      const auto links = reader != nullptr ? estate.links_.of_reader(name, *reader) : std::span<const StoredLink>();
      return !links.empty() ? links.front().producer : estate.links_.with_backend(backend, root);
    }

    std::string producer_of(const ingest::Dependency& dependency) override {
      return !dependency.workspace.empty() ? dependency.workspace : estate.links_.with_root(dependency.root);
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
    std::optional<Sources> sources;
    ingest::StoredWorkspace stored;
    std::unique_ptr<ingest::WorkspacePlan> plan;
    std::map<std::string, const ingest::WorkspacePlan*> producers;
  };

  // Parsing takes most of the time, and needs nothing of the other workspaces.
  void read_edited() {
    std::vector<Evaluation*> edited;
    for (auto& [name, workspace] : workspaces_) {
      if (trees_.workspaces().at(name).is_edited) edited.push_back(&workspace);
    }
    const auto read = [&](std::size_t at) {
      edited[at]->sources.emplace(trees_.read(edited[at]->name));
      return std::size_t{1};
    };
    run_in_order(edited.size(), available_processors(), edited.size(), read, [](std::size_t) { return true; });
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
    if (!workspace.sources) workspace.sources.emplace(trees_.read(workspace.name));
    const Sources& sources = *workspace.sources;
    workspace.root = (defined.edited ? defined.edited : defined.base).value().root;
    const std::optional<ingest::StoredWorkspace> stored = stored_workspace(session_, workspace.name);
    workspace.stored = stored.value_or(ingest::StoredWorkspace());
    PredictedPlan plan;
    if (sources.edited && sources.base_problem.empty()) {
      workspace.plan = std::make_unique<ingest::WorkspacePlan>(
          ingest::PlanInputs{workspace.name, sources.base ? &sources.base->workspace : nullptr,
                             sources.edited->workspace, workspace.stored, facts_, workspace, symbols_, influences_});
      if (workspace.is_reached) plan = workspace.plan->predict();
    }
    if (!workspace.is_reached) return;
    plan.workspace = workspace.name;
    plan.root = workspace.root;
    plan.is_edited = defined.is_edited;
    explain_missing_outputs(plan, workspace);
    add_problems(plan, defined, sources);
    workspace.has_changes = workspace.plan && (!plan.instances.empty() || !plan.outputs.empty());
    prediction_.plans.push_back(std::move(plan));
  }

  // An output that is gone leaves no trace in the value that lacks it.
  void explain_missing_outputs(PredictedPlan& plan, const Evaluation& workspace) const {
    for (PredictedFailure& failure : plan.failures) {
      if (failure.reason != FailureReason::missing_output) continue;
      for (const PredictedPlan& earlier : prediction_.plans) {
        if (!workspace.producers.contains(earlier.workspace)) continue;
        const auto gone =
            std::ranges::find(earlier.outputs, with_name("outputs", failure.detail), &PredictedOutput::path);
        if (gone != earlier.outputs.end() && gone->action == Action::destroy)
          failure.source = {gone->source.edit, earlier.workspace, earlier.workspace, "output." + gone->name};
      }
    }
  }

  static void add_problems(PredictedPlan& plan, const DefinedTwice& defined, const Sources& sources) {
    if (!sources.base_problem.empty()) {
      plan.gaps.push_back(
          {"base-unread", "its base tree cannot be read, so nothing is compared: " + sources.base_problem});
    } else if (!sources.edited_problem.empty()) {
      plan.failures.push_back({.reason = FailureReason::invalid_source, .detail = sources.edited_problem});
    } else if (!defined.edited) {
      plan.gaps.push_back({"workspace-removed",
                           "the edit takes its root module away. No plan will destroy its objects, and what reads its "
                           "state goes on reading it. Destroy it first, if its objects are to go"});
    }
  }

  query::Session& session_;
  Trees trees_;
  EstateLinks links_;
  ProviderFacts facts_;
  std::vector<std::string> reached_;
  ingest::Symbols symbols_;
  ingest::Influences influences_;
  std::map<std::string, Evaluation> workspaces_;
  int nested_ = 0;
  Prediction prediction_;
};

}  // namespace

Prediction predict(query::Session& session, const Request& request) { return EstatePrediction(session, request).run(); }

}  // namespace tfreach::preview
