#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schema/address.hpp"
#include "schema/enum_names.hpp"
#include "schema/flow.hpp"

// What one workspace takes from another. A snapshot holds no links, only the keys on which they are joined:
// schema/views/links.sql tells how.
namespace tfreach {

enum class LinkKind { remote_state, lookup, pasted, dependency };
constexpr auto names_of(LinkKind) { return name_list("remote_state", "lookup", "pasted", "dependency"); }

// What a link rests on. docs/links.md explains each, and each has a row in the view _link_evidence.
enum class LinkEvidence {
  // For remote state:
  stated,
  backend,
  same_outputs,
  identifier_in_output,
  partial_backend,
  // For a look-up:
  identifier,
  same_object,
  same_value,
  // For a pasted identifier, where it comes from:
  variable,
  literal,
  argument,
  state,
  // For a dependency, besides `backend`:
  root,
  name,
  // For a variable that is taken for an output of a unit that its own depends on:
  equal_identifier,
  equal_value,
  equal_name,
};
constexpr auto names_of(LinkEvidence) {
  return name_list("stated", "backend", "same outputs", "identifier in an output", "partial backend", "identifier",
                   "same object", "same value", "variable", "literal", "argument", "state", "root", "name",
                   "equal identifier", "equal value", "equal name");
}

// Whether the producer of such a link is an output.
constexpr bool takes_output(std::optional<LinkKind> kind) {
  return kind == LinkKind::remote_state || kind == LinkKind::dependency;
}

// Who gave a link that no workspace's exports show: a user, or Terragrunt's graph.
enum class StatedBy { user, terragrunt };
constexpr auto names_of(StatedBy) { return name_list("stated", "terragrunt"); }

// The `output` of the keys by which a variable finds any output that has its value.
inline constexpr const char* kEqualOutput = "=";

// What other workspaces can refer to, under a key that a ConsumerKey of theirs matches.
struct ProducerKey {
  std::string key;                  // empty for a root output as a whole, which is found by the keys of its state
  std::optional<FlowEnd> producer;  // an instance, or a root output's node; none for the state as a whole
  std::string attribute;            // empty for the state as a whole
  SetBy set_by = SetBy::unsure;
  std::string output;  // the name of that root output

  bool is_of_instance() const { return producer && producer->is_instance(); }
};

// What this workspace takes from elsewhere.
struct ConsumerKey {
  std::string key;
  InstanceId consumer;
  std::string argument;  // empty for a remote state as a whole
  LinkKind kind = LinkKind::remote_state;
  LinkEvidence evidence = LinkEvidence::backend;
  int rank = 0;           // of several keys for one argument, the lowest that finds a producer makes the link
  std::string output;     // the name of an output that is read, whose `key` is its state's
  bool optional = false;  // the reader can do without that output
};

// The `output` of a reader that may use any. Each output has a producer key with this name too.
inline constexpr const char* kEveryOutput = "*";

// A reader of remote state that the source gives and no plan or state holds. It is no instance. A dependency is one
// too, and so is a variable that may be passed an output.
struct UnreadReader {
  Address address;  // with the keys that are known
  NodeId node;
  std::string location;           // of the state, with a `?` for each part that is not known
  std::vector<ConsumerKey> keys;  // whose `consumer` is not set
};

}  // namespace tfreach
