#include "query/find.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "query/find/alert.hpp"
#include "query/find/gone_with.sql.hpp"
#include "query/find/known_names.sql.hpp"
#include "query/json.hpp"
#include "query/links/aliases.sql.hpp"
#include "query/links/former_owners.sql.hpp"
#include "query/links/holders.sql.hpp"
#include "query/links/owners_of.sql.hpp"
#include "query/near_matches.hpp"
#include "schema/ascii.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"
#include "schema/error.hpp"
#include "schema/identifier.hpp"
#include "store/ids.hpp"

namespace tfreach::query {
namespace {

const Cell& identity_paths() {
  static const Cell paths = cell_from(names_under(Convention::identity));
  return paths;
}

// For the queries in query/links/, each of which uses some of these.
Parameters parameters_of(const std::string& term, const std::vector<std::string>& spellings) {
  const std::optional<TagTerm> tag = as_tag(term);
  const bool is_host = term.find('.') != std::string::npos && term.find(':') == std::string::npos;
  return {{"term", term},
          {"spellings", json_array(spellings)},
          {"identity_paths", identity_paths()},
          {"host", is_host ? Cell(term) : Cell()},
          {"tag_step", tag ? Cell(tag->step) : Cell()},
          {"tag_value", tag ? Cell(tag->value) : Cell()}};
}

void add_spellings(std::vector<std::string>& spellings, const std::vector<std::string>& identifiers) {
  for (const std::string& identifier : identifiers) {
    for (std::string& spelling : spellings_of(identifier)) spellings.push_back(std::move(spelling));
  }
}

// The mentions that are terms: all that are identifiers by their shape, and the others where the store knows them.
// Plain words are the last resort, since a sentence may well have `main` or `default` in it.
std::vector<std::string> terms_in(Session& session, std::string_view text) {
  const std::vector<Mention> mentions = mentions_in(text);
  std::vector<std::string> names;
  for (const Mention& mention : mentions) {
    if (mention.kind != Mention::Kind::identifier) names.push_back(mention.text);
  }
  const auto found = session.look_up(embedded::known_names_sql, {{"names", json_array(names)}}).texts("name");
  const std::set<std::string> known(found.begin(), found.end());
  std::vector<std::string> terms;
  std::vector<std::string> words;
  for (const Mention& mention : mentions) {
    if (mention.kind != Mention::Kind::identifier && !known.contains(mention.text)) continue;
    (mention.kind == Mention::Kind::word ? words : terms).push_back(mention.text);
  }
  return terms.empty() ? words : terms;
}

// What a term stands for. One that was pasted with its quotes, its comma or its whole line is read as an alert is.
std::vector<std::string> terms_meant(Session& session, const std::string& term) {
  const std::vector<std::string_view> tokens = tokens_of(term);
  const bool is_tag = term.find('=') != std::string::npos && term.find_first_of(kSpace) == std::string::npos &&
                      term.find_first_of("{\",") == std::string::npos;
  const bool is_bare = tokens.empty() || tokens.front() == term;
  if (is_bare || is_tag || find_exactly(session, term).is_exact()) return {term};
  if (tokens.size() == 1) return {std::string(tokens.front())};
  // It may also be a name with spaces, or an address with a key.
  const bool is_text = std::ranges::count(mentions_in(term), Mention::Kind::identifier, &Mention::kind) > 0 ||
                       term.find("\":") != std::string::npos;
  const std::vector<std::string> inside = is_text ? terms_in(session, term) : std::vector<std::string>();
  return inside.empty() ? std::vector{term} : inside;
}

void check_request(const FindRequest& request) {
  const auto is_blank = [](const std::string& text) { return trimmed(text).empty(); };
  if (std::ranges::any_of(request.terms, is_blank) || (request.terms.empty() && is_blank(request.text))) {
    throw Error(
        ErrorCode::usage,
        "TERM is empty. Give an id, an ARN, a name, an IP address or TAG=VALUE, or an alert on standard input.");
  }
  if (request.text.size() > kLongestAlert) {
    throw Error(ErrorCode::limit,
                fmt::format("the text is longer than {} MiB. Give only the lines that matter.", kLongestAlert >> 20));
  }
}

std::vector<std::string> terms_of(Session& session, const FindRequest& request) {
  std::vector<std::string> terms;
  std::set<std::string> seen;
  const auto add = [&](const std::vector<std::string>& more) {
    for (const std::string& term : more) {
      if (seen.insert(term).second) terms.push_back(term);
    }
    if (terms.size() <= kMostTerms) return;
    throw Error(ErrorCode::limit,
                fmt::format("that is more than {} identifiers. Give only the lines that matter.", kMostTerms));
  };
  for (const std::string& term : request.terms) add(terms_meant(session, term));
  if (!request.text.empty()) add(terms_in(session, request.text));
  return terms;
}

}  // namespace

std::optional<TagTerm> as_tag(const std::string& term) {
  const std::size_t equals = term.find('=');
  if (equals == std::string::npos || equals == 0) return std::nullopt;
  // A first step is spelled without its dot, so this one is put after a name that is then cut off.
  return TagTerm{.step = with_name("_", term.substr(0, equals)).substr(1), .value = term.substr(equals + 1)};
}

std::vector<OwnerId> owners_of(Session& session, const std::string& term) {
  return rows_as<OwnerId>(session.look_up(embedded::owners_of_sql, parameters_of(term, spellings_of(term))));
}

std::vector<std::string> aliases_of(Session& session, std::int64_t instance, const std::string& deposed) {
  const Parameters object{{"instance", instance}, {"deposed", deposed}, {"identity_paths", identity_paths()}};
  return session.ask(embedded::aliases_sql, object).texts("value");
}

std::vector<HolderId> holders_of(Session& session, const std::vector<std::string>& identifiers) {
  std::vector<std::string> spellings;
  add_spellings(spellings, identifiers);
  Parameters parameters = parameters_of("", spellings);
  parameters.emplace_back("owners", "[]");
  return rows_as<HolderId>(session.ask(embedded::holders_sql, parameters));
}

std::vector<GoneId> last_owners_of(Session& session, const std::string& term, std::optional<std::int64_t> workspace) {
  auto last = rows_as<GoneId>(session.look_up(embedded::former_owners_sql, parameters_of(term, spellings_of(term))));
  std::erase_if(last, [&](const GoneId& one) { return workspace && store::workspace_of(one.id) != *workspace; });
  if (last.empty() || !owners_of(session, term).empty()) return {};
  std::erase_if(last, [latest = last.front().valid_to](const GoneId& one) { return one.valid_to != latest; });
  for (GoneId& gone : last) {
    gone.identifiers = {gone.value};
    for (const Row row : session.look_up(embedded::gone_with_sql, {{"id", gone.id}, {"time", gone.valid_to}})) {
      // Another network may have the same private address, and another account the same name.
      const Shape shape = shape_of(row["value"].text(), true);
      if (shape != Shape::none && shape != Shape::private_ip) gone.identifiers.push_back(row["value"].text());
    }
  }
  return last;
}

FoundTerm find_exactly(Session& session, const std::string& term) {
  std::vector<std::string> spellings = spellings_of(term);
  Parameters parameters = parameters_of(term, spellings);
  const Table owners = session.ask(embedded::owners_of_sql, parameters);
  FoundTerm found{.term = term,
                  .owners = rows_as<Owner>(owners),
                  .former_owners = rows_as<FormerOwner>(session.ask(embedded::former_owners_sql, parameters))};

  // If the term names one object, others may hold that by another identifier: by its id, say, and not by its ARN.
  if (owners.size() == 1 && owners[0]["is_identity"].integer() != 0) {
    add_spellings(spellings, aliases_of(session, owners[0]["id"].integer(), owners[0]["deposed"].text()));
    parameters = parameters_of(term, spellings);
  }
  parameters.emplace_back("owners", json_array(owners.integers("id")));
  found.holders = rows_as<Holder>(session.ask(embedded::holders_sql, parameters));
  return found;
}

Found find(Session& session, const FindRequest& request) {
  check_request(request);
  Found found;
  NearSearch search(session);
  for (const std::string& term : terms_of(session, request))
    search.complete(found.terms.emplace_back(find_exactly(session, term)));
  const bool lacks_owner =
      found.terms.empty() || std::ranges::any_of(found.terms, [](const FoundTerm& one) { return one.owners.empty(); });
  found.gaps = gaps_of_search(session, topic::kObjects | (lacks_owner ? topic::kIdentifiers : 0));
  append(found.gaps, search.remarks());
  if (found.terms.empty() || std::ranges::any_of(found.terms, &FoundTerm::is_unmatched))
    found.gaps.push_back({Gap::Code::whole_terms_only});
  return found;
}

}  // namespace tfreach::query
