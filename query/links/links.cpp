#include "query/links/links.hpp"

#include "query/json.hpp"
#include "query/links/listed_links.sql.hpp"
#include "query/links/some_readers.sql.hpp"
#include "query/links/stated.sql.hpp"
#include "query/links/unresolved.sql.hpp"
#include "store/ids.hpp"

namespace tfreach::query {

Links list_links(Session& session, std::optional<std::int64_t> workspace) {
  const Parameters range{{"low", store::first_id(workspace.value_or(0))},
                         {"high", workspace ? store::last_id(*workspace) : INT64_MAX}};
  return {rows_as<Link>(session.ask(embedded::listed_links_sql, range)),
          rows_as<UnresolvedLink>(session.ask(embedded::unresolved_sql, {{"workspace", workspace}})),
          stated_links(session, workspace)};
}

std::vector<Stated> stated_links(Session& session, std::optional<std::int64_t> workspace) {
  return rows_as<Stated>(session.ask(embedded::stated_sql, {{"workspace", workspace}}));
}

Cell ids_of_unlinked_readers(Session& session) {
  Table memo = session.look_up("SELECT readers FROM unlinked_reader_memo");
  if (memo.empty() || session.at())
    memo = session.look_up("SELECT json_group_array(consumer) AS readers FROM _unlinked_reader");
  return memo[0]["readers"];
}

SomeReaders unlinked_readers_outside(Session& session, const std::vector<std::string>& workspaces) {
  const Cell readers = ids_of_unlinked_readers(session);
  if (readers.text() == "[]") return {};
  const Table some =
      session.look_up(embedded::some_readers_sql, {{"readers", readers}, {"outside", json_array(workspaces)}});
  return {some.texts("name"), some.empty() ? 0 : static_cast<std::size_t>(some[0]["total"].integer())};
}

}  // namespace tfreach::query
