#include <fmt/core.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/questions.hpp"
#include "cli/terminal.hpp"
#include "cli/writer.hpp"

namespace tfreach::cli {
namespace {

using Sections = std::vector<std::pair<std::string, query::Table>>;

// Without the columns that say nothing: those with no value but false, and those that only repeat the title.
query::Table informative(const query::Table& table, const query::Subject& subject) {
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const std::string& column = table.columns[i];
    const bool speaks = std::any_of(table.rows.begin(), table.rows.end(), [&](const auto& row) {
      if (row[i].kind() == query::Cell::Kind::boolean) return (row[i].integer() != 0) != (column == "in_state");
      if (column == "address") return row[i].text() != subject.address;
      return column == "workspace" ? row[i].text() != subject.workspace : !row[i].text().empty();
    });
    if (speaks) kept.push_back(column);
  }
  return table.select(kept);
}

std::string render_sections(const query::Subject& subject, Sections sections) {
  // What became of an id that is gone comes before the object that has its address now.
  std::stable_partition(sections.begin(), sections.end(),
                        [](const auto& one) { return one.first == "gone" || one.first == "still_held_by"; });
  std::string text = paint(Style::bold, printable(to_string(subject))) + '\n';
  for (const auto& [name, table] : sections) {
    if (table.empty()) continue;
    text += fmt::format("\n{}\n", paint(Style::cyan, name + ':'));
    const std::string lines = render_table(informative(table, subject));
    for (std::size_t start = 0, end = 0; start < lines.size(); start = end) {
      end = lines.find('\n', start) + 1;
      text.append("  ").append(lines, start, end - start);
    }
  }
  return text;
}

}  // namespace

Answer answer_to(query::Session& session, const query::ShowRequest& request) {
  using query::table_of;
  const query::Description found = query::show(session, request);
  const query::Table former = table_of(found.former_owners);
  const query::Table holders = table_of(found.holders);
  const Sections sections{
      {"nodes", table_of(found.nodes)},
      {"instances", table_of(found.instances)},
      {"changes", table_of(found.changes)},
      {"arguments", table_of(found.arguments)},
      {"attributes", table_of(found.attributes)},
      {"settings", table_of(found.settings)},
      {"dependencies", table_of(found.dependencies)},
      {"dependents", table_of(found.dependents)},
      {"links", table_of(found.links)},
      {"conditions", table_of(found.conditions)},
      {"moves", table_of(found.moves)},
      {"differing_arguments", table_of(found.differing_arguments)},
      {"gone", former.select({"attribute", "value", "last_seen_at", "gone_at", "replaced_by"})},
      {"still_held_by", holders.select({"workspace", "address", "attribute", "value", "action", "pasted", "owner"})}};
  Answer answer;
  answer.add("workspace", query::Cell(found.subject.workspace)).add("address", query::Cell(found.subject.address));
  for (const auto& [name, table] : sections) answer.add(name, table);
  answer.renderers["text"] = [subject = found.subject, sections] { return render_sections(subject, sections); };
  const std::vector workspaces{found.subject.workspace};
  add_coverage(answer, session, workspaces,
               gaps_in(session, query::topic::kAll, workspaces, downstream_of(session, found.subject.nodes)));
  return answer;
}

Command show_command() {
  return {
      .name = "show",
      .summary = "Print all that is known of one subject",
      .details =
          "That is its declaration, instances, planned changes, arguments, identifiers, tags and settings, direct "
          "dependencies and dependents, links to other workspaces, conditions and moves, and the arguments that are "
          "recorded with another value than the source gives.",
      .examples = {"tfreach show network:aws_nat_gateway.this", "tfreach show subnet-12cdd279303b48bac"},
      .positionals = {{"SUBJECT", "An address, a cloud id or a workspace"}},
      .run = [](Invocation& call) { return answer_to(call.session(), query::ShowRequest{call.texts("SUBJECT")[0]}); },
  };
}

}  // namespace tfreach::cli
