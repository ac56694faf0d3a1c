#include "query/blast/large_outputs.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "query/blast/read_parts.sql.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::query {
namespace {

// The arrivals at each output and path, one of each kind.
using HeldArrivals = std::map<std::pair<std::int64_t, std::string_view>, std::vector<const Arrival*>>;

// All that decides what follows from an arrival at an output, apart from its path.
auto kind_of_change(const Arrival& arrival) {
  return std::tuple(arrival.certainty(), arrival.unknown, arrival.after_apply, arrival.attribute.ends_with(kShapeStep));
}

void add_if_new_kind(std::vector<const Arrival*>& kinds, const Arrival& arrival) {
  const auto is_alike = [&](const Arrival* other) { return kind_of_change(*other) == kind_of_change(arrival); };
  if (std::ranges::none_of(kinds, is_alike)) kinds.push_back(&arrival);
}

}  // namespace

std::vector<Arrival> addressed_to_readers(Session& session, std::span<const Arrival> arrivals) {
  std::set<std::int64_t> outputs;
  HeldArrivals at;
  HeldArrivals inside;
  for (const Arrival& arrival : arrivals) {
    if (arrival.reader != Arrival::kHeldBack) continue;
    outputs.insert(arrival.id);
    add_if_new_kind(at[{arrival.id, arrival.argument}], arrival);
    for (const std::string_view outer : enclosing_paths(parent_of(arrival.argument)))
      add_if_new_kind(inside[{arrival.id, outer}], arrival);
  }
  if (outputs.empty()) return {};
  std::set<std::tuple<const Arrival*, std::int64_t, std::string>> sent;  // in the order of the arrivals
  for (const Row row : session.look_up(embedded::read_parts_sql, {{"outputs", cell_from(outputs)}})) {
    const auto send = [&](const HeldArrivals& held, std::string_view path) {
      const auto found = held.find({row["producer"].integer(), path});
      if (found == held.end()) return;
      for (const Arrival* arrival : found->second)
        sent.emplace(arrival, row["consumer"].integer(), row["key_attribute"].text());
    };
    const std::string read = row["attribute"].text();
    for (const std::string_view outer : enclosing_paths(read)) send(at, outer);
    send(inside, read);
  }
  std::vector<Arrival> addressed;
  addressed.reserve(sent.size());
  for (const auto& [arrival, reader, linked] : sent) {
    addressed.emplace_back(*arrival).reader = reader;
    addressed.back().linked = linked;
  }
  return addressed;
}

}  // namespace tfreach::query
