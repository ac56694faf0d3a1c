#include "query/links/links.hpp"

#include "query/json.hpp"
#include "query/links/listed_links.sql.hpp"
#include "query/links/loose_readers.sql.hpp"
#include "query/links/stated.sql.hpp"
#include "query/links/unresolved.sql.hpp"
#include "store/ids.hpp"

namespace tfreach::query {

Links list_links(Session& session, std::optional<std::int64_t> workspace) {
  const Parameters range{{"low", store::first_id(workspace.value_or(0))},
                         {"high", workspace ? store::last_id(*workspace) : INT64_MAX}};
  return {session.ask(embedded::listed_links_sql, range),
          session.ask(embedded::unresolved_sql, {{"workspace", workspace}}),
          session.ask(embedded::stated_sql, {{"workspace", workspace}})};
}

Table loose_readers(Session& session, const std::vector<std::string>& outside) {
  Table readers = session.look_up("SELECT readers FROM loose_reader_memo");
  if (readers.empty() || session.at()) {
    readers = session.look_up("SELECT json_group_array(consumer) AS readers FROM _loose_reader");
  }
  if (readers[0]["readers"].text() == "[]") return {};
  return session.look_up(embedded::loose_readers_sql,
                         {{"readers", readers[0]["readers"]}, {"outside", json_array(outside)}});
}

}  // namespace tfreach::query
