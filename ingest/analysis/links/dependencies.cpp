// Links for outputs that reach a workspace as variables. A dependency that the checkout names reads its workspace as a
// remote state does. Without the checkout, variables and outputs are matched by their values.

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "ingest/analysis/flow/passed_values.hpp"
#include "ingest/analysis/identity/attribute_names.hpp"
#include "ingest/analysis/links/context.hpp"
#include "ingest/analysis/links/state_keys.hpp"

namespace tfreach::ingest {
namespace {

// Enough to tell the outputs of a few units apart, and too few to single out a value among all that it could be.
constexpr std::size_t kValueDigits = 8;

// The keys of one variable, the surest first. A value that an output has exactly is not looked for in others.
enum ValueRank { by_whole_value = 1, by_inner_identifier };

std::string key_of_root(const Workspace& workspace, const std::string& root) {
  return state_digest("root", workspace.repository, root);
}

// Each output that is used, and whether the workspace can do without it.
std::map<std::string, bool> outputs_used_of(const Workspace& workspace, const Dependency& dependency) {
  std::map<std::string, bool> used;
  for (const PassedOutput& passed : dependency.passed) {
    const std::string* name = passed.output.empty() ? nullptr : std::get_if<std::string>(&passed.output.front());
    if (name != nullptr) {
      // The variable has a value all the same, from a mock or a `try`.
      const bool is_lacking = dependency.outputs.is_object() && dependency.outputs.find(*name) == nullptr;
      used[*name] = is_lacking && !dependency.root.empty() && workspace.variables.contains(passed.variable);
      continue;
    }
    for (const JsonMember& output : dependency.outputs.members()) used.emplace(output.key, true);
    if (!dependency.outputs.is_object()) used.emplace(kEveryOutput, true);
  }
  return used;
}

void link_dependency(const Workspace& workspace, const Dependency& dependency, LinkKeys& keys) {
  const std::string& name = dependency.workspace.empty() ? dependency.root : dependency.workspace;
  StateLocation location = dependency.backend ? locate_state(*dependency.backend, name) : StateLocation();
  if (location.workspace.empty()) location.workspace = "default";
  std::vector<std::pair<std::string, LinkEvidence>> ranked;
  if (!dependency.root.empty()) ranked.emplace_back(key_of_root(workspace, dependency.root), LinkEvidence::root);
  // Every reader has a key of this evidence, even one that no workspace can have.
  ranked.emplace_back(location.complete ? key_of(location) : "unknown", LinkEvidence::backend);
  if (!name.empty()) ranked.emplace_back("name:" + name, LinkEvidence::name);
  const std::map<std::string, bool> used = outputs_used_of(workspace, dependency);
  UnreadReader reader{workspace.address(dependency.node), dependency.node, name};
  int rank = 0;
  for (const auto& [key, evidence] : ranked) {
    reader.keys.push_back({key, {}, "", LinkKind::dependency, evidence, ++rank});
    for (const auto& [output, is_optional] : used) {
      const std::string argument = output == kEveryOutput ? "outputs" : with_name("outputs", output);
      reader.keys.push_back({key, {}, argument, LinkKind::dependency, evidence, rank, output, is_optional});
    }
  }
  keys.unread_readers.push_back(std::move(reader));
}

// What a variable and an output may have in common.
struct ValueKeys {
  std::string whole;                     // empty for none
  std::vector<std::string> identifiers;  // that it is or holds, as LinkContext::key_of gives them
  LinkEvidence evidence = LinkEvidence::equal_value;
};

ValueKeys keys_by_name(const std::string& name) { return {"named " + name, {}, LinkEvidence::equal_name}; }

// `path` starts with the name of the variable or the output.
ValueKeys keys_of_scalar(const AttributePath& path, Json scalar, const LinkContext& context) {
  const std::string_view text = scalar.text();
  std::string last_name;
  bool is_secret = context.secrets().is_secret(text);
  for (const PathStep& step : path) {
    if (const auto* name = std::get_if<std::string>(&step)) is_secret = is_secret_name(last_name = *name) || is_secret;
  }
  if (is_secret) return path.size() == 1 ? keys_by_name(last_name) : ValueKeys();
  ValueKeys keys;
  for (const std::string_view identifier : identifiers_in(text)) {
    std::string key = context.key_of({"id", std::string(identifier)});
    if (key.empty()) continue;
    if (identifier == text) keys.whole = "value " + key;
    keys.identifiers.push_back(std::move(key));
  }
  if (!keys.identifiers.empty()) keys.evidence = LinkEvidence::equal_identifier;
  if (!keys.whole.empty()) return keys;
  // Too many things are `true` or 443, so those must have the same name as well.
  keys.whole = "value " + state_digest("value", scalar.is_string() ? "" : last_name, text).substr(0, kValueDigits);
  return keys;
}

bool is_secret_block(const LinkContext& context, NodeId node) {
  const ById<NodeId, bool>& secret = context.secrets().secret_blocks;
  return node < secret.size() && secret[node];
}

void publish_values(const Workspace& workspace, const LinkContext& context, LinkKeys& keys) {
  for (const auto& [name, output] : workspace.outputs) {
    const std::optional<NodeId> node = workspace.find_node({{}, NodeKind::output, "", name});
    if (!node) continue;
    const auto add = [&](AttributePath path, const ValueKeys& found) {
      if (found.whole.empty() || (found.identifiers.empty() && !workspace.may_be_unit)) return;
      path.insert(path.begin(), "outputs");
      ProducerKey key{
          .key = found.whole, .producer = *node, .attribute = tfreach::to_string(path), .output = kEqualOutput};
      keys.producer_keys.push_back(key);
      for (const std::string& identifier : found.identifiers) {
        key.key = "part " + identifier;
        if (found.whole != "value " + identifier) keys.producer_keys.push_back(key);
      }
    };
    AttributePath path{name};
    if (output.sensitive || is_secret_block(context, *node)) {
      add(path, keys_by_name(name));
      continue;
    }
    for_each_scalar(output.value, path, [&](const AttributePath& steps, Json scalar) {
      add(steps, keys_of_scalar(steps, scalar, context));
    });
  }
}

void link_by_value(const PassedPart& part, const LinkContext& context, UnreadReader& variable) {
  const bool is_secret = !part.is_copy || is_secret_block(context, part.reader);
  if (is_secret && !part.within.empty()) return;
  const ValueKeys found = is_secret ? keys_by_name(variable.address.name)
                                    : keys_of_scalar(parse_attribute_path(part.attribute), part.value, context);
  const auto add = [&](std::string key, LinkEvidence evidence, ValueRank rank) {
    variable.keys.push_back(
        {std::move(key), {}, part.attribute, LinkKind::dependency, evidence, rank, kEqualOutput, true});
  };
  if (!found.whole.empty()) add(found.whole, found.evidence, by_whole_value);
  for (const std::string& identifier : found.identifiers) {
    if (found.whole != "value " + identifier) add("value " + identifier, found.evidence, by_inner_identifier);
    add("part " + identifier, LinkEvidence::equal_value, by_inner_identifier);
  }
}

}  // namespace

void link_dependencies(const Workspace& workspace, const PassedParts& passed, const LinkContext& context,
                       LinkKeys& keys) {
  if (!workspace.root.empty() && !workspace.blocks.empty())
    keys.producer_keys.push_back({key_of_root(workspace, workspace.root)});
  publish_values(workspace, context, keys);
  for (const Dependency& dependency : workspace.dependencies) link_dependency(workspace, dependency, keys);
  for (const auto& [variable, parts] : passed) {
    const NodeId node = parts.front().reader;
    if (workspace.address(node).kind != NodeKind::variable) continue;
    UnreadReader reader{workspace.address(node), node};
    for (const PassedPart& part : parts) link_by_value(part, context, reader);
    if (!reader.keys.empty()) keys.unread_readers.push_back(std::move(reader));
  }
}

}  // namespace tfreach::ingest
