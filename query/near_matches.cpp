#include "query/near_matches.hpp"

#include <algorithm>

#include "query/find/ranges.sql.hpp"
#include "query/find/roles.sql.hpp"
#include "query/find/spelled_alike.sql.hpp"
#include "schema/ascii.hpp"
#include "schema/catalogue/by_hand/address_ranges.tsv.hpp"
#include "schema/identifier.hpp"
#include "schema/tsv.hpp"

namespace tfreach::query {
namespace {

constexpr std::size_t kMostNear = 20;
constexpr std::size_t kShortestPart = 3;
// Looking inside values reads every identifier in the store. Further terms are only tried as the beginning of one.
constexpr std::size_t kMostScans = 20;

bool is_ip(Shape shape) { return shape == Shape::private_ip || shape == Shape::public_ip; }

}  // namespace

void NearSearch::complete(FoundTerm& found) {
  if (found.is_owned()) return;
  const std::string& term = found.term;
  if (is_ip(shape_of(term))) {
    add_ranges(found, term);
  } else if (const std::string address = address_in_host_name(term); !address.empty()) {
    if (!add_implied(found, address, NearMatch::host_name)) add_ranges(found, address);
  } else if (const std::string bucket(bucket_of_object(term)); !bucket.empty()) {
    if (term.starts_with("gs:") || !add_implied(found, "arn:aws:s3:::" + bucket, NearMatch::bucket_object))
      add_implied(found, bucket, NearMatch::bucket_object);
  } else if (!add_role(found)) {
    // The same id in another letter case is a better answer than an identifier that is only a part of the term.
    if (found.holders.empty()) add_spelled_alike(found);
    if (found.near.empty()) add_enclosed(found);
  }
  if (found.near.size() <= kMostNear) return;
  found.near_left_out += found.near.size() - kMostNear;
  found.near.resize(kMostNear);
}

Gaps NearSearch::remarks() const {
  Gaps remarks;
  for (const std::string& workspace : without_ranges_) remarks.push_back({Gap::Code::unknown_ranges, workspace});
  return remarks;
}

bool NearSearch::add_implied(FoundTerm& found, const std::string& identifier, NearMatch match) {
  const FoundTerm implied = find_exactly(session_, identifier);
  const auto add = [&](const Occurrence& place) -> Near& {
    Near& near = found.near.emplace_back(Near{place, match});
    near.term = found.term;
    return near;
  };
  for (const Owner& owner : implied.owners) add(owner);
  if (implied.owners.empty()) {
    for (const FormerOwner& owner : implied.former_owners) add(owner).gone_at = owner.gone_at;
  }
  if (!implied.is_owned()) {
    for (const Holder& holder : implied.holders) add(holder);
  }
  return implied.is_exact();
}

bool NearSearch::add_role(FoundTerm& found) {
  const std::string role = role_of_session(found.term);
  if (role.empty()) return false;
  const std::size_t name = role.rfind('/');
  const Table arns = session_.ask(embedded::roles_sql, {{"roles", role.substr(0, name)}, {"name", role.substr(name)}});
  for (const std::string& arn : arns.texts("value")) add_implied(found, arn, NearMatch::assumed_role);
  // A server's session is named after the server.
  for (const std::string_view id : prefixed_ids_in(found.term)) add_implied(found, std::string(id), NearMatch::within);
  return true;
}

void NearSearch::add_enclosed(FoundTerm& found) {
  std::set<std::string> tried{found.term};
  const auto add = [&](std::string_view text) {
    const std::string identifier(text);
    if (!tried.insert(identifier).second) return false;
    if (add_implied(found, identifier, NearMatch::within)) return true;
    if (is_ip(shape_of(identifier))) add_ranges(found, identifier);
    return false;
  };
  // A self link and a full resource name have the path that the state has as the id.
  if (add(canonical_identifier(found.term, shape_of(found.term)))) return;
  for (const std::string_view id : prefixed_ids_in(found.term)) add(id);
  for (const std::string_view token : tokens_of(found.term)) {
    for (const std::string_view identifier : identifiers_within(token)) add(identifier);
  }
  for (const std::string_view outer : enclosing_identifiers(found.term)) {
    if (found.near.empty()) add(outer);
  }
}

void NearSearch::add_ranges(FoundTerm& found, const std::string& address) {
  if (!ranges_) {
    std::vector<Cell> rules;
    for (const TsvLine& line : read_tsv(embedded::address_ranges_tsv)) rules.push_back(cell_from(line.fields));
    ranges_ = rows_as<Near>(session_.ask(embedded::ranges_sql, {{"rules", json_array(rules)}}));
  }
  for (const NearMatch match : {NearMatch::subnet, NearMatch::network}) {
    const std::size_t before = found.near.size();
    for (const Near& range : *ranges_) {
      if (range.value.empty()) without_ranges_.insert(range.workspace);
      if (range.match == match && range_has(range.value, address)) found.near.emplace_back(range).term = found.term;
    }
    if (found.near.size() > before) return;
  }
}

void NearSearch::add_spelled_alike(FoundTerm& found) {
  const std::optional<TagTerm> tag = as_tag(found.term);
  const std::string text = tag ? tag->value : found.term;
  if (text.size() < kShortestPart) return;
  const std::string start = ++scans_ <= kMostScans ? "" : text;
  const Table alike =
      session_.ask(embedded::spelled_alike_sql, {{"term", found.term},
                                                 {"text", in_lower_case(text)},
                                                 {"start", start},
                                                 {"tag_step", tag ? Cell(in_lower_case(tag->step)) : Cell()},
                                                 {"most", kMostNear}});
  found.near = rows_as<Near>(alike);
  if (!alike.empty()) found.near_left_out = static_cast<std::size_t>(alike[0]["total"].integer()) - alike.size();
}

}  // namespace tfreach::query
