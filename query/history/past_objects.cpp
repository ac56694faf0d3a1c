#include "query/history/past_objects.hpp"

#include <algorithm>
#include <span>

#include "query/columns.hpp"
#include "query/history/past_attributes.sql.hpp"
#include "query/history/past_drift.sql.hpp"
#include "query/history/past_settings.sql.hpp"

namespace tfreach::query {
namespace {

struct PastAttribute {
  std::int64_t instance = 0;
  std::string path;
  std::string value;
  AttributeRole role = AttributeRole::own;
  TFREACH_COLUMNS(instance, path, value, role)
};

// A path has several rows where it holds a text with identifiers in it. They stand for the text, unless that is kept.
void put_attribute(std::span<const PastAttribute> rows, ValueTree& object) {
  ValueTree& part = object.reach(parse_attribute_path(rows.front().path));
  if (!part.is_empty()) return;  // a setting, which also has its type
  const auto whole = std::ranges::find(rows, AttributeRole::value, &PastAttribute::role);
  if (rows.size() == 1 || whole != rows.end()) {
    part.kind = ValueTree::Kind::string;
    part.text = whole != rows.end() ? whole->value : rows.front().value;
    return;
  }
  part.kind = ValueTree::Kind::list;
  for (const PastAttribute& row : rows) part.parts.push_back({ValueTree::Kind::string, row.value});
}

}  // namespace

std::map<std::int64_t, ValueTree> objects_at(Session& session, const std::vector<std::int64_t>& instances,
                                             Timestamp time, Kept level) {
  const Parameters parameters{{"instances", json_array(instances)}, {"time", time}};
  std::map<std::int64_t, ValueTree> objects;
  for (const std::int64_t id : instances) objects[id].kind = ValueTree::Kind::object;
  if (level >= Kept::settings) {
    for (const Row row : session.ask(embedded::past_settings_sql, parameters))
      objects[row["instance"].integer()] = ValueTree::parse(row["settings"].text());
  }
  auto attributes = rows_as<PastAttribute>(session.ask(embedded::past_attributes_sql, parameters));
  if (level < Kept::values)
    std::erase_if(attributes, [](const PastAttribute& one) { return one.role == AttributeRole::value; });
  for (auto first = attributes.begin(); first != attributes.end();) {
    const auto last = std::find_if(first, attributes.end(), [&](const PastAttribute& other) {
      return other.instance != first->instance || other.path != first->path;
    });
    if (!first->path.empty()) put_attribute({first, last}, objects[first->instance]);
    first = last;
  }
  return objects;
}

WorkspaceDrift drift_at(Session& session, std::int64_t workspace, Timestamp time) {
  WorkspaceDrift drift;
  for (const Row row : session.ask(embedded::past_drift_sql, {{"workspace", workspace}, {"time", time}})) {
    ObjectDrift& object = drift[row["instance"].integer()];
    object.is_gone = Action(row["drift"].text()) == Action::destroy;
    if (!row["path"].is_null())
      object.paths.push_back({row["path"].text(), row["old_value"].text(), row["new_value"].text()});
  }
  return drift;
}

}  // namespace tfreach::query
