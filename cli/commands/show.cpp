#include "query/show.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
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

std::string render(const query::Subject& subject, const Sections& sections) {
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

Answer run_show(Invocation& invocation) {
  query::Session& session = invocation.session();
  const query::Subject subject = query::resolve_subject(session, invocation.texts("SUBJECT")[0]);
  const Sections sections = query::show(session, subject);
  Answer answer;
  answer.add("workspace", query::Cell(subject.workspace)).add("address", query::Cell(subject.address));
  for (const auto& [name, table] : sections) answer.add(name, table);
  answer.renderers["text"] = [=] { return render(subject, sections); };
  add_coverage(answer, session, {subject.workspace});
  return answer;
}

}  // namespace

Command show_command() {
  return {
      .name = "show",
      .summary = "Print all that is known of one subject",
      .details =
          "That is its declaration, instances, planned changes, arguments, identifiers and tags, direct "
          "dependencies and dependents, links to other workspaces, conditions and moves.",
      .examples = {"tfreach show network:aws_nat_gateway.this", "tfreach show subnet-12cdd279303b48bac"},
      .positionals = {{"SUBJECT", "An address, a cloud id or a workspace"}},
      .run = run_show,
  };
}

}  // namespace tfreach::cli
