#include "ingest/analysis/links/context.hpp"

#include <algorithm>
#include <tuple>

#include "ingest/analysis/links/links.hpp"
#include "ingest/analysis/values/attributes.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

bool is_nobodys_arn(std::string_view arn) {
  return arn.ends_with(":root") || account_of(arn, Shape::arn) == "aws" || arn.find('*') != std::string_view::npos;
}

// The locals that only give another name to something, as `network = data.terraform_remote_state.network.outputs`.
// No flow shows an output that is taken from one and does not exist.
std::map<std::string_view, const Reference*> aliases_in(const Module& module) {
  std::map<std::string_view, const Reference*> aliases;
  for (const Declaration& declaration : module.declarations) {
    if (declaration.address.kind != NodeKind::local || declaration.arguments.size() != 1) continue;
    const BlockArgument& value = declaration.arguments.front();
    if (value.references.size() == 1 && value.references.front().text == value.syntax.text()) {
      aliases.emplace(declaration.address.name, &value.references.front());
    }
  }
  return aliases;
}

}  // namespace

LinkContext::LinkContext(const Workspace& workspace, const Secrets& secrets, const StoredValues& stored,
                         const std::vector<Flow>& flows)
    : workspace_(workspace), secrets_(secrets), stored_(stored) {
  find_account();
  find_owned();
  read_configuration();
  for (const Flow& flow : flows) {
    const bool carries_value = flow.kind != FlowKind::defer && flow.kind != FlowKind::trigger;
    if (carries_value && flow.producer.is_instance() &&
        workspace.instances[flow.producer.instance()].address.kind == NodeKind::data) {
      flowing_[flow.producer.instance()].insert(flow.attribute);
    }
  }
}

void LinkContext::find_account() {
  std::map<std::string_view, std::size_t> counts;
  for (const std::vector<Attribute>& attributes : stored_.attributes) {
    for (const Attribute& attribute : attributes) {
      if (!follows(Convention::identity, attribute.path)) continue;
      const std::string_view account = account_of(attribute.value, shape_of(attribute));
      if (!account.empty() && account != "aws") ++counts[account];
    }
  }
  const auto most =
      std::max_element(counts.begin(), counts.end(), [](auto& a, auto& b) { return a.second < b.second; });
  if (most != counts.end()) account_ = most->first;
}

std::string LinkContext::key_of(const Attribute& attribute, std::string_view owner_type) const {
  const Shape shape = shape_of(attribute);
  if (shape == Shape::private_ip) return {};
  if (follows(Convention::bucket_name, attribute.path, owner_type)) {
    if (!is_unique(shape) || shape == Shape::prefixed_id) return "bucket " + attribute.value;
  }
  if (shape == Shape::none) {
    const bool is_role = follows(Convention::role_name, root_of(attribute.path), owner_type);
    return is_role && !account_.empty() ? "role " + attribute.value + " " + account_ : "";
  }
  std::string key = canonical_identifier(attribute.value, shape);
  if (shape == Shape::arn && is_nobodys_arn(key)) return {};
  return shape == Shape::host || shape == Shape::url ? key + " " + account_ : key;
}

void LinkContext::find_owned() {
  const auto& instances = workspace_.instances;
  // Where objects share an identifier it is that of the one that is named by it, and then of the plainest type: the
  // secret and not its version.
  const auto precedence = [&](const OwnIdentifier& own) {
    const Address& address = instances[own.instance].address;
    const std::string& path = own.attribute->path;
    return std::tuple<bool, std::size_t, bool, const Address&>(!follows(Convention::identity, path),
                                                               address.type.size(), path != "arn", address);
  };
  const auto add = [&](std::string key, const OwnIdentifier& own) {
    if (key.empty()) return;
    const auto [known, is_new] = owned_.try_emplace(std::move(key), own);
    if (!is_new && precedence(own) < precedence(known->second)) known->second = own;
  };
  for (InstanceId id{}; id < instances.size(); ++id) {
    const RecordedInstance& instance = instances[id];
    if (!instance.deposed.empty() || workspace_.values[id].before.is_null()) continue;
    for (const Attribute& attribute : attributes_of(id)) {
      if (attribute.role == AttributeRole::own) add(key_of(attribute, instance.address.type), {id, &attribute});
    }
  }
}

void LinkContext::read_configuration() {
  for (const Module& module : workspace_.configuration.modules) {
    const auto aliases = aliases_in(module);
    for (const Declaration& declaration : module.declarations) {
      for (const BlockArgument& argument : declaration.arguments) {
        for (const Reference& reference : argument.references) {
          const auto alias =
              reference.subject.kind == NodeKind::local ? aliases.find(reference.subject.name) : aliases.end();
          const Reference& origin = alias == aliases.end() ? reference : *alias->second;
          if (origin.subject.kind != NodeKind::data || argument.kind == LabelKind::depends_on) continue;
          AttributePath path = origin.rest;
          if (&origin != &reference) path.insert(path.end(), reference.rest.begin(), reference.rest.end());
          if (const auto node = workspace_.find_node(address_in(module.path, origin.subject)))
            referenced_[*node][origin.subject.key].insert(tfreach::to_string(path));
        }
      }
    }
  }
}

Usage LinkContext::usage_of(InstanceId data_source) const {
  Usage usage;
  if (const auto flows = flowing_.find(data_source); flows != flowing_.end()) usage = {flows->second, true};
  const RecordedInstance& instance = workspace_.instances[data_source];
  const auto by_key = referenced_.find(instance.node);
  if (by_key == referenced_.end()) return usage;
  for (const InstanceKey& key : {InstanceKey(), instance.address.key}) {
    const auto paths = by_key->second.find(key);
    if (paths == by_key->second.end()) continue;
    for (const std::string& path : paths->second) {
      // A local that holds all the outputs uses none; the flows say which are taken from it.
      const bool is_whole = path.empty() || path == "outputs" || path == "values" || path == "nonsensitive_values";
      if (!is_whole || !usage.traced) usage.paths.insert(path);
    }
  }
  return usage;
}

const Declaration* LinkContext::declaration_of(InstanceId instance) const {
  return workspace_.declaration(workspace_.instances[instance].node);
}

bool LinkContext::is_configured(InstanceId instance, std::string_view path) const {
  const Declaration* declaration = declaration_of(instance);
  if (declaration == nullptr) return false;
  const std::string in_schema = schema_path(path);
  return std::any_of(declaration->arguments.begin(), declaration->arguments.end(), [&](const BlockArgument& argument) {
    return argument.kind == LabelKind::reference && is_within(in_schema, argument.name);
  });
}

LinkKeys find_link_keys(const Workspace& workspace, const Secrets& secrets, const StoredValues& stored,
                        const ValueFlow& flow) {
  const LinkContext context(workspace, secrets, stored, flow.flows);
  LinkKeys keys;
  for (const auto& [key, own] : context.owned()) keys.producer_keys.push_back({key, own.instance, own.attribute->path});
  link_states(workspace, context, keys);
  link_dependencies(workspace, flow.passed, context, keys);
  link_pasted(workspace, flow, context, keys);
  link_lookups(workspace, flow, context, keys);
  for (ProducerKey& key : keys.producer_keys) {
    if (key.is_of_instance()) key.set_by = flow.configured.of(key.producer->instance(), key.attribute);
  }
  return keys;
}

}  // namespace tfreach::ingest
