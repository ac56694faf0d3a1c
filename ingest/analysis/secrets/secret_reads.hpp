#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// Says whether an expression reads a secret, directly or by way of locals, module inputs and module outputs. It goes by
// references alone, so it errs towards yes. A plan has no locals, and there it may miss one.
class SecretReads {
 public:
  // Whether this part of a block is a secret. The path is empty for all of it.
  using Test = std::function<bool(NodeId, const AttributePath&)>;

  SecretReads(const Workspace& workspace, Test is_secret) : workspace_(workspace), is_secret_(std::move(is_secret)) {}

  // Of an expression in this block.
  bool any(NodeId block, const BlockArgument& argument);
  // Of the arguments that give the attribute at this path its value.
  bool any_at(NodeId block, std::string_view path);

 private:
  struct Read {
    NodeId node;
    AttributePath path;
  };

  std::optional<Read> resolve(const ModulePath& module, const Reference& reference) const;
  std::vector<Read> inputs_of(NodeId node) const;
  bool leads_to_secret(const Read& start);

  const Workspace& workspace_;
  Test is_secret_;
  std::unordered_map<NodeId, bool> has_secret_input_;  // as far as it is known
};

}  // namespace tfreach::ingest
