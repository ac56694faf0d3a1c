#include "ingest/analysis/flow/roles.hpp"

#include <algorithm>
#include <string>

#include "ingest/analysis/flow/configured.hpp"
#include "schema/conventions.hpp"
#include "schema/identifier.hpp"

namespace tfreach::ingest {
namespace {

// What the catalogue and the declaration say of a schema path, or else of the nearest path around it.
struct PathDescription {
  const Fact* fact = nullptr;
  bool is_own_fact = false;
  const BlockArgument* argument = nullptr;

  bool has_role(SchemaRole role) const { return fact != nullptr && fact->role == role; }
};

PathDescription describe_path(const Workspace& workspace, const ProviderFacts& facts, InstanceId instance,
                              std::string_view schema) {
  PathDescription description;
  for (const std::string_view outer : enclosing_paths(schema)) {
    if (const Fact* fact = fact_of(facts, workspace.instances[instance].address, outer)) {
      description.fact = fact;
      description.is_own_fact = outer == schema;
    }
    if (const BlockArgument* argument = workspace.argument(workspace.instances[instance].node, outer))
      description.argument = argument;
  }
  return description;
}

bool is_never_given(const Address& address, std::string_view root) {
  if (root == "id" || follows(Convention::merged_tags, root)) return true;
  // A data source may be given the ARN of what it is to find.
  return follows(address.kind == NodeKind::data ? Convention::data_result : Convention::identity, root);
}

// Many types make up a name if they are given none, or only a prefix. The state shows both: it keeps the prefix, and a
// name that was made up from nothing has a form of its own. Nothing for an attribute that is no name.
std::optional<Chooser> chooser_of_name(const InstanceValues& values, std::string_view path, bool is_argument) {
  const std::string name = last_name_of(path);
  const std::string_view text = attribute_value(values, path).text();
  const Json siblings = attribute_value(values, parent_of(path));
  const Json* prefix = siblings.find(name + "_prefix");
  for (const std::string_view other : names_under(Convention::name_prefix)) {
    if (prefix == nullptr && name == "name") prefix = siblings.find(other);
  }
  const bool is_id = is_argument && text == values.known()["id"].text() && shape_of(text, true) == Shape::none;
  if (prefix == nullptr && path != "name" && !is_id) return std::nullopt;
  const bool is_made_up = (prefix != nullptr && !prefix->text().empty()) || follows(Convention::generated_name, text);
  return is_made_up ? Chooser::provider : Chooser::configuration;
}

}  // namespace

const Fact* fact_of(const ProviderFacts& facts, const Address& address, std::string_view path) {
  return address.kind == NodeKind::resource ? facts.find({address.type}, path) : nullptr;
}

std::optional<SchemaRole> role_of(const ProviderFacts& facts, const Address& address, std::string_view path) {
  const Fact* fact = fact_of(facts, address, path);
  return fact != nullptr ? fact->role : std::nullopt;
}

Chooser chooser_of(const Workspace& workspace, const ProviderFacts& facts, InstanceId instance, std::string_view path) {
  const Address& address = workspace.instances[instance].address;
  const InstanceValues& values = workspace.values[instance];
  const std::string schema = schema_path(path);
  const PathDescription known = describe_path(workspace, facts, instance, schema);
  const bool is_nested = root_of(schema) != schema;
  if (known.has_role(SchemaRole::computed)) return Chooser::provider;
  if (known.has_role(SchemaRole::required) || known.has_role(SchemaRole::optional)) return Chooser::configuration;
  if (known.argument != nullptr && known.argument->references.empty() && known.argument->name == schema)
    return Chooser::configuration;
  if (known.argument == nullptr && is_never_given(address, root_of(schema))) return Chooser::provider;
  // A plan lists every argument, except for those in dynamic blocks.
  const bool is_declared = workspace.declaration(workspace.instances[instance].node) != nullptr;
  if (is_declared && known.argument == nullptr && !is_nested && !known.has_role(SchemaRole::block))
    return Chooser::provider;
  if (address.kind != NodeKind::resource) return Chooser::either;

  // What extends the object's own id, as the id of a network's subnet does, cannot have been written before it existed.
  const std::string_view text = attribute_value(values, path).text();
  const std::string_view id = values.known()["id"].text();
  if (text.size() > id.size() && text.starts_with(id) && is_unique(shape_of(id))) return Chooser::provider;
  const bool may_be_either = known.is_own_fact && known.has_role(SchemaRole::both);
  // A default comes back after a replacement, just as if it were written.
  if (may_be_either && known.fact->when_unset == WhenUnset::default_value) return Chooser::configuration;
  if (const auto chooser = chooser_of_name(values, path, may_be_either)) return *chooser;
  if (known.is_own_fact || known.fact == nullptr || !is_nested) return Chooser::either;
  // The catalogue lists the computed attributes of each block that the probe entered. Of other blocks, the provider is
  // taken to fill in identifiers only.
  const bool is_listed_whole = known.has_role(SchemaRole::block) && known.fact->on_unknown.has_value() &&
                               known.fact->when_unset != WhenUnset::unknown;
  return is_listed_whole || shape_of(text) == Shape::none ? Chooser::configuration : Chooser::either;
}

std::string last_name_of(std::string_view path) {
  const AttributePath steps = parse_attribute_path(path);
  const auto last = std::find_if(steps.rbegin(), steps.rend(),
                                 [](const PathStep& step) { return std::holds_alternative<std::string>(step); });
  return last != steps.rend() ? std::get<std::string>(*last) : "";
}

}  // namespace tfreach::ingest
