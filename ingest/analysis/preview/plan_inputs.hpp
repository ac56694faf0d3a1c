#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ingest/analysis/preview/influences.hpp"
#include "ingest/language/symbol.hpp"
#include "ingest/workspace/workspace.hpp"
#include "schema/provider_facts.hpp"

// What the prediction of one workspace's plan is made from.
namespace tfreach::ingest {

enum class Tree { base, edited };

// The block of an instance or a module call, whatever keys its address has. Null if the tree does not declare it.
inline const Declaration* declaration_of(const Workspace& tree, const Address& address) {
  const std::optional<NodeId> node = tree.find_node(without_keys(address));
  return node ? tree.declaration(*node) : nullptr;
}

// The workspace's plans have shown that the catalogue's `response` to a change at this path does not always hold.
struct Amendment {
  std::string type;
  std::string path;
  std::optional<Response> response;
  Response amended = Response::may_replace;
};

// What the store has of a workspace.
struct StoredWorkspace {
  bool has_state = false;  // without one, the base tree is taken to have been applied
  std::string terraform_version;
  std::vector<Instance> instances;                  // the current objects that are in the state, and data sources
  std::map<std::string, std::string> requirements;  // by resource type, as Node::requirement
  std::vector<Amendment> amendments;                // the graver first
  Kept kept = Kept::settings;
};

// The other workspaces, as this one reads them.
class Neighbours {
 public:
  virtual ~Neighbours() = default;

  // The workspace that is read; empty if that is not known. `reader` is null where the store's links do not apply.
  virtual std::string producer_of(const Address* reader, const Backend& backend) = 0;
  virtual std::string producer_of(const Dependency& dependency) = 0;
  virtual bool is_guessed(const Address& reader) = 0;  // whether the store's link of it is

  // An object of its root outputs, after the apply of that tree. Nothing if they cannot be evaluated.
  virtual std::optional<Value> outputs_of(const std::string& producer, Tree tree) = 0;

  // By path, the attributes of a look-up that get another value, because the edit changes the object that it finds.
  virtual std::vector<std::pair<std::string, Value>> found_anew(const Address& reader) = 0;
};

// All of it must outlive the values that evaluation gives, since other workspaces read those.
struct PlanInputs {
  const std::string& name;
  const Workspace* base;    // null for a workspace that the edit adds
  const Workspace& edited;  // the two are read from their source alone
  const StoredWorkspace& stored;
  const ProviderFacts& facts;
  Neighbours& neighbours;
  Symbols& symbols;
  Influences& influences;
};

}  // namespace tfreach::ingest
