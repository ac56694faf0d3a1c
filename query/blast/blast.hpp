#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/blast/seeds.hpp"
#include "query/session.hpp"

namespace tfreach::query {

// What happens to one instance, or to an output that is the subject.
struct Effect {
  std::int64_t id = 0;
  std::string workspace;
  std::string address;
  // replace, update, read, delete or dangling; change for an output or a data source that is a subject
  std::string effect;
  bool certain = true;
  bool is_subject = false;

  std::optional<std::size_t> via;  // the effect that leads to this one
  std::size_t depth = 0;
  std::string kind;  // of the flow or the link; `order` for what is destroyed only because it depends on `via`
  std::string argument;
  std::string attribute;  // of `via`
  std::string through;    // the output or the data source by which it came from another workspace
  std::string evidence;
  bool fact_is_certain = true;

  std::string type;
  std::string cloud_id;
  std::string pending;              // the action that its workspace's own plan has for it already
  bool is_replaced_anyway = false;  // this change alone would only update it
  bool creates_first = false;
  bool stateful = false;  // and it is replaced or deleted
};

struct Failure {
  std::string workspace;
  std::string address;
  std::string reason;  // prevent_destroy, unknown_count, unknown_for_each, missing_output or missing_object
  bool certain = true;
  std::string argument;
};

struct Blast {
  std::vector<Effect> effects;  // the subjects too; by workspace, in the order of applying, then by depth
  std::vector<Failure> failures;
  Table conditions;  // that are checked again: workspace, address, kind, expression, error_message, file, line
  std::vector<std::pair<std::string, std::string>> unaffected;  // workspace and address
  std::vector<std::string> apply_order;
  std::vector<std::string> subject_workspaces;
  std::vector<std::string> workspaces;  // all that the answer rests on
  std::vector<std::string> limits;
};

Blast blast_radius(Session& session, const Seeds& seeds);

}  // namespace tfreach::query
