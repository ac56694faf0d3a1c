#include "ingest/analysis/flow/guessed_configured.hpp"

#include <set>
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
      if (flow.kind == FlowKind::value) fed_.emplace(flow.consumer.instance(), root_of(flow.argument));
    }
  }

  // Nothing for what is left to the provider.
  std::optional<SetBy> guess(InstanceId instance, std::string_view name) {
    const NodeId node = workspace_.instances[instance].node;
    const Json state = workspace_.values[instance].before;
    const std::optional<SchemaRole> role = role_of(facts_, workspace_.address(node), name);
    const BlockArgument* argument = workspace_.argument(node, name);
    if (role == SchemaRole::computed || (state.is_object() && state[name].is_null())) return std::nullopt;
    if (role == SchemaRole::required || role == SchemaRole::optional || role == SchemaRole::block ||
        fed_.contains({instance, name}))
      return SetBy::configured;
    if (argument == nullptr &&
        (workspace_.declaration(node) != nullptr || !may_be_argument(facts_, workspace_.address(node), name)))
      return std::nullopt;
    // A name and its prefix exclude each other.
    if (const Json* prefix = state.find(std::string(name) + "_prefix")) {
      return prefix->text().empty() ? std::optional(SetBy::configured) : std::nullopt;
    }
    const bool written =
        argument != nullptr && (argument->references.empty() || constants_.contains(state[name].text()));
    return written ? SetBy::configured : SetBy::unsure;
  }

 private:
  const Workspace& workspace_;
  const ProviderFacts& facts_;
  std::unordered_set<std::string_view> constants_;
  std::set<std::pair<InstanceId, std::string_view>> fed_;
};

}  // namespace

void guess_configured(const Workspace& workspace, const ProviderFacts& facts, const StoredValues& stored,
                      const std::vector<Flow>& flows, ConfiguredPaths& configured) {
  Guesser guesser(workspace, facts, flows);
  std::set<std::pair<InstanceId, std::string_view>> seen;
  const auto guess = [&](InstanceId instance, std::string_view path) {
    const Declaration* declaration = workspace.declaration(workspace.instances[instance].node);
    const bool has_source = declaration != nullptr && declaration->source != nullptr;
    const std::string_view name = root_of(path);
    if (has_source || name.empty() || !seen.emplace(instance, name).second) return;
    if (const auto set_by = guesser.guess(instance, name))
      configured.note_argument(instance, std::string(name), *set_by);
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
