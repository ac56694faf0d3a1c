#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schema/action.hpp"
#include "schema/address.hpp"
#include "schema/enum_names.hpp"
#include "schema/id.hpp"

namespace tfreach {

// A path that the plan changes.
struct Change {
  std::string path;
  bool unknown = false;             // known only after apply
  bool forces_replacement = false;  // listed in `replace_paths`
  bool sensitivity_only = false;    // the value stays, and only gains or loses its sensitive mark
};

enum class AttributeRole {
  own,    // identifies this object: its id, ARN, name or address
  held,   // identifies some other object
  tag,    // a tag or label
  value,  // any other value, kept only by `ingest --values`
};
constexpr auto names_of(AttributeRole) { return name_list("own", "held", "tag", "value"); }

struct Attribute {
  std::string path;
  std::string value;
  AttributeRole role = AttributeRole::own;
};

// A path at which a refresh found another value than the state had. Each value is a JSON text; empty if it is not kept.
struct DriftedPath {
  std::string path;  // empty where the whole object is gone
  std::string old_value;
  std::string new_value;
};

// An instance, or a deposed object, as a plan or a state records it.
struct RecordedInstance {
  Address address;
  std::string deposed;  // empty for the current object
  NodeId node;
  std::string provider;              // its source address
  std::vector<std::string> actions;  // as the plan lists them; none without a plan, or where the plan omits it
  std::string action_reason;
  std::optional<Address> previous_address;
  std::string drift;  // the action that a refresh found had happened outside Terraform
  bool in_state = false;
  bool tainted = false;
  bool importing = false;
  bool create_before_destroy = false;  // as the state or the plan records it
  std::vector<Change> changes;

  Action action() const;                  // `actions` in one word
  void set_action(const Action& action);  // the inverse; a replacement is taken to delete first
};

struct Instance : RecordedInstance {
  std::string cloud_id;
  std::string account;  // or subscription or project; it and the region are empty where nothing tells
  std::string region;
  std::vector<Attribute> attributes;
  std::vector<Attribute> planned;  // the same after an update or a replacement, as far as it is known; not stored
  std::string settings;            // a JSON object in the shape of the state; empty where settings are not kept
  std::string naming_settings;     // the same, of the members that hold identifiers, which `settings` leaves out
  std::string tags;                // a JSON object, with the default ones; empty where there can be none
  std::vector<DriftedPath> drifted;
};

// A path that the plan changes in a root output, spelled as remote state shows it: `outputs.ids[0]`.
struct OutputChange {
  NodeId output;
  std::string path;
  std::string action;
  bool unknown = false;
};

}  // namespace tfreach
