#include "preview/stored.hpp"

#include <unordered_map>

#include "ingest/language/hcl/json_value.hpp"
#include "preview/stored_amendments.sql.hpp"
#include "preview/stored_attributes.sql.hpp"
#include "preview/stored_definitions.sql.hpp"
#include "preview/stored_instances.sql.hpp"
#include "preview/stored_links.sql.hpp"
#include "preview/stored_workspace.sql.hpp"

namespace tfreach::preview {
namespace {

struct InstanceRow {
  std::int64_t id = 0;
  std::string address;
  std::string previous_address;
  std::string cloud_id;
  std::string action;
  bool tainted = false;
  bool create_before_destroy = false;
  std::string requirement;
  std::string settings;
  std::string naming_settings;
  std::string tags;
  TFREACH_COLUMNS(id, address, previous_address, cloud_id, action, tainted, create_before_destroy, requirement,
                  settings, naming_settings, tags)
};

struct AmendmentRow {
  std::string type;
  std::string path;
  std::optional<Response> response;
  Response amended{};
  TFREACH_COLUMNS(type, path, response, amended)
};

struct AttributeRow {
  std::int64_t instance = 0;
  std::string path;
  std::string value;
  AttributeRole role{};
  TFREACH_COLUMNS(instance, path, value, role)
};

Instance instance_of(InstanceRow row, Address address) {
  Instance instance{{.address = std::move(address),
                     .previous_address = parse_address(row.previous_address),
                     .in_state = true,
                     .tainted = row.tainted,
                     .create_before_destroy = row.create_before_destroy}};
  instance.set_action(Action(row.action));
  instance.cloud_id = std::move(row.cloud_id);
  instance.settings = std::move(row.settings);
  instance.naming_settings = std::move(row.naming_settings);
  instance.tags = std::move(row.tags);
  return instance;
}

std::vector<std::string> texts_in(const query::Cell& array) {
  if (array.is_null()) return {};
  const hcl::Expr items = hcl::parse_json_value(array.text());
  std::vector<std::string> texts;
  texts.reserve(items.operands.size());
  for (const hcl::Expr& item : items.operands) texts.push_back(item.text);
  return texts;
}

}  // namespace

std::vector<StoredDefinition> stored_definitions(query::Session& session) {
  const query::Table table = session.look_up(embedded::stored_definitions_sql);
  std::vector<StoredDefinition> all = query::rows_as<StoredDefinition>(table);
  for (std::size_t row = 0; row < all.size(); ++row) {
    all[row].backend_config = texts_in(table[row]["backend_config"]);
    all[row].var_files = texts_in(table[row]["var_files"]);
  }
  return all;
}

std::optional<ingest::StoredWorkspace> stored_workspace(query::Session& session, const std::string& name) {
  const query::Table found = session.look_up(embedded::stored_workspace_sql, {{"name", name}});
  if (found.empty()) return std::nullopt;
  ingest::StoredWorkspace stored{.has_state = found[0]["has_state"].integer() != 0,
                                 .terraform_version = found[0]["terraform_version"].text(),
                                 .kept = parse_enum<Kept>(found[0]["kept"].text()).value_or(Kept::identifiers)};
  const query::Parameters workspace{{"id", found[0]["id"]}};
  std::unordered_map<std::int64_t, std::size_t> positions;
  for (InstanceRow& row : query::rows_as<InstanceRow>(session.look_up(embedded::stored_instances_sql, workspace))) {
    std::optional<Address> address = parse_address(row.address);
    if (!address) continue;
    if (!row.requirement.empty()) stored.requirements.emplace(address->type, row.requirement);
    positions[row.id] = stored.instances.size();
    stored.instances.push_back(instance_of(std::move(row), std::move(*address)));
  }
  const query::Table attributes = session.look_up(embedded::stored_attributes_sql, workspace);
  for (AttributeRow& row : query::rows_as<AttributeRow>(attributes)) {
    if (const auto position = positions.find(row.instance); position != positions.end())
      stored.instances[position->second].attributes.push_back({std::move(row.path), std::move(row.value), row.role});
  }
  const query::Table amendments = session.look_up(embedded::stored_amendments_sql, workspace);
  for (AmendmentRow& row : query::rows_as<AmendmentRow>(amendments))
    stored.amendments.push_back({std::move(row.type), std::move(row.path), row.response, row.amended});
  return stored;
}

std::vector<StoredLink> stored_links(query::Session& session) {
  return query::rows_as<StoredLink>(session.look_up(embedded::stored_links_sql));
}

}  // namespace tfreach::preview
