#include "query/history/timeline.hpp"

#include <functional>
#include <utility>

#include "query/cells.hpp"
#include "query/history/recorded_moves.sql.hpp"
#include "query/history/sightings.sql.hpp"
#include "query/json.hpp"
#include "schema/address.hpp"

namespace tfreach::query {
namespace {

constexpr int kMaxHops = 256;

using KeyOf = std::function<std::string(const Sighting&)>;

// A block may name the address, or a resource or module that it lies in.
std::optional<std::string> source_of(const std::string& address, const std::map<std::string, std::string>& moves) {
  for (std::size_t end = address.size(); end != std::string::npos && end > 0;
       end = address.find_last_of(".[", end - 1)) {
    const auto move = moves.find(address.substr(0, end));
    if (move != moves.end()) return move->second + address.substr(end);
  }
  return std::nullopt;
}

class Matcher {
 public:
  Matcher(std::vector<const Sighting*> before, std::vector<const Sighting*> after)
      : before_(std::move(before)), after_(std::move(after)) {}

  // Pairs those left whose key is not empty, and is shared by exactly one on each side.
  void pair_by(const KeyOf& old_key, const KeyOf& new_key) {
    std::map<std::string, std::pair<std::vector<std::size_t>, std::vector<std::size_t>>> sides;
    for (std::size_t at = 0; at < before_.size(); ++at) sides[old_key(*before_[at])].first.push_back(at);
    for (std::size_t at = 0; at < after_.size(); ++at) sides[new_key(*after_[at])].second.push_back(at);
    for (const auto& [key, side] : sides) {
      if (key.empty() || side.first.size() != 1 || side.second.size() != 1) continue;
      pairs_.push_back(
          {std::exchange(before_[side.first[0]], nullptr), std::exchange(after_[side.second[0]], nullptr)});
    }
    std::erase(before_, nullptr);
    std::erase(after_, nullptr);
  }

  const std::vector<const Sighting*>& before() const { return before_; }

  std::vector<Succession> finish() {
    for (const Sighting* gone : before_) pairs_.push_back({gone, nullptr});
    for (const Sighting* come : after_) pairs_.push_back({nullptr, come});
    return std::move(pairs_);
  }

 private:
  std::vector<const Sighting*> before_;
  std::vector<const Sighting*> after_;
  std::vector<Succession> pairs_;
};

}  // namespace

Timeline::Timeline(Session& session, std::int64_t workspace, Timestamp since,
                   const std::vector<std::int64_t>& addresses) {
  const Parameters parameters{{"workspace", workspace}, {"since", since}, {"addresses", json_array(addresses)}};
  const Table spells = session.ask(embedded::sightings_sql, parameters);
  for (const Row row : spells) {
    sightings.push_back({row["id"].integer(), row["address"].text(), row["cloud_id"].text(), row["action"].text(),
                         row["previous_address"].text(), row["valid_from"].integer()});
    if (!row["valid_to"].is_null()) sightings.back().until = row["valid_to"].integer();
  }
  if (spells.empty()) return;
  const Table hops = session.ask(embedded::recorded_moves_sql, parameters);
  for (const Row hop : hops) moves[hop["valid_from"].integer()][hop["to_address"].text()] = hop["from_address"].text();
}

bool Succession::is_replaced() const {
  return before != nullptr && after != nullptr && !before->cloud_id.empty() && !after->cloud_id.empty() &&
         before->cloud_id != after->cloud_id;
}

std::vector<Succession> match_objects(const std::vector<const Sighting*>& before,
                                      const std::vector<const Sighting*>& after,
                                      const std::map<std::string, std::string>& moves) {
  const KeyOf address = [](const Sighting& s) { return s.address; };
  const KeyOf address_and_id = [](const Sighting& s) { return s.cloud_id.empty() ? "" : s.address + ' ' + s.cloud_id; };
  // A bucket's policy has the bucket's id.
  const KeyOf type_and_id = [](const Sighting& s) {
    const auto parsed = parse_address(s.address);
    return s.cloud_id.empty() || !parsed ? "" : parsed->type + ' ' + s.cloud_id;
  };
  Matcher matcher(before, after);
  matcher.pair_by(address_and_id, address_and_id);
  matcher.pair_by(type_and_id, type_and_id);
  std::map<std::string, const Sighting*> vacated;
  for (const Sighting* gone : matcher.before()) vacated.emplace(gone->address, gone);
  matcher.pair_by(address, [&](const Sighting& come) {
    std::optional<std::string> source = come.address;
    for (int hop = 0; source && !vacated.contains(*source) && hop < kMaxHops; ++hop) source = source_of(*source, moves);
    return source.value_or("");
  });
  matcher.pair_by(address, address);
  return matcher.finish();
}

std::vector<Event> events_of(const Succession& succession, const std::string& workspace) {
  const auto [before, after] = succession;
  if (after == nullptr) return {{workspace, before->address, "removed", before->until.value_or(0), before->cloud_id}};
  if (before == nullptr) return {{workspace, after->address, "added", after->from, after->cloud_id}};
  std::vector<Event> events;
  if (succession.is_moved()) {
    events.push_back({workspace, after->address, "moved", after->from, after->cloud_id, before->address});
    if (!after->previous_address.empty()) events.back().detail = "planned, and not yet in the state";
  }
  if (succession.is_replaced()) {
    events.push_back({workspace, after->address, "replaced", after->from, after->cloud_id, "", before->cloud_id});
  }
  return events;
}

Table to_table(const std::vector<Event>& events) {
  Table table{{"workspace", "address", "change", "time", "cloud_id", "previous_address", "previous_id", "detail"}};
  for (const Event& event : events) {
    table.rows.push_back({event.workspace, event.address, event.change, format_time(event.time),
                          text_or_null(event.cloud_id), text_or_null(event.previous_address),
                          text_or_null(event.previous_id), text_or_null(event.detail)});
  }
  return table;
}

}  // namespace tfreach::query
