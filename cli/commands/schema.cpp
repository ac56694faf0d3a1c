#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/questions.hpp"
#include "cli/terminal.hpp"

namespace tfreach::cli {
namespace {

using Views = std::vector<query::DocumentedView>;

std::string views_as_text(const Views& views) {
  constexpr std::size_t kNameWidth = 22;
  std::string text;
  for (const auto& [name, meaning, columns] : views) {
    text +=
        fmt::format("{}{}: {}\n", text.empty() ? "" : "\n", paint(Style::bold, printable(name)), printable(meaning));
    for (const query::DocumentedColumn& column : columns) {
      const std::string label = printable(column.name);
      const std::string comment = printable(column.meaning.value_or(""));
      text += fmt::format("  {}\n", comment.empty() ? label : pad(label, kNameWidth) + ' ' + comment);
    }
  }
  return text;
}

std::string views_as_markdown(const Views& views) {
  std::string page = "# Columns of the views\n\n<!-- Made by scripts/docs. Edit schema/views/ instead. -->\n";
  for (const auto& [name, meaning, columns] : views) {
    page += fmt::format("\n## {}\n\n{}\n\n| Column | Meaning |\n|---|---|\n", printable(name), printable(meaning));
    for (const query::DocumentedColumn& column : columns) {
      page += fmt::format("| `{}` | {} |\n", printable(column.name), printable(column.meaning.value_or("")));
    }
  }
  return page;
}

}  // namespace

Answer answer_to(query::Session& session, const query::SchemaRequest& request) {
  const Views views = query::documented_views(session, request);
  query::Table nested{.columns = {"name", "meaning", "columns"}};
  query::Table flat{.columns = {"view", "column", "meaning"}};
  for (const auto& [name, meaning, columns] : views) {
    nested.rows.push_back({name, meaning, query::cell_from(columns)});
    for (const query::DocumentedColumn& column : columns) flat.rows.push_back({name, column.name, column.meaning});
  }
  Answer answer{.csv = std::move(flat)};
  answer.add("views", std::move(nested));
  answer.renderers["text"] = [views] { return views_as_text(views); };
  answer.renderers["markdown"] = [views] { return views_as_markdown(views); };
  return answer;
}

Command schema_command() {
  return {
      .name = "schema",
      .summary = "List the views that SQL can rely on, with their columns",
      .details =
          "They show the present, and work in a stock sqlite3 shell. Other tables and views may change in any release.",
      .examples = {"tfreach schema", "tfreach schema instances"},
      .positionals = {{"VIEW", "Only this view", Count::optional}},
      .formats = {"markdown"},
      .run = [](Invocation& call) { return answer_to(call.session(), query::SchemaRequest{call.text("VIEW")}); },
  };
}

}  // namespace tfreach::cli
