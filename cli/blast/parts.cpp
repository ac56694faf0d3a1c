#include "cli/blast/parts.hpp"

#include "query/cells.hpp"
#include "query/json.hpp"

namespace tfreach::cli {
namespace {

using query::Cell;
using query::json_or_null;
using query::text_or_null;

Cell line_or_null(const Place& place) { return place.line > 0 ? Cell(place.line) : Cell(); }

Cell changes_cell(const std::vector<PredictedChange>& changes) {
  query::Table table{{"argument", "certainty", "forces_replacement", "unknown", "old", "new", "file", "line"}};
  for (const PredictedChange& change : changes) {
    table.rows.push_back({change.path, certainty_given(change.doubt), change.forces_replacement, change.unknown,
                          json_or_null(change.old_value), json_or_null(change.new_value),
                          text_or_null(change.source.edit.file), line_or_null(change.source.edit)});
  }
  return query::json_array(table);
}

std::vector<Cell> row_of(const query::Effect& effect, const BlastReport& report) {
  const query::Effect* via = effect.via ? &report.blast.effects[*effect.via] : nullptr;
  std::vector<Cell> row{effect.workspace,
                        effect.address,
                        effect.kind,
                        effect.certainty(),
                        via != nullptr ? via->address : Cell(),
                        text_or_null(effect.argument),
                        via != nullptr ? via->workspace : Cell(),
                        text_or_null(effect.attribute),
                        text_or_null(effect.through),
                        effect.depth,
                        text_or_null(reason_of(effect)),
                        text_or_null(effect.evidence),
                        effect.kind == query::EffectKind::replace ? symbol_of(effect) : Cell(),
                        effect.stateful,
                        text_or_null(effect.cloud_id),
                        effect.pending,
                        effect.owner};
  if (report.is_of_edit) {
    row.insert(row.end(), {effect.doubt, text_or_null(effect.edit.file), line_or_null(effect.edit),
                           text_or_null(effect.previous_address), changes_cell(effect.changes)});
  }
  return row;
}

Stream stream_of_effects(const std::shared_ptr<const BlastReport>& report, bool subjects) {
  Stream stream{{"workspace", "address", "effect", "certainty", "via", "argument", "via_workspace", "attribute",
                 "through", "depth", "reason", "evidence", "order", "stateful", "cloud_id", "pending", "owner"},
                [report, subjects, next = std::size_t{0}](std::vector<Cell>& row) mutable {
                  const std::vector<query::Effect>& all = report->blast.effects;
                  const auto is_subject = [&](const query::Effect& effect) {
                    return report->is_of_edit ? !report->counts(effect) : effect.is_subject;
                  };
                  while (next < all.size() && is_subject(all[next]) != subjects) ++next;
                  if (next == all.size()) return false;
                  row = row_of(all[next++], *report);
                  return true;
                }};
  if (report->is_of_edit)
    stream.columns.insert(stream.columns.end(), {"doubt", "file", "line", "previous_address", "changes"});
  return stream;
}

query::Table failures_table(const BlastReport& report) {
  query::Table table{
      {"workspace", "address", "reason", "certainty", "message", "searches_by", "via", "via_workspace", "owner"}};
  if (report.is_of_edit)
    table.columns.insert(table.columns.end(), {"detail", "file", "line", "edit_file", "edit_line"});
  for (const query::Failure& failure : report.blast.failures) {
    std::vector<Cell>& row = table.rows.emplace_back();
    row = {failure.workspace,
           failure.address,
           failure.reason,
           failure.certainty,
           reason_of(failure),
           query::cell_from(failure.searched),
           text_or_null(failure.via),
           text_or_null(failure.via_workspace),
           failure.owner};
    if (!report.is_of_edit) continue;
    row.insert(row.end(), {text_or_null(failure.argument), text_or_null(failure.place.file),
                           line_or_null(failure.place), text_or_null(failure.edit.file), line_or_null(failure.edit)});
  }
  return table;
}

}  // namespace

void add_blast(Answer& answer, const std::shared_ptr<const BlastReport>& report, bool only_effects) {
  const query::Blast& blast = report->blast;
  answer.add("effects", stream_of_effects(report, /*subjects=*/false));
  if (only_effects) return;
  answer.add("failures", failures_table(*report)).add("subjects", stream_of_effects(report, /*subjects=*/true));
  answer.add("conditions", table_of(blast.conditions)).add("apply_order", query::json_array(blast.apply_order));
  answer.add("actions", table_of(blast.actions));
  answer.add("contents", table_of(blast.contents));
  answer.add("holders",
             table_of(blast.holders)
                 .select({"workspace", "address", "attribute", "value", "deposed", "action", "pasted", "owner"}));
  answer.add("unaffected_count", blast.unaffected.size());
  if (!report->lists_unaffected) return;
  query::Table unaffected{{"workspace", "address"}};
  for (const auto& [workspace, address] : blast.unaffected) unaffected.rows.push_back({workspace, address});
  answer.add("unaffected", std::move(unaffected));
}

void add_warnings(Answer& answer, const query::Blast& blast) {
  for (const query::Failure& failure : blast.failures) answer.notes.push_back("Warning: " + sentence_of(failure));
  for (const query::Content& content : blast.contents) answer.notes.push_back("Warning: " + warning_of(content));
}

}  // namespace tfreach::cli
