#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/columns.hpp"
#include "query/subject.hpp"
#include "schema/condition.hpp"
#include "schema/instance.hpp"
#include "schema/link.hpp"
#include "schema/move.hpp"

namespace tfreach::query {

struct ShowRequest {
  std::string subject;
};

// All that the store knows of a subject. The files in query/show/ say what each list holds.
struct Description {
  using Text = std::optional<std::string>;
  struct Placed {
    Text file;
    std::optional<int> line;
  };

  struct Node : Placed {
    std::string address;
    NodeKind kind{};
    Text type;
    std::optional<int> cycle;
    std::optional<bool> create_before_destroy, prevent_destroy;
    TFREACH_COLUMNS(address, kind, type, file, line, cycle, create_before_destroy, prevent_destroy)
  };
  struct Instance {
    Text address, deposed, cloud_id, action_reason, previous_address, provider;
    Action action, drift;
    bool in_state = false, tainted = false, importing = false;
    TFREACH_COLUMNS(address, deposed, cloud_id, action, action_reason, previous_address, drift, in_state, tainted,
                    importing, provider)
  };
  struct Change : tfreach::Change {
    std::string address;
    TFREACH_COLUMNS(address, path, unknown, forces_replacement)
  };
  struct Argument : Placed {
    Text address, name, expression;
    TFREACH_COLUMNS(address, name, expression, file, line)
  };
  struct DifferingArgument {
    std::string address, path;
    TFREACH_COLUMNS(address, path)
  };
  struct Attribute : tfreach::Attribute {
    Text address, deposed;
    TFREACH_COLUMNS(address, deposed, path, value, role)
  };
  struct Setting {
    Text address, deposed, path, value;
    TFREACH_COLUMNS(address, deposed, path, value)
  };
  struct Neighbour : Placed {
    Text workspace, address, argument, reference;
    LabelKind kind{};
    TFREACH_COLUMNS(workspace, address, kind, argument, reference, file, line)
  };
  struct Link {
    LinkKind kind{};
    Text workspace, consumer, argument, producer_workspace, producer, attribute;
    TFREACH_COLUMNS(kind, workspace, consumer, argument, producer_workspace, producer, attribute)
  };
  struct Condition : Placed {
    Text address, expression, error_message;
    ConditionKind kind{};
    std::optional<ConditionStatus> status;
    TFREACH_COLUMNS(address, kind, status, expression, error_message, file, line)
  };
  struct Move : Placed {
    int chain = 0, hop = 0;
    std::string from_address, to_address;
    MoveStatus status{};
    TFREACH_COLUMNS(chain, hop, from_address, to_address, status, file, line)
  };

  Subject subject;
  std::vector<Node> nodes;
  std::vector<Instance> instances;
  std::vector<Change> changes;
  std::vector<Argument> arguments;
  std::vector<DifferingArgument> differing_arguments;
  std::vector<Attribute> attributes;
  std::vector<Setting> settings;
  std::vector<Neighbour> dependencies, dependents;
  std::vector<Link> links;
  std::vector<Condition> conditions;
  std::vector<Move> moves;
  // Where the subject is an identifier that is gone:
  std::vector<FormerOwner> former_owners;
  std::vector<Holder> holders;
};

Description show(Session& session, const ShowRequest& request);

}  // namespace tfreach::query
