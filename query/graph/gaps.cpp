#include "query/graph/gaps.hpp"

#include "query/graph/pasted_holders.sql.hpp"
#include "query/graph/possible_readers.sql.hpp"
#include "query/graph/thin_workspaces.sql.hpp"
#include "query/graph/unlinked_readers.sql.hpp"
#include "query/json.hpp"

namespace tfreach::query {

std::vector<std::string> thin_workspaces(Session& session, const std::vector<std::string>& workspaces) {
  return session.look_up(embedded::thin_workspaces_sql, {{"workspaces", json_array(workspaces)}}).texts("workspace");
}

Table unlinked_readers(Session& session, const std::vector<std::string>& workspaces) {
  return session.look_up(embedded::unlinked_readers_sql, {{"workspaces", json_array(workspaces)}});
}

std::vector<std::string> possible_readers(Session& session, const std::vector<std::string>& workspaces) {
  return session.look_up(embedded::possible_readers_sql, {{"workspaces", json_array(workspaces)}}).texts("reader");
}

std::vector<std::string> pasted_holders(Session& session, const Subject& subject) {
  return session.look_up(embedded::pasted_holders_sql, {{"instances", json_array(subject.instances)}}).texts("holder");
}

}  // namespace tfreach::query
