#include "query/history/name.hpp"

#include "schema/address.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::query {

Name read_name(Session& session, std::string_view subject) {
  const Table prefixes = session.look_up(
      "SELECT name FROM workspace WHERE substr(:subject, 1, length(name) + 1) = name || ':' ORDER BY length(name) DESC",
      {{"subject", subject}});
  Name name;
  if (!prefixes.empty()) {
    name.workspace = prefixes[0]["name"].text();
    subject.remove_prefix(name.workspace->size() + 1);
  }
  const std::optional<Address> address = parse_address(subject);
  name.text = address ? to_string(*address) : std::string(subject);
  return name;
}

bool lies_within(std::string_view address, std::string_view outer) {
  if (outer.empty()) return false;
  if (is_within(address, outer)) return true;
  const std::optional<Address> parsed = parse_address(address);
  return parsed && is_within(to_string(without_keys(*parsed)), outer);
}

}  // namespace tfreach::query
