#include "query/show.hpp"

#include "query/show/arguments.sql.hpp"
#include "query/show/attributes.sql.hpp"
#include "query/show/conditions.sql.hpp"
#include "query/show/declared.sql.hpp"
#include "query/show/differing_arguments.sql.hpp"
#include "query/show/linked.sql.hpp"
#include "query/show/moved.sql.hpp"
#include "query/show/neighbours.sql.hpp"
#include "query/show/objects.sql.hpp"
#include "query/show/planned_changes.sql.hpp"
#include "query/show/settings.sql.hpp"

namespace tfreach::query {

Description show(Session& session, const ShowRequest& request) {
  Description found{resolve_even_if_gone(session, request.subject)};
  if (const auto& gone = found.subject.gone) {
    found.former_owners = {*gone};
    for (const Holder& holder : holders_of(session, gone->identifiers)) found.holders.push_back(holder);
  }
  const Cell nodes = json_array(found.subject.nodes);
  const Cell instances = json_array(found.subject.instances);
  const auto fill = [&]<typename Item>(std::vector<Item>& list, std::string_view sql, bool outward = false) {
    list = rows_as<Item>(session.ask(
        sql,
        {{"workspace", found.subject.workspace_id}, {"nodes", nodes}, {"instances", instances}, {"outward", outward}}));
  };
  fill(found.nodes, embedded::declared_sql);
  fill(found.instances, embedded::objects_sql);
  fill(found.changes, embedded::planned_changes_sql);
  fill(found.arguments, embedded::arguments_sql);
  fill(found.differing_arguments, embedded::differing_arguments_sql);
  fill(found.attributes, embedded::attributes_sql);
  fill(found.settings, embedded::settings_sql);
  fill(found.dependencies, embedded::neighbours_sql, /*outward=*/true);
  fill(found.dependents, embedded::neighbours_sql, /*outward=*/false);
  fill(found.links, embedded::linked_sql);
  fill(found.conditions, embedded::conditions_sql);
  fill(found.moves, embedded::moved_sql);
  return found;
}

}  // namespace tfreach::query
