#include "ingest/read/state/raw_state.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ingest/read/state/checks.hpp"
#include "ingest/read/state/flatmap.hpp"
#include "ingest/read/state/objects.hpp"
#include "ingest/read/state/sensitive.hpp"

namespace tfreach::ingest {
namespace {

// A dynamically typed attribute is stored as {value, type}.
bool is_wrapped(const JsonMember& attribute) {
  if (attribute.value.members().size() != 2 || attribute.value.find("value") == nullptr) return false;
  const Json type = attribute.value["type"];
  const std::string_view name = type.items().empty() ? type.text() : type.items().front().text();
  return type.is_array() ? name == "list" || name == "set" || name == "map" || name == "object" || name == "tuple"
                         : name == "string" || name == "number" || name == "bool" || name == "dynamic";
}

void unwrap(const Json& attributes, StateObject& object, JsonArena& arena) {
  const auto all = attributes.members();
  object.values = attributes;
  if (std::none_of(all.begin(), all.end(), is_wrapped)) return;
  std::vector<JsonMember> members(all.begin(), all.end());
  std::vector<JsonMember> types;
  for (JsonMember& member : members) {
    if (!is_wrapped(member)) continue;
    types.push_back({member.key, member.value["type"]});
    member.value = member.value["value"];
  }
  object.values = arena.object(members);
  object.types = arena.object(types);
}

std::vector<AttributePath> to_paths(const Json& sensitive_attributes) {
  std::vector<AttributePath> paths;
  for (const Json& steps : sensitive_attributes.items()) {
    AttributePath& path = paths.emplace_back();
    for (const Json& step : steps.items()) {
      const Json key = step["value"].is_object() ? step["value"]["value"] : step["value"];
      if (key.is_object() || key.is_array()) break;
      path.push_back(to_step(key));
    }
  }
  return paths;
}

class RawStateReader {
 public:
  explicit RawStateReader(Workspace& workspace) : workspace_(workspace), arena_(workspace.arena) {}

  void read(const Document& document) {
    JsonCursor::read_document(document, [&](std::string_view key, JsonCursor& value) {
      if (key == "version" && to_integer(value.text()).value_or(0) > 4) {
        value.fail("raw states newer than version 4 are not supported; export it with `terraform show -json`");
      }
      if (key == "terraform_version") state_.terraform_version = value.text();
      if (key == "lineage") workspace_.lineage = value.text();
      if (key == "serial") workspace_.serial = to_integer(value.text());
      if (key == "outputs") state_.outputs = value.read(arena_);
      if (key == "check_results") state_.checks = read_raw_checks(value.read(arena_));
      if (key == "resources" || key == "modules") {
        state_.objects.clear();
        value.each_item([&](JsonCursor& entry) { key == "resources" ? read_resource(entry) : read_old_module(entry); });
      }
    });
    add_state(std::move(state_), Origin::state, workspace_);
  }

 private:
  void read_resource(JsonCursor& resource) {
    AddressFields fields;
    std::string provider;
    const std::size_t first = state_.objects.size();
    resource.each_member([&](std::string_view key, JsonCursor& value) {
      if (fields.read(key, value)) return;
      if (key == "provider") provider = value.text();
      if (key == "instances") {
        state_.objects.resize(first);
        value.each_item([&](JsonCursor& instance) { state_.objects.push_back(read_instance(instance)); });
      }
    });
    Address address = fields.resolve(resource);
    for (StateObject& object : std::span(state_.objects).subspan(first)) {
      address.key = std::move(object.address.key);
      object.address = address;
      if (object.provider_configuration.empty()) object.provider_configuration = provider;
      object.provider = provider_source(object.provider_configuration);
    }
  }

  StateObject read_instance(JsonCursor& instance) {
    StateObject object;
    std::vector<std::uint32_t> relative;
    instance.each_member([&](std::string_view key, JsonCursor& value) {
      if (key == "index_key") object.address.key = read_instance_key(value);
      if (key == "status") object.tainted = value.text() == "tainted";
      if (key == "deposed") object.deposed = value.text();
      if (key == "provider") object.provider_configuration = value.text();
      if (key == "attributes") unwrap(value.read(arena_), object, arena_);
      if (key == "attributes_flat") object.values = expand_flatmap(value.read(arena_), arena_);
      if (key == "sensitive_attributes") object.sensitive = to_paths(value.read(arena_));
      if (key == "dependencies") object.dependencies = state_.dependencies.read_list(value);
      if (key == "depends_on") relative = state_.dependencies.read_list(value);
      if (key == "create_before_destroy") object.create_before_destroy = value.is_true();
    });
    object.relative_dependencies = object.dependencies.empty();
    if (object.relative_dependencies) object.dependencies = std::move(relative);
    return object;
  }

  // Up to version 3, resources are keyed by `type.name.index` within modules.
  void read_old_module(JsonCursor& entry) {
    const Json module = entry.read(arena_);
    const auto names = module["path"].items();
    std::string path;
    for (std::size_t depth = 1; depth < names.size(); ++depth) {
      path.append(depth == 1 ? "module." : ".module.").append(names[depth].text());
    }
    if (path.empty()) state_.outputs = module["outputs"];
    for (const auto& [name, output] : module["outputs"].members()) {
      if (!output["sensitive"].is_true()) continue;
      const Address origin{parse_module_path(path).value_or(ModulePath()), NodeKind::output, "", std::string(name)};
      workspace_.marked_values.push_back({output["value"], origin});
    }
    for (const auto& [key, resource] : module["resources"].members()) {
      AddressFields fields{.address = key, .module = path};
      const std::size_t dot = key.rfind('.');
      if (const auto index = to_integer(key.substr(dot + 1)); index && parse_address(key.substr(0, dot))) {
        fields.address = key.substr(0, dot);
        fields.key = *index;
      }
      read_old_resource(fields.resolve(entry), resource);
    }
  }

  void read_old_resource(const Address& address, const Json& resource) {
    const auto add = [&](const Json& instance, std::string deposed) {
      if (!instance.is_object()) return;
      const auto given = instance["attributes"].members();
      std::vector<JsonMember> flat{{"id", instance["id"]}};
      flat.insert(flat.end(), given.begin(), given.end());
      StateObject object{address, std::move(deposed), provider_source(resource["provider"].text()),
                         expand_flatmap(arena_.object(flat), arena_)};
      for (const Json& name : resource["depends_on"].items()) {
        object.dependencies.push_back(state_.dependencies.add(name.text()));
      }
      object.relative_dependencies = true;
      object.tainted = instance["tainted"].is_true();
      state_.objects.push_back(std::move(object));
    };
    add(resource["primary"], "");
    // Deposed objects had no keys yet, so they are numbered.
    int number = 0;
    for (const Json& instance : resource["deposed"].items()) add(instance, fmt::format("{:08x}", ++number));
  }

  Workspace& workspace_;
  JsonArena& arena_;
  State state_;
};

}  // namespace

void read_raw_state(const Document& document, Workspace& workspace) { RawStateReader(workspace).read(document); }

}  // namespace tfreach::ingest
