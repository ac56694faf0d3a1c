#include "query/find.hpp"

#include "query/json.hpp"
#include "query/links/aliases.sql.hpp"
#include "query/links/former_owners.sql.hpp"
#include "query/links/holders.sql.hpp"
#include "query/links/owners_of.sql.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"
#include "schema/identifier.hpp"

namespace tfreach::query {
namespace {

Parameters parameters_of(const std::string& term, const std::vector<std::string>& spellings) {
  const std::size_t equals = term.find('=');
  const bool is_tag = equals != std::string::npos && equals > 0;
  const bool is_host = term.find('.') != std::string::npos && term.find(':') == std::string::npos;
  return {{"term", term},
          {"spellings", json_array(spellings)},
          {"identity_paths", cell_from(names_under(Convention::identity))},
          {"host", is_host ? Cell(term) : Cell()},
          {"tag_step", is_tag ? Cell(with_name("_", term.substr(0, equals)).substr(1)) : Cell()},
          {"tag_value", is_tag ? Cell(term.substr(equals + 1)) : Cell()}};
}

}  // namespace

std::vector<OwnerId> owners_of(Session& session, std::string_view term) {
  std::vector<std::string> spellings = spellings_of(std::string(term));
  return rows_as<OwnerId>(session.look_up(embedded::owners_of_sql, parameters_of(std::string(term), spellings)));
}

Found find(Session& session, std::string_view term) {
  std::vector<std::string> spellings = spellings_of(std::string(term));
  Parameters parameters = parameters_of(std::string(term), spellings);
  const Table owners = session.ask(embedded::owners_of_sql, parameters);
  Found found{.owners = rows_as<Owner>(owners),
              .former_owners = rows_as<FormerOwner>(session.ask(embedded::former_owners_sql, parameters))};

  // Others may hold the one object that it names by its id, and not by the name or the ARN that was asked for.
  if (owners.size() == 1 && owners[0]["is_identity"].integer() != 0) {
    const Parameters owner{{"instance", owners[0]["id"]},
                           {"deposed", owners[0]["deposed"].text()},
                           {"identity_paths", cell_from(names_under(Convention::identity))}};
    for (const std::string& alias : session.ask(embedded::aliases_sql, owner).texts("value")) {
      for (std::string& spelling : spellings_of(alias)) spellings.push_back(std::move(spelling));
    }
    parameters = parameters_of(std::string(term), spellings);
  }
  parameters.emplace_back("owners", json_array(owners.integers("id")));
  found.holders = rows_as<Holder>(session.ask(embedded::holders_sql, parameters));
  found.gaps = gaps_of_search(session, topic::kObjects | (found.owners.empty() ? topic::kIdentifiers : 0));
  if (found.owners.empty() && found.holders.empty() && found.former_owners.empty()) {
    found.gaps.push_back({Gap::Code::whole_terms_only});
  }
  return found;
}

}  // namespace tfreach::query
