#include "ingest/analysis/flow/guessed_configured.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <unordered_set>

#include "ingest/analysis/flow/value_index.hpp"

namespace tfreach::ingest {
namespace {

// An argument that is written as a reference may still be null, and then the provider chooses its value.
class Guesser {
 public:
  Guesser(const Workspace& workspace, const ProviderFacts& facts, const std::vector<Flow>& flows)
      : workspace_(workspace), facts_(facts) {
    std::vector<Leaf> leaves;
    for (const auto& [name, value] : workspace.variables) collect_strings(value, "", leaves);
    for (const Module& module : workspace.configuration.modules) {
      for (const Declaration& declaration : module.declarations) {
        for (const BlockArgument& argument : declaration.arguments) collect_strings(argument.constant, "", leaves);
      }
    }
    for (const Leaf& leaf : leaves) constants_.insert(leaf.text);
    for (const Flow& flow : flows) {
      if (flow.kind == FlowKind::value) fed_.emplace(flow.consumer.instance(), schema_path(flow.argument));
    }
  }

  // Nothing for what is left to the provider.
  std::optional<SetBy> guess(InstanceId instance, std::string_view path) {
    const InstanceValues& values = workspace_.values[instance];
    if (values.before.is_object() && values.before[root_of(path)].is_null()) return std::nullopt;
    const Chooser chooser = chooser_of(workspace_, facts_, instance, path);
    if (chooser == Chooser::provider) return std::nullopt;
    const std::string schema = schema_path(path);
    const auto outers = enclosing_paths(schema);
    const bool is_fed = std::any_of(outers.begin(), outers.end(), [&](std::string_view outer) {
      return fed_.contains({instance, std::string(outer)});
    });
    const bool is_written = workspace_.argument(workspace_.instances[instance].node, schema) != nullptr &&
                            constants_.contains(attribute_value(values, path).text());
    return chooser == Chooser::configuration || is_fed || is_written ? SetBy::configured : SetBy::unsure;
  }

 private:
  const Workspace& workspace_;
  const ProviderFacts& facts_;
  std::unordered_set<std::string_view> constants_;
  std::set<std::pair<InstanceId, std::string>> fed_;  // the schema paths that a flow leads into
};

}  // namespace

void guess_configured(const Workspace& workspace, const ProviderFacts& facts, const StoredValues& stored,
                      const std::vector<Flow>& flows, ConfiguredPaths& configured) {
  Guesser guesser(workspace, facts, flows);
  std::set<std::pair<InstanceId, std::string>> seen;
  const auto guess = [&](InstanceId instance, std::string_view path) {
    const Declaration* declaration = workspace.declaration(workspace.instances[instance].node);
    const bool has_source = declaration != nullptr && declaration->source != nullptr;
    const std::string schema = schema_path(path);
    if (has_source || schema.empty() || !seen.emplace(instance, schema).second) return;
    // A block that is written may still hold attributes that the provider computes, so each is judged by itself.
    if (role_of(facts, workspace.instances[instance].address, schema) == SchemaRole::block) {
      configured.note_block(instance, schema);
    } else if (const auto set_by = guesser.guess(instance, path)) {
      configured.note_argument(instance, schema, *set_by);
    }
  };
  for (const Flow& flow : flows) {
    if (flow.producer.is_instance()) guess(flow.producer.instance(), flow.attribute);
  }
  // Other workspaces may hold these.
  for (InstanceId instance{}; instance < workspace.instances.size(); ++instance) {
    for (const Attribute& attribute : stored.attributes[instance]) {
      if (attribute.role == AttributeRole::own) guess(instance, attribute.path);
    }
  }
}

}  // namespace tfreach::ingest
