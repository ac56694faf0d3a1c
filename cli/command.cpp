#include "cli/command.hpp"

#include <cstdlib>

#include "schema/error.hpp"

namespace tfreach::cli {

#define TFREACH_COMMAND(name) Command name##_command();
#include "cli/commands.inc"
#undef TFREACH_COMMAND

const std::vector<Command>& commands() {
  static const std::vector<Command> all = {
#define TFREACH_COMMAND(name) name##_command(),
#include "cli/commands.inc"
#undef TFREACH_COMMAND
  };
  return all;
}

const std::vector<Option>& global_options() {
  static const std::vector<Option> options = {
      {"--db", "FILE", "The store. The default is $TFREACH_DB, or else tfreach.db"},
      {"--json", "", "The same as --format json"},
      {"--format", "FORMAT", "text, json or csv; some commands have more"},
      {"--at", "TIME",
       "Answer as of a timestamp, the end of a day in UTC (2026-03-01, yesterday) or a time ago (30m, 12h, 2d, 1w)"},
      {"--detailed-exitcode", "", "Exit with status 2 when there are findings"},
      {"--show-sql", "", "Print the question's SQL, ready for sqlite3, instead of its answer"},
  };
  return options;
}

const std::vector<std::string>& Invocation::texts(const std::string& name) const {
  static const std::vector<std::string> none;
  const auto found = values.find(name);
  return found == values.end() ? none : found->second;
}

std::optional<std::string> Invocation::text(const std::string& name) const {
  return flag(name) ? std::optional(texts(name).back()) : std::nullopt;
}

std::string Invocation::db() const {
  const char* variable = std::getenv("TFREACH_DB");
  std::string path = text("--db").value_or(variable != nullptr && *variable != '\0' ? variable : "tfreach.db");
  if (path.empty()) throw Error(ErrorCode::usage, "--db needs the name of a file");
  return path;
}

std::string Invocation::format() const {
  const std::string given = text("--format").value_or(flag("--json") ? "json" : "text");
  return given == "table" ? "text" : given;
}

std::optional<Timestamp> Invocation::at(DayEdge edge) const {
  const std::optional<std::string> given = text("--at");
  return given ? std::optional(parse_time(*given, current_time(), edge)) : std::nullopt;
}

query::Session& Invocation::session() {
  if (!open_session) open_session = std::make_unique<query::Session>(db(), at());
  return *open_session;
}

}  // namespace tfreach::cli
