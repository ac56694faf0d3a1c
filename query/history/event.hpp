#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "query/columns.hpp"
#include "schema/condition.hpp"
#include "schema/link.hpp"
#include "schema/time.hpp"

namespace tfreach::query {

// The events of objects come first, up to `updated`. `diff` sorts by this order.
enum class EventKind {
  added,
  first_seen,  // in the workspace's first export, so nothing says when it was added
  moved,
  planned,  // a plan would end the object
  removed,
  replaced,
  updated,
  condition_added,
  condition_changed,
  condition_removed,
  edge_added,
  edge_changed,
  edge_removed,
  link_added,
  link_removed,
  link_broken,  // the block still holds a pasted id, and no object has that any more
};
constexpr auto names_of(EventKind) {
  return name_list("added", "first_seen", "moved", "planned", "removed", "replaced", "updated", "condition_added",
                   "condition_changed", "condition_removed", "edge_added", "edge_changed", "edge_removed", "link_added",
                   "link_removed", "link_broken");
}

enum class EdgeKind { order, reference, depends_on, both };
constexpr auto names_of(EdgeKind) { return name_list("order", "reference", "depends_on", "both"); }

struct EdgeChange {
  std::string dependency;
  std::optional<EdgeKind> was, now;
  TFREACH_COLUMNS(dependency, was, now)
};

struct ConditionChange {
  ConditionKind kind = ConditionKind::unknown;
  std::optional<std::string> expression;
  std::optional<ConditionStatus> was, now;  // none also where it has no result
  TFREACH_COLUMNS(kind, expression, was, now)
};

// What a block takes from another workspace.
struct LinkChange {
  std::string producer_workspace;
  std::string producer;
  LinkKind kind = LinkKind::remote_state;
  std::vector<std::string> dangling_ids;  // of `link_broken`
};

// Each value is a JSON text; empty where it is not kept.
struct AttributeChange {
  std::string path;
  std::string old_value;
  std::string new_value;
};

enum class EventNote { none, move_is_pending, workspace_is_new };

// Something that happened to an object, or to the graph.
struct Event {
  std::string workspace;
  std::string address;
  EventKind change = EventKind::added;
  Timestamp time = 0;  // of the first export that shows it
  std::string cloud_id;
  std::string previous_address;
  std::string previous_id;
  std::variant<EventNote, Action, EdgeChange, ConditionChange, LinkChange> detail;  // the Action is that of `planned`
  std::vector<AttributeChange> attributes;                                          // of `updated`
  bool is_drift = false;  // it was done outside Terraform, and only a plan's refresh shows it
  TFREACH_COLUMNS(address, change, time)
};

}  // namespace tfreach::query
