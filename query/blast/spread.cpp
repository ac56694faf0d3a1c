#include "query/blast/spread.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "query/blast/large_outputs.hpp"
#include "query/blast/read_attributes.sql.hpp"
#include "query/blast/spread.sql.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::query {
namespace {

constexpr std::int64_t kFewParts = 32;  // of an output; those of a larger one are held back

// An arrival as spread.sql takes it. The store's table `path` may lack this path, so it is taken apart here.
Cell as_json(const Arrival& arrival) {
  const std::vector<std::string_view> enclosing = enclosing_paths(arrival.argument);
  const std::string_view name = enclosing.empty() ? "" : enclosing.front();
  std::vector<Cell> parts;
  parts.reserve(enclosing.size());
  for (const std::string_view outer : enclosing) parts.emplace_back(outer.substr(name.size()));
  return json_object({{"id", arrival.id},
                      {"reader", arrival.reader},
                      {"linked", arrival.linked},
                      {"path", arrival.argument},
                      {"name", name},
                      {"parts", json_array(parts)},
                      {"effect", arrival.effect},
                      {"flow", arrival.flow},
                      {"link", arrival.link},
                      {"evidence", arrival.link ? Cell(arrival.evidence) : Cell()},
                      {"doubt", arrival.doubt},
                      {"unknown", arrival.unknown},
                      {"after_apply", arrival.after_apply},
                      {"via", arrival.via},
                      {"attribute", arrival.attribute},
                      {"side_effects", arrival.side_effects}});
}

// An object that is replaced for another reason takes the new value of an ignored argument too. That needs two arrivals
// at once, which a recursive query cannot see.
class IgnoredArguments {
 public:
  // Takes in further arrivals, and returns the ignored ones that now take effect.
  std::vector<Arrival> taken_after(std::span<const Arrival> arrivals) {
    std::set<std::int64_t> concerned;
    for (const Arrival& arrival : arrivals) {
      if (arrival.effect == EffectKind::replace || arrival.effect == EffectKind::create) {
        replaced_[arrival.id] = std::max(replaced_[arrival.id], arrival.certainty());
      } else if (arrival.flow == FlowKind::ignored && arrival.effect == EffectKind::note) {
        ignored_[arrival.id].push_back(arrival);
      }
      if (ignored_.contains(arrival.id) && replaced_.contains(arrival.id)) concerned.insert(arrival.id);
    }
    std::vector<Arrival> taken;
    for (const std::int64_t id : concerned) {
      for (Arrival one : ignored_[id]) {
        one.effect = EffectKind::relay;
        if (replaced_[id] == Certainty::possible) one.doubt = Doubt::possible_cause;
        if (taken_.emplace(id, one.argument, one.certainty(), one.unknown, one.after_apply).second)
          taken.push_back(std::move(one));
      }
    }
    return taken;
  }

 private:
  std::map<std::int64_t, Certainty> replaced_;
  std::map<std::int64_t, std::vector<Arrival>> ignored_;
  std::set<std::tuple<std::int64_t, std::string, Certainty, bool, AfterApply>> taken_;
};

// Most ignored arguments are read by nothing, and are not worth another round.
void keep_those_read(Session& session, std::vector<Arrival>& arrivals) {
  if (arrivals.empty()) return;
  std::set<std::int64_t> ids;
  for (const Arrival& arrival : arrivals) ids.insert(arrival.id);
  std::map<std::int64_t, std::vector<std::string>> read;
  for (const Row row : session.look_up(embedded::read_attributes_sql, {{"instances", cell_from(ids)}}))
    read[row["producer"].integer()].push_back(row["attribute"].text());
  std::erase_if(arrivals, [&](const Arrival& arrival) {
    return std::none_of(read[arrival.id].begin(), read[arrival.id].end(),
                        [&](const std::string& attribute) { return overlaps(attribute, arrival.argument); });
  });
}

// A plan may change many parts of an output at once, so the first arrivals are held back as spread.sql holds back later
// ones. See large_outputs.hpp.
void hold_back_large_outputs(std::vector<Arrival>& arrivals) {
  std::map<std::int64_t, std::int64_t> parts;
  const auto is_part = [](const Arrival& one) {
    return one.effect == EffectKind::relay && one.argument.starts_with("outputs.");
  };
  for (const Arrival& arrival : arrivals) {
    if (is_part(arrival)) ++parts[arrival.id];
  }
  for (Arrival& arrival : arrivals) {
    if (is_part(arrival) && parts[arrival.id] > kFewParts) arrival.reader = Arrival::kHeldBack;
  }
}

auto identity_of(const Arrival& one) {
  return std::tuple(one.id, one.argument, one.effect, one.flow, one.link, one.doubt, one.unknown, one.after_apply,
                    one.via, one.attribute, one.evidence);
}

}  // namespace

// Each round starts only from what the last one led to, so a long chain of them takes linear time.
std::vector<Arrival> spread(Session& session, const std::vector<Arrival>& first,
                            const std::vector<std::int64_t>& planned) {
  std::vector<std::int64_t> lost;
  for (const Arrival& arrival : first) {
    if (arrival.effect == EffectKind::create) lost.push_back(arrival.id);
  }
  const auto round_from = [&](const std::vector<Arrival>& start) {
    std::vector<Cell> given(start.size());
    std::transform(start.begin(), start.end(), given.begin(), as_json);
    return rows_as<Arrival>(session.ask(embedded::spread_sql, {{"arrivals", json_array(given)},
                                                               {"lost", json_array(lost)},
                                                               {"planned", json_array(planned)},
                                                               {"few_parts", kFewParts}}));
  };
  std::vector<Arrival> all = first;
  hold_back_large_outputs(all);
  all = round_from(all);
  IgnoredArguments ignored;
  std::set<decltype(identity_of(Arrival()))> seen;
  for (std::size_t done = 0;;) {
    const std::span<const Arrival> latest = std::span(all).subspan(std::exchange(done, all.size()));
    std::vector<Arrival> start = ignored.taken_after(latest);
    keep_those_read(session, start);
    std::ranges::move(addressed_to_readers(session, latest), std::back_inserter(start));
    if (start.empty()) return all;
    if (seen.empty()) std::ranges::transform(all, std::inserter(seen, seen.end()), identity_of);
    for (Arrival& arrival : round_from(start)) {
      const bool is_repeat = arrival.reader && arrival.reader != Arrival::kHeldBack;
      if (!is_repeat && seen.insert(identity_of(arrival)).second) all.push_back(std::move(arrival));
    }
  }
}

}  // namespace tfreach::query
