#include <sqlite3.h>
#include <unistd.h>

#include <charconv>
#include <cstdio>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "query/statement.hpp"
#include "query/user_sql.hpp"
#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

// A runaway string or sort then ends in an error instead of taking the machine's memory. SQLite has one limit for the
// whole process, so it is the program that sets it, and not the question.
constexpr std::int64_t kSqlHeapLimit = std::int64_t{1} << 30;

std::string read_statement(const Invocation& invocation) {
  const std::optional<std::string> argument = invocation.text("SQL");
  if (argument && *argument != "-") return *argument;
  if (!argument && isatty(STDIN_FILENO) == 1) return "";
  std::string sql;
  char block[4096];
  while (const std::size_t size = std::fread(block, 1, sizeof block, stdin)) sql.append(block, size);
  return sql;
}

// An integer only where that loses nothing: 007 stays text. A column of text compares with it as text either way.
query::Cell parameter_value(const std::string& text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::to_string(number) == text ? query::Cell(number) : query::Cell(text);
}

query::Parameters read_parameters(const Invocation& invocation) {
  query::Parameters parameters;
  for (const std::string& given : invocation.texts("--param")) {
    const std::size_t equals = given.find('=');
    const std::size_t start = given.starts_with(':') ? 1 : 0;
    if (equals == std::string::npos || equals == start) throw Error("--param takes NAME=VALUE");
    parameters.emplace_back(given.substr(start, equals - start), parameter_value(given.substr(equals + 1)));
  }
  return parameters;
}

Answer run_sql(Invocation& invocation) {
  const std::string sql = read_statement(invocation);
  const query::Parameters parameters = read_parameters(invocation);
  sqlite3_hard_heap_limit64(kSqlHeapLimit);
  const auto statement = std::make_shared<query::UserStatement>(invocation.session(), sql, parameters, is_interrupted);
  catch_interrupt();
  Answer answer;
  answer.add("rows", Stream{statement->columns(), [statement](auto& row) { return statement->next(row); }});
  answer.renderers["sql"] = [=] { return query::inline_parameters(sql, parameters); };
  return answer;
}

}  // namespace

Command sql_command() {
  return {
      .name = "sql",
      .summary = "Run one read-only SQL statement on the store",
      .details =
          "`tfreach schema` lists the views. `text REGEXP pattern` searches with RE2 syntax. A blob is printed "
          "as x'00ff', and a repeated column name gets a number. Ctrl-C stops the statement.",
      .examples = {"tfreach sql 'SELECT type, count(*) FROM instances GROUP BY type'",
                   "tfreach sql -p type=aws_subnet 'SELECT workspace, address FROM instances WHERE type = :type'"},
      .positionals = {{"SQL", "The statement. Without it, or with -, it is read from standard input", Count::optional}},
      .options = {{"-p,--param", "NAME=VALUE", "The value of :NAME, an integer if it reads as one. May be repeated"}},
      .run = run_sql,
  };
}

}  // namespace tfreach::cli
