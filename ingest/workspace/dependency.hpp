#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/language/json.hpp"
#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// An output of another workspace that goes into a root variable. For `inputs = { net = { id = X.outputs.vpc.id } }`,
// the variable is `net`, `within` is `id`, and `output` is `vpc.id`.
struct PassedOutput {
  std::string variable;
  AttributePath within;  // empty for the whole variable
  AttributePath output;  // its name, then the steps into it; empty for all outputs
  bool is_copy = true;   // the value is passed as it is, so its parts are the output's parts
  Place place;
};

// A workspace that is applied before this one, as a Terragrunt `dependency` block or `tfreach.hcl` says.
struct Dependency {
  std::string name;  // the label of the block; for `tfreach.hcl`, the name of the workspace
  // It is found by whichever of these three are known.
  std::string workspace;
  std::string root;  // within the same checkout
  std::optional<Backend> backend;
  Json outputs;                      // an object of their values, if its state was at hand
  std::vector<PassedOutput> passed;  // empty for mere order
  Place place;
  NodeId node;  // which `index_dependencies` gives it
};

class Workspace;

// Adds a node for each dependency: `dependency.NAME`.
void index_dependencies(Workspace& workspace);

}  // namespace tfreach::ingest
