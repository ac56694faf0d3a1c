#include "ingest/workspace/without_source.hpp"

#include <vector>

#include "ingest/workspace/blocks.hpp"

namespace tfreach::ingest {

Workspace without_source(const Workspace& workspace) {
  Workspace rest;
  static_cast<Provenance&>(rest) = workspace;
  std::erase(rest.inputs, Origin::source);
  rest.name = workspace.name;
  rest.configuration = workspace.planned_configuration;
  for (const Block& block : workspace.blocks) rest.add_node(block.address, block.origin);
  for (const RecordedInstance& instance : workspace.instances)
    rest.add_instance(instance.address, instance.deposed, Origin::state);
  rest.instances = workspace.instances;
  rest.values = workspace.values;
  if (has_input(workspace, Origin::plan)) rest.variables = workspace.variables;
  rest.outputs = workspace.outputs;
  rest.checks = workspace.checks;
  rest.graphs = workspace.graphs;
  rest.state_dependencies = workspace.state_dependencies;
  index_blocks(rest);
  return rest;
}

}  // namespace tfreach::ingest
