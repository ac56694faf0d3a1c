#include "ingest/read/stated_inputs.hpp"

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "ingest/read/discovery/pairing.hpp"
#include "ingest/read/source/var_files.hpp"
#include "schema/json_writer.hpp"

namespace tfreach::ingest {
namespace {

// Null where the run has no plan or state of that workspace.
std::shared_ptr<const RecordedOutputs> outputs_in_run(const WorkspaceFiles& files, const ReadOptions& options,
                                                      const std::string& producer) {
  const std::string key = export_key_of(producer);
  if (files.exports_by_root == nullptr || !files.exports_by_root->contains(key)) return nullptr;
  return options.unit_cache->outputs_of(files.exports_by_root->at(key), options.max_size);
}

}  // namespace

void add_stated_inputs(const WorkspaceFiles& files, const ReadOptions& options, Workspace& workspace,
                       InputDigest& digest) {
  if (!files.defined) return;
  std::map<std::string, std::vector<const StatedInput*>> by_producer;
  for (const StatedInput& input : files.defined->inputs) by_producer[input.workspace].push_back(&input);
  for (const auto& [producer, inputs] : by_producer) {
    const auto outputs = outputs_in_run(files, options, producer);
    digest.add(outputs ? outputs->digest : "");
    Dependency dependency{.name = producer, .workspace = producer, .place = inputs.front()->place};
    std::vector<JsonMember> values;
    for (const StatedInput* input : inputs) {
      digest.add(json_strings({input->variable, producer, input->output, std::to_string(input->place.line)}));
      dependency.passed.push_back({.variable = input->variable, .output = {input->output}, .place = input->place});
      if (outputs == nullptr) continue;
      const Json value = known_part(Value::of_json(outputs->values[input->output]), workspace.arena);
      if (outputs->sensitive.contains(input->output)) {
        workspace.marked_values.push_back({value, {{}, NodeKind::output, "", input->output}});
      } else {
        values.push_back({input->output, value});
      }
    }
    dependency.outputs = workspace.arena.object(values);
    workspace.dependencies.push_back(std::move(dependency));
  }
}

}  // namespace tfreach::ingest
