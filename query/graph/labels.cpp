#include "query/graph/labels.hpp"

#include "query/cells.hpp"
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
  for (const Row row : table) {
    labels[row["position"].integer()].push_back({row["kind"].text(), row["argument"].text(), row["reference"].text(),
                                                 row["file"].text(), row["line"].integer(), row["origin"].text(),
                                                 row["approximate"].integer() != 0});
  }
  return labels;
}

Cell to_cell(const HopLabels& labels) {
  Table table{{"kind", "argument", "reference", "file", "line", "origin", "approximate"}};
  for (const HopLabel& label : labels) {
    table.rows.push_back({label.kind, text_or_null(label.argument), text_or_null(label.reference),
                          text_or_null(label.file), label.line == 0 ? Cell() : Cell(label.line), label.origin,
                          label.approximate});
  }
  return json_array(table);
}

}  // namespace tfreach::query
