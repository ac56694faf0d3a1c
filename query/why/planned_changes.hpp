#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "query/columns.hpp"
#include "query/session.hpp"
#include "schema/flow.hpp"
#include "schema/instance.hpp"

namespace tfreach::query {

// Terraform's `action_reason`.
enum class ActionReason {
  none,
  replace_by_request,
  replace_by_triggers,
  replace_because_tainted,
  replace_because_cannot_update,
  delete_because_no_resource_config,
  delete_because_no_module,
  delete_because_wrong_repetition,
  delete_because_count_index,
  delete_because_each_key,
  delete_because_no_move_target,
  delete_because_enabled_false,
  read_because_config_unknown,
  read_because_dependency_pending,
  read_because_check_nested,
  other,
};
constexpr auto names_of(ActionReason) {
  return name_list("", "replace_by_request", "replace_by_triggers", "replace_because_tainted",
                   "replace_because_cannot_update", "delete_because_no_resource_config", "delete_because_no_module",
                   "delete_because_wrong_repetition", "delete_because_count_index", "delete_because_each_key",
                   "delete_because_no_move_target", "delete_because_enabled_false", "read_because_config_unknown",
                   "read_because_dependency_pending", "read_because_check_nested", "other");
}

struct Inflow {
  std::int64_t consumer = 0;
  std::string argument;
  std::int64_t producer = 0;
  std::string attribute;
  FlowKind kind = FlowKind::value;
  Evidence evidence = Evidence::evaluated;
  TFREACH_COLUMNS(consumer, argument, producer, attribute, kind, evidence)
};

// An instance with what its plan says of it, or a wide value, which has only inflows.
struct PlannedInstance {
  std::int64_t id = 0;
  std::int64_t node = 0;
  std::string workspace;
  std::string address;
  Action action;  // `none` for a no-op too
  std::string reason_word;
  Action drift;
  std::string previous_address;
  bool is_data = false;
  bool creates_first = false;
  TFREACH_COLUMNS(id, node, workspace, address, action, reason_word, drift, previous_address, is_data, creates_first)

  ActionReason reason = ActionReason::none;
  std::vector<Change> changes;  // in the order of their top-level attributes
  std::vector<Inflow> inflows;  // from what can have changed

  bool comes_or_goes() const { return action == Action::create || action == Action::destroy; }
};

// The part of the stored plans that lies behind some instances.
class PlannedChanges {
 public:
  explicit PlannedChanges(Session& session) : session_(session) {}

  void load(const std::vector<std::int64_t>& instances);
  const PlannedInstance& at(std::int64_t id);  // loads it if need be

 private:
  Session& session_;
  std::unordered_map<std::int64_t, PlannedInstance> known_;
};

}  // namespace tfreach::query
