// Links from a data source to the managed object that it found.
#include <algorithm>
#include <unordered_set>

#include "ingest/analysis/identity/resource_types.hpp"
#include "ingest/analysis/links/context.hpp"
#include "ingest/analysis/links/searches.hpp"
#include "ingest/analysis/values/attributes.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

enum LookupRank { by_payload = 1, by_identifier, by_object };

const Attribute* find_attribute(const std::vector<Attribute>& attributes, std::string_view path) {
  const auto found = std::find_if(attributes.begin(), attributes.end(), [&](const Attribute& attribute) {
    return attribute.path == path && attribute.role != AttributeRole::value;
  });
  return found == attributes.end() ? nullptr : &*found;
}

// The key of the object's own unique identifier; empty if it has none.
std::string identity_of(InstanceId instance, const LinkContext& context) {
  for (const std::string_view path : names_under(Convention::identity)) {
    const Attribute* attribute = find_attribute(context.attributes_of(instance), path);
    if (attribute != nullptr && is_unique(shape_of(*attribute))) return context.key_of(*attribute);
  }
  return {};
}

// Failing that, its type and its name in the workspace's account.
std::string name_of(InstanceId instance, const std::string& type, const LinkContext& context) {
  const Attribute* name = find_attribute(context.attributes_of(instance), "name");
  const Attribute* id = find_attribute(context.attributes_of(instance), "id");
  if (name == nullptr || id == nullptr || name->value == "default") return {};
  std::string key = type + " " + id->value + " " + context.account();
  std::replace(key.begin(), key.end(), '|', ' ');  // as in the keys that stores of format 1 hold
  return key;
}

std::string object_key(InstanceId instance, const std::string& type, const LinkContext& context) {
  const std::string identity = identity_of(instance, context);
  return identity.empty() ? name_of(instance, type, context) : identity;
}

bool is_lookup(const Address& address) {
  return address.kind == NodeKind::data && !is_state_reader(address) && !finds_no_object(address);
}

class Lookups {
 public:
  Lookups(const Workspace& workspace, const LinkContext& context, LinkKeys& keys)
      : keys_(keys), workspace_(workspace), context_(context) {
    for (const ConsumerKey& key : keys_.consumer_keys) {
      if (key.kind == LinkKind::pasted) pasted_.emplace(key.consumer, key.argument);
    }
  }

  void add_producer(InstanceId id);
  void add_consumer(InstanceId id);
  void add_terms(FlowEnd reader, const GivenValues* evaluated, const std::string& object);

 private:
  std::set<std::string> used_paths(InstanceId id);
  bool is_held_by_a_resource(const std::string& value);
  void add(InstanceId id, const std::string& path, const std::string& key, LinkEvidence evidence, LookupRank rank);

  LinkKeys& keys_;
  const Workspace& workspace_;
  const LinkContext& context_;
  std::set<std::pair<InstanceId, std::string>> pasted_;
  std::unordered_set<std::string> own_keys_;
  std::optional<std::unordered_set<std::string_view>> held_;
};

void Lookups::add_producer(InstanceId id) {
  const RecordedInstance& instance = workspace_.instances[id];
  const auto add_key = [&](const std::string& key, std::string_view attribute) {
    if (own_keys_.insert(key).second) keys_.producer_keys.push_back({key, id, std::string(attribute)});
  };
  const std::string identity = identity_of(id, context_);
  if (identity.empty()) {
    if (const std::string name = name_of(id, instance.address.type, context_); !name.empty()) add_key(name, "id");
  } else if (const auto payload = names_under(Convention::payload, instance.address.type); !payload.empty()) {
    const std::string_view usual = payload.front();
    const std::string_view other = payload.back();
    const bool sets_other = context_.is_configured(id, usual) != context_.is_configured(id, other)
                                ? context_.is_configured(id, other)
                                : workspace_.values[id].before[usual].text().empty();
    add_key(identity + " value", sets_other ? other : usual);
  }
}

bool Lookups::is_held_by_a_resource(const std::string& value) {
  if (!held_) {
    held_.emplace();
    for (InstanceId id{}; id < workspace_.instances.size(); ++id) {
      if (workspace_.instances[id].address.kind != NodeKind::resource) continue;
      for (const Attribute& attribute : context_.attributes_of(id)) held_->insert(attribute.value);
    }
  }
  return held_->contains(value);
}

// Where nothing says which parts are read, they are those whose values turn up in resources.
std::set<std::string> Lookups::used_paths(InstanceId id) {
  const RecordedInstance& instance = workspace_.instances[id];
  std::set<std::string> paths = context_.usage_of(id).paths;
  if (paths.erase("") == 0 && !paths.empty()) return paths;
  const auto payload = names_under(Convention::payload, instance.address.type);
  if (!payload.empty()) paths.emplace(payload.front());
  for (const Attribute& attribute : context_.attributes_of(id)) {
    if (is_unique(shape_of(attribute)) && is_held_by_a_resource(attribute.value)) paths.insert(attribute.path);
  }
  if (paths.empty()) paths.insert("id");
  return paths;
}

void Lookups::add(InstanceId id, const std::string& path, const std::string& key, LinkEvidence evidence,
                  LookupRank rank) {
  // What the workspace manages itself, it reads within the same plan.
  if (key.empty() || context_.owned().contains(key) || own_keys_.contains(key) || pasted_.contains({id, path})) return;
  keys_.consumer_keys.push_back({key, id, path, LinkKind::lookup, evidence, rank});
}

void Lookups::add_consumer(InstanceId id) {
  const RecordedInstance& instance = workspace_.instances[id];
  const bool has_payload = !names_under(Convention::payload, instance.address.type).empty();
  const std::string identity = identity_of(id, context_);
  const std::string object = object_key(id, instance.address.type, context_);
  const std::set<std::string> paths = used_paths(id);
  for (const std::string& path : paths) {
    if (follows(Convention::payload, path, instance.address.type)) {
      if (!identity.empty()) add(id, path, identity + " value", LinkEvidence::same_value, by_payload);
    } else {
      add(id, path, object, LinkEvidence::same_object, by_object);
    }
  }
  for (const Attribute& attribute : context_.attributes_of(id)) {
    const bool is_used = paths.contains(attribute.path) || paths.contains(std::string(root_of(attribute.path)));
    if (is_used && is_unique(shape_of(attribute)) && (!has_payload || is_identifier_path(attribute.path))) {
      add(id, attribute.path, context_.key_of(attribute), LinkEvidence::identifier, by_identifier);
    }
  }
}

void Lookups::add_terms(FlowEnd reader, const GivenValues* evaluated, const std::string& object) {
  for (SearchTerm& term : search_terms_of(workspace_, context_.secrets(), reader, evaluated))
    keys_.search_terms.emplace_back(std::move(term)).object = object;
}

}  // namespace

void link_lookups(const Workspace& workspace, const ValueFlow& flow, const LinkContext& context, LinkKeys& keys) {
  Lookups lookups(workspace, context, keys);
  const auto& instances = workspace.instances;
  for (InstanceId id{}; id < instances.size(); ++id) {
    const bool exists = instances[id].deposed.empty() && !workspace.values[id].before.is_null();
    if (exists && instances[id].address.kind == NodeKind::resource) lookups.add_producer(id);
  }
  for (InstanceId id{}; id < instances.size(); ++id) {
    const Address& address = instances[id].address;
    if (!is_lookup(address)) continue;
    lookups.add_consumer(id);
    const auto evaluated = flow.data_arguments.find(id);
    const std::string found = workspace.values[id].before.is_null() ? "" : object_key(id, address.type, context);
    lookups.add_terms(id, evaluated == flow.data_arguments.end() ? nullptr : &evaluated->second,
                      found.empty() ? any_of_type(address.type) : found);
  }
  if (has_input(workspace, Origin::plan) || has_input(workspace, Origin::state)) return;
  for (NodeId node{}; node < workspace.blocks.size(); ++node) {
    if (is_lookup(workspace.address(node))) lookups.add_terms(node, nullptr, any_of_type(workspace.address(node).type));
  }
}

}  // namespace tfreach::ingest
