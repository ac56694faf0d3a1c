#include <sqlite3.h>
#include <unistd.h>

#include <charconv>
#include <cstdio>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/questions.hpp"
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
    if (equals == std::string::npos || equals == start) throw Error(ErrorCode::usage, "--param takes NAME=VALUE");
    parameters.emplace_back(given.substr(start, equals - start), parameter_value(given.substr(equals + 1)));
  }
  return parameters;
}

Answer run_sql(Invocation& invocation) {
  const std::optional<Duration> timeout = invocation.duration("--timeout");
  const query::SqlRequest request{read_statement(invocation), read_parameters(invocation)};
  if (timeout) {
    const std::string given = *invocation.text("--timeout");
    invocation.output->fail_after(
        *timeout, Error(ErrorCode::timeout, "the statement timed out: it ran longer than --timeout " + given));
  }
  sqlite3_hard_heap_limit64(kSqlHeapLimit);
  Answer answer = answer_to(invocation.session(), request);
  catch_interrupt();
  return answer;
}

}  // namespace

Answer answer_to(query::Session& session, const query::SqlRequest& request) {
  const auto statement =
      std::make_shared<query::UserStatement>(session, request.sql, request.parameters, is_interrupted);
  Answer answer;
  answer.add("rows", Stream{statement->columns(), [statement](auto& row) { return statement->next(row); }});
  answer.renderers["sql"] = [request] { return query::inline_parameters(request.sql, request.parameters); };
  return answer;
}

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
      .options = {{"-p,--param", "NAME=VALUE", "The value of :NAME, an integer if it reads as one. May be repeated"},
                  {"--timeout", "TIME", "Fail if it has not ended after this long, such as 5s, 500ms or 2m"}},
      .run = run_sql,
  };
}

}  // namespace tfreach::cli
