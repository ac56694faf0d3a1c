#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>

#include "ingest/analysis/preview/workspace_plan.hpp"
#include "ingest/analysis/secrets/secrets.hpp"

namespace tfreach::ingest {

// The secrets of one workspace's two trees: those that the source gives away, and those that the evaluated arguments
// would in a state, such as a `password` that comes from a YAML file.
class TreeSecrets {
 public:
  explicit TreeSecrets(const WorkspacePlan& evaluation);

  // Has an instance for each object of either tree, whose `after` is the known part of its arguments.
  const Workspace& written() const { return written_; }
  InstanceId id_of(const PlannedObject& object) const { return ids_.at(&object); }
  Secrets& secrets() { return *secrets_; }

  // Whether the argument at this path is made from a secret, however much that is changed on the way.
  bool reads_secret(Tree tree, const Address& address, std::string_view path);

 private:
  struct Marks {
    const Workspace* tree = nullptr;
    std::optional<Secrets> blocks;  // only its `secret_blocks` are filled
    std::optional<SecretReads> reads;
  };

  void write(const PlannedObject& object, Tree tree);
  void search_source(const Workspace& tree, Marks& marks);
  void search_outputs(const Workspace& tree, const std::optional<Value>& outputs, ValueJudge& judge);

  Workspace written_;
  std::unordered_map<const PlannedObject*, InstanceId> ids_;
  std::optional<Secrets> secrets_;
  Marks base_;
  Marks edited_;
};

}  // namespace tfreach::ingest
