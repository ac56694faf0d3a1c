#include "store/paths.hpp"

#include <SQLiteCpp/VariadicBind.h>

#include <unordered_set>

#include "schema/attribute_path.hpp"

namespace tfreach::store {
namespace {

// A row is that of its parent, ?2, with one step more.
constexpr const char* kInsertPath = R"(
INSERT OR IGNORE INTO path
SELECT ?1, ?3, json_insert(parts, '$[#]', ?4), json_insert(schema_forms, '$[#]', ?5), ?6 FROM path WHERE text = ?2)";

constexpr const char* kSelectUsedPaths = R"(
SELECT attribute FROM flow_history UNION SELECT argument FROM flow_history
UNION SELECT attribute FROM producer_key_history UNION SELECT argument FROM consumer_key_history)";

}  // namespace

std::vector<std::string> paths_in(const Snapshot& snapshot) {
  std::unordered_set<std::string_view> paths;
  for (const Flow& flow : snapshot.flows) paths.insert({flow.attribute, flow.argument});
  for (const ProducerKey& key : snapshot.producer_keys) paths.insert(key.attribute);
  for (const ConsumerKey& key : snapshot.consumer_keys) paths.insert(key.argument);
  for (const UnreadReader& reader : snapshot.unread_readers) {
    for (const ConsumerKey& key : reader.keys) paths.insert(key.argument);
  }
  return {paths.begin(), paths.end()};
}

PathWriter::PathWriter(SQLite::Database& database) : insert_(database, kInsertPath) {}

void PathWriter::add(const std::string& path) {
  if (added_.contains(path)) return;
  const std::vector<std::string_view> enclosing = enclosing_paths(path);
  for (const std::string_view outer : enclosing) {
    if (!added_.emplace(outer).second) continue;
    const std::string name(enclosing.front());
    insert_.tryReset();
    SQLite::bind(insert_, std::string(outer), std::string(parent_of(outer)), name,
                 std::string(outer.substr(name.size())), schema_path(outer), outer.ends_with(kShapeStep) ? 1 : 0);
    insert_.exec();
  }
}

void rewrite_paths(SQLite::Database& database) {
  database.exec("DELETE FROM path WHERE text <> ''");
  PathWriter writer(database);
  for (SQLite::Statement used(database, kSelectUsedPaths); used.executeStep();)
    writer.add(used.getColumn(0).getString());
}

}  // namespace tfreach::store
