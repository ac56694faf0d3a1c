#include "query/statement.hpp"

#include <SQLiteCpp/Column.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <cctype>

namespace tfreach::query {
namespace {

std::string blob_literal(std::string_view bytes) {
  std::string literal = "x'";
  for (const unsigned char byte : bytes) literal += fmt::format("{:02x}", byte);
  return literal + "'";
}

std::string literal_of(const Cell& cell) {
  if (cell.is_null()) return "NULL";
  if (cell.kind() == Cell::Kind::boolean) return std::to_string(cell.integer());
  const std::string text = cell.text();
  // After a minus, a negative number would start a comment.
  if (cell.kind() == Cell::Kind::integer || cell.kind() == Cell::Kind::real)
    return text[0] == '-' ? '(' + text + ')' : text;
  if (std::any_of(text.begin(), text.end(), [](unsigned char byte) { return byte < ' '; })) {
    return fmt::format("CAST({} AS TEXT)", blob_literal(text));
  }
  std::string literal = "'";
  for (const char byte : text) literal.append(byte == '\'' ? 2 : 1, byte);
  return literal + "'";
}

// A comment, a quoted thing, a parameter or else one character, from the front of `sql`.
std::string_view first_token(std::string_view sql) {
  const auto through = [&](std::size_t from, std::string_view end) {
    const std::size_t found = sql.find(end, from);
    return found == std::string_view::npos ? sql : sql.substr(0, found + end.size());
  };
  if (sql.starts_with("--")) return through(2, "\n");
  if (sql.starts_with("/*")) return through(2, "*/");
  if (sql[0] == '\'' || sql[0] == '"' || sql[0] == '`') return through(1, sql.substr(0, 1));
  if (sql[0] == '[') return through(1, "]");
  if (sql[0] != ':' && sql[0] != '@' && sql[0] != '$') return sql.substr(0, 1);
  const auto in_name = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80; };
  return sql.substr(0, std::find_if_not(sql.begin() + 1, sql.end(), in_name) - sql.begin());
}

}  // namespace

void bind_parameters(SQLite::Statement& statement, const Parameters& parameters) {
  for (const auto& [name, value] : parameters) {
    for (const char sign : {':', '@', '$'}) {
      const int index = statement.getIndex((sign + name).c_str());
      if (index == 0) continue;
      switch (value.kind()) {
        case Cell::Kind::null: statement.bind(index); break;
        case Cell::Kind::boolean:
        case Cell::Kind::integer: statement.bind(index, value.integer()); break;
        case Cell::Kind::real: statement.bind(index, std::strtod(value.text().c_str(), nullptr)); break;
        default: statement.bind(index, value.text());
      }
    }
  }
}

Cell cell_of(const SQLite::Column& column) {
  switch (column.getType()) {
    case SQLITE_NULL: return {};
    case SQLITE_INTEGER: return column.getInt64();
    case SQLITE_FLOAT: return Cell::real(column.getDouble());
    case SQLITE_BLOB: return blob_literal(column.getString());
    default: return column.getString();
  }
}

std::string inline_parameters(std::string_view sql, const Parameters& parameters) {
  std::string inlined;
  std::size_t end = 0;  // of the last token that is neither space nor a comment
  while (!sql.empty()) {
    const std::string_view token = first_token(sql);
    sql.remove_prefix(token.size());
    const auto named = [&](const auto& parameter) { return parameter.first == token.substr(1); };
    const bool is_parameter = token.find_first_of(":@$") == 0;
    const auto found = is_parameter ? std::find_if(parameters.rbegin(), parameters.rend(), named) : parameters.rend();
    inlined += found == parameters.rend() ? token : literal_of(found->second);
    const bool is_comment = token.starts_with("--") || token.starts_with("/*");
    if (!is_comment && token.find_first_of(" \t\r\n;") != 0) end = inlined.size();
  }
  return inlined.substr(0, end) + ";\n";
}

}  // namespace tfreach::query
