#include "cli/writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "query/json.hpp"
#include "schema/json_writer.hpp"

namespace tfreach::cli {
namespace {

using query::Cell;
using query::Table;
using Cells = std::vector<Cell>;

constexpr std::string_view kFormatVersion = "1.0";

Stream stream_of(const Table& table) {
  return {table.columns, [&table, index = std::size_t{0}](Cells& row) mutable {
            if (index == table.size()) return false;
            row = table.rows[index++];
            return true;
          }};
}

std::optional<Stream> rows_of(const Answer::Part& part) {
  if (const auto* stream = std::get_if<Stream>(&part)) return *stream;
  const auto* table = std::get_if<Table>(&part);
  return table != nullptr ? std::optional(stream_of(*table)) : std::nullopt;
}

// Each part, and each row of a table, has a line of its own. Rows are passed on as they come, and every
// piece but the last ends with a row, which `json_failure` relies on.
void write_json(const Answer& answer, const Sink& sink) {
  JsonWriter json(JsonWriter::Layout::indented);
  const auto pass_on = [&] { return sink(printable_json(json.take())); };
  json.begin_object().string("format_version").string(kFormatVersion);
  for (const auto& [name, part] : answer.parts) {
    const std::optional<Stream> rows = rows_of(part);
    if (!rows) {
      json.string(name).raw(query::to_json(std::get<Cell>(part)));
      continue;
    }
    json.string(name).begin_array();
    for (Cells row; rows->next(row);) {
      json.raw(query::json_object(rows->columns, row).text());
      if (!pass_on()) return;
    }
    json.end_array();
  }
  for (const auto& [name, cell] : answer.context) json.string(name).raw(query::to_json(cell));
  sink(printable_json(json.end_object().take()) + '\n');
}

std::string csv_field(const Cell& cell) {
  static const bool on_terminal = is_terminal(Channel::out);
  std::string text = on_terminal ? printable(cell.text()) : cell.text();
  // A spreadsheet would run such a cell as a formula, and takes a leading apostrophe to mean text.
  if (cell.kind() == Cell::Kind::text && text.find_first_of("=+-@\t\r") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char byte : text) quoted.append(byte == '"' ? 2 : 1, byte);
  return quoted + '"';
}

void write_csv(const Stream& rows, const Sink& sink) {
  Cells row(rows.columns.begin(), rows.columns.end());
  std::string line;
  do {
    line.clear();
    for (std::size_t i = 0; i < row.size(); ++i) line.append(i > 0 ? "," : "").append(csv_field(row[i]));
    // Readers pass over a blank line.
  } while (sink(line.empty() ? "\"\"\n" : line + '\n') && rows.next(row));
}

void write_csv(const Answer& answer, const Sink& sink) {
  if (answer.csv) return write_csv(stream_of(*answer.csv), sink);
  std::vector<Stream> tables;
  for (const auto& named : answer.parts) {
    if (auto rows = rows_of(named.second)) tables.push_back(std::move(*rows));
  }
  if (tables.size() == 1) return write_csv(tables[0], sink);
  write_csv(stream_of(join_sections(answer)), sink);
}

// The first rows decide the widths, so that a long result needs no more memory than a short one.
void write_table(const Stream& rows, const Sink& sink) {
  constexpr std::size_t kRowsMeasured = 10'000;
  constexpr std::size_t kWidestCell = 100;
  std::vector<Cells> first{Cells(rows.columns.begin(), rows.columns.end())};
  Cells row;
  bool more = true;
  while (first.size() <= kRowsMeasured && (more = rows.next(row))) first.push_back(row);

  std::vector<std::size_t> widths(rows.columns.size());
  for (const Cells& cells : first) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(display_width(printable(cells[i].text())), kWidestCell));
    }
  }
  const auto line_of = [&](const Cells& cells) {
    std::string line;
    for (std::size_t i = 0; i < cells.size(); ++i) line += pad(printable(cells[i].text()), widths[i]) + "  ";
    return line.erase(line.find_last_not_of(' ') + 1);
  };
  sink(paint(Style::bold, line_of(first[0])) + '\n');
  for (std::size_t i = 1; i < first.size(); ++i) sink(line_of(first[i]) + '\n');
  while (more && rows.next(row)) more = sink(line_of(row) + '\n');
}

void write_text(const Answer& answer, const Sink& sink) {
  std::string gap;
  for (const auto& [name, part] : answer.parts) {
    if (const std::optional<Stream> rows = rows_of(part)) {
      if (answer.parts.size() > 1) sink(gap + name + ":\n");
      write_table(*rows, sink);
    } else {
      sink(name + ": " + printable(std::get<Cell>(part).text()) + '\n');
    }
    gap = "\n";
  }
}

}  // namespace

Table join_sections(const Answer& answer) {
  Table joined{.columns = {"section"}};
  for (const auto& [name, part] : answer.parts) {
    const Table single{{"value"}, {{std::holds_alternative<Cell>(part) ? std::get<Cell>(part) : Cell()}}};
    const Stream rows = rows_of(part).value_or(stream_of(single));
    std::vector<std::size_t> positions;
    for (const std::string& column : rows.columns) {
      positions.push_back(std::find(joined.columns.begin(), joined.columns.end(), column) - joined.columns.begin());
      if (positions.back() == joined.columns.size()) joined.columns.push_back(column);
    }
    for (Cells row; rows.next(row);) {
      Cells& cells = joined.rows.emplace_back(joined.columns.size());
      cells[0] = name;
      for (std::size_t i = 0; i < row.size(); ++i) cells[positions[i]] = row[i];
    }
  }
  for (Cells& row : joined.rows) row.resize(joined.columns.size());
  return joined;
}

void write_answer(const Answer& answer, const std::string& format, const Sink& sink) {
  if (const auto renderer = answer.renderers.find(format); renderer != answer.renderers.end()) {
    sink(renderer->second());
  } else if (format == "json") {
    write_json(answer, sink);
  } else if (format == "csv") {
    write_csv(answer, sink);
  } else {
    write_text(answer, sink);
  }
}

Cell error_cell(const Error& error) { return query::json_object({{"code", error.code()}, {"message", error.what()}}); }

std::string json_failure(const Error& error, bool follows_rows) {
  const std::string start = follows_rows ? "\n  ]" : fmt::format("{{\n  \"format_version\": \"{}\"", kFormatVersion);
  return fmt::format("{},\n  \"error\": {}\n}}\n", start, printable_json(error_cell(error).text()));
}

std::string render_table(const Table& table) {
  std::string text;
  write_table(stream_of(table), [&](std::string_view piece) {
    text += piece;
    return true;
  });
  return text;
}

}  // namespace tfreach::cli
