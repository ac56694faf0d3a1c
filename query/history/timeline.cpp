#include "query/history/timeline.hpp"

#include <functional>
#include <utility>

#include "query/history/intervals.sql.hpp"
#include "query/history/recorded_moves.sql.hpp"
#include "schema/address.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::query {
namespace {

constexpr int kMaxHops = 256;

using KeyOf = std::function<std::string(const ObjectInterval&)>;

// Where one move takes the object at this address from. A `moved` block may name the address itself, or a resource or
// module that it lies in.
std::optional<std::string> source_of(const std::string& address, const std::map<std::string, std::string>& moves) {
  const std::vector<std::string_view> outers = enclosing_paths(address);
  for (auto outer = outers.rbegin(); outer != outers.rend(); ++outer) {
    const auto move = moves.find(std::string(*outer));
    if (move != moves.end()) return move->second + address.substr(outer->size());
  }
  return std::nullopt;
}

class Matcher {
 public:
  Matcher(std::vector<const ObjectInterval*> before, std::vector<const ObjectInterval*> after)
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

  const std::vector<const ObjectInterval*>& before() const { return before_; }

  std::vector<MatchedObject> finish() {
    for (const ObjectInterval* gone : before_) pairs_.push_back({gone, nullptr});
    for (const ObjectInterval* come : after_) pairs_.push_back({nullptr, come});
    return std::move(pairs_);
  }

 private:
  std::vector<const ObjectInterval*> before_;
  std::vector<const ObjectInterval*> after_;
  std::vector<MatchedObject> pairs_;
};

}  // namespace

Timeline::Timeline(Session& session, std::int64_t workspace, Timestamp since,
                   const std::vector<std::int64_t>& addresses) {
  const Parameters parameters{{"workspace", workspace}, {"since", since}, {"addresses", json_array(addresses)}};
  intervals = rows_as<ObjectInterval>(session.ask(embedded::intervals_sql, parameters));
  if (intervals.empty()) return;
  const Table hops = session.ask(embedded::recorded_moves_sql, parameters);
  for (const Row hop : hops) moves[hop["valid_from"].integer()][hop["to_address"].text()] = hop["from_address"].text();
}

bool MatchedObject::is_replaced() const {
  return before != nullptr && after != nullptr && !before->cloud_id.empty() && !after->cloud_id.empty() &&
         before->cloud_id != after->cloud_id;
}

std::vector<MatchedObject> match_objects(const std::vector<const ObjectInterval*>& before,
                                         const std::vector<const ObjectInterval*>& after,
                                         const std::map<std::string, std::string>& moves) {
  const KeyOf address = [](const ObjectInterval& s) { return s.address; };
  const KeyOf address_and_id = [](const ObjectInterval& s) {
    return s.cloud_id.empty() ? "" : s.address + ' ' + s.cloud_id;
  };
  // A bucket's policy has the bucket's id.
  const KeyOf type_and_id = [](const ObjectInterval& s) {
    const auto parsed = parse_address(s.address);
    return s.cloud_id.empty() || !parsed ? "" : parsed->type + ' ' + s.cloud_id;
  };
  Matcher matcher(before, after);
  matcher.pair_by(address_and_id, address_and_id);
  matcher.pair_by(type_and_id, type_and_id);
  std::map<std::string, const ObjectInterval*> vacated;
  for (const ObjectInterval* gone : matcher.before()) vacated.emplace(gone->address, gone);
  matcher.pair_by(address, [&](const ObjectInterval& come) {
    std::optional<std::string> source = come.address;
    for (int hop = 0; source && !vacated.contains(*source) && hop < kMaxHops; ++hop) source = source_of(*source, moves);
    return source.value_or("");
  });
  matcher.pair_by(address, address);
  return matcher.finish();
}

std::vector<Event> events_of(const MatchedObject& object, const std::string& workspace) {
  const auto [before, after] = object;
  if (after == nullptr)
    return {{workspace, before->address, EventKind::removed, before->until.value_or(0), before->cloud_id}};
  if (before == nullptr) return {{workspace, after->address, EventKind::added, after->from, after->cloud_id}};
  std::vector<Event> events;
  if (object.is_moved()) {
    events.push_back({workspace, after->address, EventKind::moved, after->from, after->cloud_id, before->address});
    if (!after->previous_address.empty()) events.back().detail = EventNote::move_is_pending;
  }
  if (object.is_replaced()) {
    events.push_back({workspace, after->address, EventKind::replaced, after->from, after->cloud_id});
    events.back().previous_id = before->cloud_id;
  }
  return events;
}

}  // namespace tfreach::query
