#include "ingest/analysis/conditions/conditions.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "ingest/analysis/conditions/messages.hpp"
#include "ingest/analysis/conditions/timing.hpp"
#include "ingest/analysis/secrets/error_messages.hpp"
#include "ingest/analysis/secrets/expression_texts.hpp"
#include "schema/listing.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kMaxNamedInstances = 3;
constexpr std::size_t kMaxMessages = 20;
constexpr std::string_view kSharedResult =
    "one result covers all of this block's conditions, so its own cannot be told";

using Status = ConditionStatus;

// One condition's result so far: the worst of its instances'.
struct Verdict {
  std::optional<Status> status;
  std::string_view doubt;
  std::vector<const Address*> instances;  // that have this status

  void add(Status next, const CheckResult& result, std::string_view why = {}) {
    if (next > status) *this = {next, why};
    if (next == status) instances.push_back(&result.address);
  }
};

using Results = std::vector<const CheckResult*>;

// Terraform gives one result for all the conditions of an instance. This shares it out among them, by the messages.
class Joiner {
 public:
  Joiner(const Workspace& workspace, const Secrets& secrets, const DeclaredGraph& graph)
      : workspace_(workspace), secrets_(secrets), graph_(graph), from_plan_(has_input(workspace, Origin::plan)) {
    for (const CheckResult& result : workspace.checks) results_[without_keys(result.address)].push_back(&result);
  }

  std::vector<Condition> run() && {
    for (const Module& module : workspace_.configuration.modules) {
      for (const Declaration& declaration : module.declarations) {
        if (!declaration.source || declaration.source->conditions.empty()) continue;
        const Address address = address_in(module.path, declaration.address);
        const auto results = results_.extract(address);
        join(workspace_.find_node(address).value(), declaration.source->conditions,
             results ? results.mapped() : Results());
      }
    }
    for (const auto& [address, results] : results_) add_without_source(address, results);
    return std::move(rows_);
  }

 private:
  void join(NodeId node, const std::vector<ConditionBlock>& conditions, const Results& results) {
    std::vector<Timing> timings(conditions.size(), Timing::plan);
    const auto passed = [](const CheckResult* result) { return result->status == Status::pass; };
    if (!from_plan_ || results.empty() || !std::all_of(results.begin(), results.end(), passed)) {
      if (!timer_) timer_.emplace(workspace_, graph_);
      for (std::size_t i = 0; i < conditions.size(); ++i)
        timings[i] = timer_->timing_of(*conditions[i].condition, node);
    }
    std::vector<Verdict> verdicts(conditions.size());
    for (const CheckResult* result : results) {
      if (result->status == Status::fail) {
        judge_failure(*result, conditions, timings, verdicts);
      } else {
        judge_together(*result, verdicts);
      }
    }
    for (std::size_t i = 0; i < conditions.size(); ++i) {
      add(write_condition(workspace_, secrets_, reads_, node, conditions[i]), verdicts[i], timings[i],
          conditions.size() == 1);
    }
  }

  static void judge_together(const CheckResult& result, std::vector<Verdict>& verdicts) {
    const Status status = result.status;
    const bool shared = verdicts.size() > 1 && status != Status::pass;
    for (Verdict& verdict : verdicts) {
      if (shared && status == Status::error) {
        verdict.add(Status::ambiguous, result,
                    "one of this block's conditions could not be evaluated, and which cannot be told");
      } else {
        verdict.add(status, result, shared ? kSharedResult : "");
      }
    }
  }

  void judge_failure(const CheckResult& result, const std::vector<ConditionBlock>& conditions,
                     const std::vector<Timing>& timings, std::vector<Verdict>& verdicts) const {
    const auto messages_by_senders = count_by_senders(result.messages, conditions);
    const bool unexplained = result.messages.empty() || messages_by_senders.contains({});
    const Status fallback = conditions.size() == 1 ? Status::fail : Status::ambiguous;
    std::vector<Status> statuses(conditions.size(), unexplained ? fallback : Status::pass);
    bool precondition_failed = false;
    for (const auto& [senders, messages] : messages_by_senders) {
      for (const std::size_t i : senders) {
        statuses[i] = std::max(statuses[i], messages >= senders.size() ? Status::fail : Status::ambiguous);
        precondition_failed = precondition_failed || conditions[i].kind == ConditionKind::precondition;
      }
    }
    for (std::size_t i = 0; i < conditions.size(); ++i) {
      if (statuses[i] == Status::fail) {
        verdicts[i].add(Status::fail, result);
      } else if (statuses[i] == Status::ambiguous) {
        verdicts[i].add(Status::ambiguous, result,
                        "one of this block's conditions failed, and which cannot be told from the message");
      } else if (precondition_failed && conditions[i].kind == ConditionKind::postcondition) {
        verdicts[i].add(Status::unknown, result, "not reached, since a precondition failed");
      } else if (!from_plan_ || timings[i] == Timing::plan) {
        verdicts[i].add(Status::pass, result);
      } else {
        verdicts[i].add(Status::unknown, result, "it is not the one that failed, but whether it passed cannot be told");
      }
    }
  }

  void add_without_source(const Address& address, const Results& results) {
    std::map<std::string, Verdict> by_message;
    Verdict overall;
    for (const CheckResult* result : results) {
      overall.add(result->status, *result);
      for (const std::string& message : result->messages) {
        std::string text = without_values(message, workspace_, secrets_);
        if (by_message.size() < kMaxMessages || by_message.contains(text))
          by_message[std::move(text)].add(Status::fail, *result);
      }
    }
    if (by_message.empty()) by_message.emplace("", overall);
    const NodeId node = workspace_.find_node(address).value();
    const ConditionKind kind = address.kind == NodeKind::variable ? ConditionKind::validation
                               : address.kind == NodeKind::output ? ConditionKind::precondition
                               : address.kind == NodeKind::check  ? ConditionKind::assertion
                                                                  : ConditionKind::unknown;
    for (auto& [message, verdict] : by_message) {
      if (message.empty()) verdict.doubt = "without the source, one result covers all of this block's conditions";
      add({.node = node, .kind = kind, .error_message = message}, verdict, Timing::unsure, true);
    }
  }

  // `is_alone` says that the result covers no other condition.
  void add(Condition row, const Verdict& verdict, Timing timing, bool is_alone) {
    const bool is_partial = workspace_.errored || !workspace_.complete;
    std::string_view doubt = verdict.doubt;
    if (from_plan_ && verdict.status == Status::unknown) {
      // A partial plan also gives `unknown` for what it never came to.
      const bool reached = !is_partial || was_planned(*verdict.instances.front());
      if (!reached) doubt = "not reached by this partial plan, or not known until apply";
      if (reached && is_alone) timing = Timing::apply;
    } else if (from_plan_ && verdict.status && verdict.status != Status::ambiguous) {
      timing = Timing::plan;
    }
    row.status = verdict.status;
    if (timing != Timing::unsure) row.decided = timing == Timing::plan ? Phase::plan : Phase::apply;
    row.note = doubt;
    if (doubt == kSharedResult && timing == Timing::plan) row.note += "; it reads only known values, and none failed";
    if (verdict.status > Status::unknown) name_instances(verdict.instances, row.note);
    rows_.push_back(std::move(row));
  }

  bool was_planned(const Address& address) const {
    const std::optional<InstanceId> instance = workspace_.find_instance(address);
    return instance && !workspace_.instances[*instance].actions.empty();
  }

  void name_instances(const std::vector<const Address*>& instances, std::string& note) const {
    if (*instances.front() == without_keys(*instances.front())) return;
    std::vector<std::string> names;
    for (const Address* instance : std::span(instances).first(std::min(instances.size(), kMaxNamedInstances)))
      names.push_back(secrets_.mask(to_string(*instance)));
    note += (note.empty() ? "in " : "; in ") + listed(names, instances.size());
  }

  const Workspace& workspace_;
  const Secrets& secrets_;
  SecretReads reads_ = reads_of(secrets_, workspace_);
  const DeclaredGraph& graph_;
  bool from_plan_;  // otherwise results are those of the last apply, which the state keeps
  std::map<Address, Results> results_;
  std::optional<ConditionTimer> timer_;
  std::vector<Condition> rows_;
};

}  // namespace

std::vector<Condition> join_conditions(const Workspace& workspace, const Secrets& secrets, const DeclaredGraph& graph) {
  return Joiner(workspace, secrets, graph).run();
}

}  // namespace tfreach::ingest
