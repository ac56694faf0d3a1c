#include "ingest/driver/kept_notice.hpp"

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <fmt/core.h>

#include "schema/json_writer.hpp"

namespace tfreach::ingest {
namespace {

constexpr const char* kCountWithoutSettings = R"(
SELECT count(*), count(kept) FROM workspace CROSS JOIN _export AS export ON export.id = workspace.id << 32
WHERE name IN (SELECT value FROM json_each(?)) AND coalesce(kept, 'identifiers') = 'identifiers')";

}  // namespace

std::optional<std::string> notice_of_new_settings(SQLite::Database& database,
                                                  const std::vector<WorkspaceFiles>& workspaces, Kept kept) {
  if (kept != Kept::settings) return std::nullopt;
  std::vector<std::string> names;
  names.reserve(workspaces.size());
  for (const WorkspaceFiles& files : workspaces) names.push_back(files.name);
  SQLite::Statement count(database, kCountWithoutSettings);
  count.bind(1, json_strings(names));
  if (!count.executeStep() || count.getColumn(0).getInt() == 0) return std::nullopt;
  const int declined = count.getColumn(1).getInt();
  return fmt::format(
      "more is now kept than {}: settings, such as ports, sizes, versions and address ranges, but no secret. To "
      "decline, give --no-settings at every ingest; `tfreach forget` removes what is stored already",
      declined == 0 ? "release 1.0.0 kept"
                    : fmt::format("at the last ingest of {} of these workspaces, which had --no-settings", declined));
}

}  // namespace tfreach::ingest
