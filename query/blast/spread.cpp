#include "query/blast/spread.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "query/blast/read_attributes.sql.hpp"
#include "query/blast/spread.sql.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::query {
namespace {

// The store may not have the path, so its pieces go with it.
Cell as_json(const Arrival& arrival) {
  const std::vector<std::string_view> enclosing = enclosing_paths(arrival.argument);
  const std::string_view name = enclosing.empty() ? "" : enclosing.front();
  std::vector<Cell> parts;
  parts.reserve(enclosing.size());
  for (const std::string_view outer : enclosing) parts.emplace_back(outer.substr(name.size()));
  return json_object({{"id", arrival.id},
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
std::vector<Arrival> ignored_but_replaced(const std::vector<Arrival>& arrivals) {
  std::map<std::int64_t, Certainty> replaced;
  for (const Arrival& arrival : arrivals) {
    if (arrival.effect == EffectKind::replace || arrival.effect == EffectKind::create)
      replaced[arrival.id] = std::max(replaced[arrival.id], arrival.certainty());
  }
  std::vector<Arrival> taken;
  for (const Arrival& arrival : arrivals) {
    const bool is_ignored = arrival.flow == FlowKind::ignored && arrival.effect == EffectKind::note;
    if (!is_ignored || !replaced.contains(arrival.id)) continue;
    taken.emplace_back(arrival).effect = EffectKind::relay;
    if (replaced[arrival.id] == Certainty::possible) taken.back().doubt = Doubt::possible_cause;
  }
  return taken;
}

// Most ignored arguments are read by nothing, and are not worth running the whole query again.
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

}  // namespace

std::vector<Arrival> spread(Session& session, const std::vector<Arrival>& first,
                            const std::vector<std::int64_t>& planned) {
  std::vector<Cell> given(first.size());
  std::transform(first.begin(), first.end(), given.begin(), as_json);
  std::set<std::tuple<std::int64_t, std::string, Certainty, bool, AfterApply>> added;
  while (true) {
    std::vector<Arrival> arrivals = rows_as<Arrival>(
        session.ask(embedded::spread_sql, {{"arrivals", json_array(given)}, {"planned", json_array(planned)}}));
    std::vector<Arrival> more = ignored_but_replaced(arrivals);
    std::erase_if(more, [&](const Arrival& one) {
      return !added.emplace(one.id, one.argument, one.certainty(), one.unknown, one.after_apply).second;
    });
    keep_those_read(session, more);
    if (more.empty()) return arrivals;
    for (const Arrival& arrival : more) given.push_back(as_json(arrival));
  }
}

}  // namespace tfreach::query
