#include "query/show.hpp"

#include "query/json.hpp"
#include "query/show/checks.sql.hpp"
#include "query/show/declared.sql.hpp"
#include "query/show/kept_values.sql.hpp"
#include "query/show/linked.sql.hpp"
#include "query/show/moved.sql.hpp"
#include "query/show/neighbours.sql.hpp"
#include "query/show/objects.sql.hpp"
#include "query/show/planned_changes.sql.hpp"
#include "query/show/settings.sql.hpp"

namespace tfreach::query {

std::vector<std::pair<std::string, Table>> show(Session& session, const Subject& subject) {
  const Cell nodes = json_array(subject.nodes);
  const Cell instances = json_array(subject.instances);
  const auto ask = [&](std::string_view sql, bool outward = false) {
    return session.ask(
        sql, {{"workspace", subject.workspace_id}, {"nodes", nodes}, {"instances", instances}, {"outward", outward}});
  };
  return {{"nodes", ask(embedded::declared_sql)},
          {"instances", ask(embedded::objects_sql)},
          {"changes", ask(embedded::planned_changes_sql)},
          {"arguments", ask(embedded::settings_sql)},
          {"attributes", ask(embedded::kept_values_sql)},
          {"dependencies", ask(embedded::neighbours_sql, true)},
          {"dependents", ask(embedded::neighbours_sql, false)},
          {"links", ask(embedded::linked_sql)},
          {"conditions", ask(embedded::checks_sql)},
          {"moves", ask(embedded::moved_sql)}};
}

}  // namespace tfreach::query
