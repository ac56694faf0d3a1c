#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "ingest/analysis/links/links.hpp"

namespace tfreach::ingest {

// The paths of a data source that the rest of its workspace reads.
struct Usage {
  std::set<std::string> paths;  // the empty path is the whole object
  bool traced = false;          // a flow vouches for one, and not only a reference
};

struct OwnIdentifier {
  InstanceId instance;
  const Attribute* attribute = nullptr;
};

// What every kind of link needs to know of a workspace, worked out once.
class LinkContext {
 public:
  LinkContext(const Workspace& workspace, const Secrets& secrets, const StoredValues& stored,
              const std::vector<Flow>& flows);

  const Secrets& secrets() const { return secrets_; }
  const std::vector<Attribute>& attributes_of(InstanceId instance) const { return stored_.attributes[instance]; }

  // The account, project or subscription that most of its objects are in. It sets apart names that are only unique
  // there.
  const std::string& account() const { return account_; }

  // The key by which workspaces match this identifier; empty for a value that is too common to link anything.
  // `owner_type` is given for an object's own attribute, since only a role's `name` is the name of a role.
  std::string key_of(const Attribute& attribute, std::string_view owner_type = {}) const;

  // By key, what the workspace manages.
  const std::unordered_map<std::string, OwnIdentifier>& owned() const { return owned_; }

  Usage usage_of(InstanceId data_source) const;

  // Null where no input has the instance's block.
  const Declaration* declaration_of(InstanceId instance) const;
  // Whether that block sets the argument that this path is or lies in.
  bool is_configured(InstanceId instance, std::string_view path) const;

 private:
  void find_account();
  void find_owned();
  void read_configuration();

  const Workspace& workspace_;
  const Secrets& secrets_;
  const StoredValues& stored_;
  std::string account_;
  std::unordered_map<std::string, OwnIdentifier> owned_;
  std::unordered_map<NodeId, std::map<InstanceKey, std::set<std::string>>> referenced_;
  std::unordered_map<InstanceId, std::set<std::string>> flowing_;
};

// From where the paths of the local backend start: the root module's place in the checkout, or else the name.
std::string local_directory(const Workspace& workspace);

// Each adds its keys.
void link_states(const Workspace& workspace, const LinkContext& context, LinkKeys& keys);
void link_dependencies(const Workspace& workspace, const PassedParts& passed, const LinkContext& context,
                       LinkKeys& keys);  // after link_states
void link_pasted(const Workspace& workspace, const ValueFlow& flow, const LinkContext& context, LinkKeys& keys);
void link_lookups(const Workspace& workspace, const ValueFlow& flow, const LinkContext& context,
                  LinkKeys& keys);  // after link_pasted

}  // namespace tfreach::ingest
