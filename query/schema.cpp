#include "query/schema.hpp"

#include <algorithm>

#include "schema/error.hpp"

namespace tfreach::query {
namespace {

// A temporary view hides the file's, which in a store of an older format is that of an older release.
constexpr std::string_view kViewDefinitions = R"(
SELECT name, sql FROM sqlite_temp_master WHERE type = 'view'
UNION ALL
SELECT name, sql FROM sqlite_master WHERE type = 'view' AND name NOT IN (SELECT name FROM sqlite_temp_master)
ORDER BY name)";

// Takes a line off the front of `rest`, and returns its code, without a last comma, and its comment.
std::pair<std::string_view, std::string_view> take_line(std::string_view& rest) {
  const std::string_view line = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  const std::size_t dashes = line.find("-- ");
  std::string_view code = line.substr(0, dashes);
  code = code.substr(0, code.find_last_not_of(", ") + 1);
  code.remove_prefix(std::min(code.find_first_not_of(' '), code.size()));
  return {code, dashes == std::string_view::npos ? "" : line.substr(dashes + 3)};
}

}  // namespace

std::vector<DocumentedView> documented_views(Session& session, const SchemaRequest& request) {
  std::vector<DocumentedView> views;
  const Table definitions = session.ask(kViewDefinitions);
  for (const Row row : definitions) {
    const std::string sql = row["sql"].text();
    std::string_view rest = sql;
    const auto [opening, meaning] = take_line(rest);
    if (!opening.ends_with('(') || meaning.empty()) continue;
    DocumentedView view{row["name"].text(), std::string(meaning)};
    while (!rest.empty() && !rest.starts_with(')')) {
      const auto [column, comment] = take_line(rest);
      view.columns.push_back(
          {std::string(column), comment.empty() ? std::nullopt : std::optional<std::string>(comment)});
    }
    if (!request.view || request.view == view.name) views.push_back(std::move(view));
  }
  if (request.view && views.empty())
    throw Error(ErrorCode::not_found,
                "no documented view is called " + *request.view + ". `tfreach schema` lists them.");
  return views;
}

}  // namespace tfreach::query
