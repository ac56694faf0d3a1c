#include "query/graph/labels.hpp"

#include "query/graph/hop_labels.sql.hpp"
#include "query/json.hpp"

namespace tfreach::query {

std::vector<HopLabels> labels_of(Session& session, const std::vector<Hop>& hops) {
  std::vector<HopLabels> labels(hops.size());
  if (hops.empty()) return labels;
  std::vector<Cell> pairs;
  pairs.reserve(hops.size());
  for (const Hop& hop : hops) pairs.push_back(json_array(std::vector<std::int64_t>{hop.dependent, hop.dependency}));
  const Table table = session.look_up(embedded::hop_labels_sql, {{"hops", json_array(pairs)}});
  const std::vector<std::int64_t> positions = table.integers("position");
  auto position = positions.begin();
  for (HopLabel& label : rows_as<HopLabel>(table)) labels[*position++].push_back(std::move(label));
  return labels;
}

}  // namespace tfreach::query
