#include "query/json.hpp"

#include <fmt/core.h>

namespace tfreach::query {
namespace {

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') {
      json.append({'\\', byte});
    } else if (byte == '\n') {
      json += "\\n";
    } else if (static_cast<unsigned char>(byte) < ' ') {
      json += fmt::format("\\u{:04x}", static_cast<int>(byte));
    } else {
      json += byte;
    }
  }
  return json += '"';
}

void add_member(std::string& members, const std::string& name, const Cell& value) {
  members.append(members.empty() ? "" : ",").append(json_string(name)).append(":").append(to_json(value));
}

template <typename Items, typename ToCell>
Cell array_of(const Items& items, ToCell to_cell) {
  std::string elements;
  for (const auto& item : items) elements.append(elements.empty() ? "" : ",").append(to_json(to_cell(item)));
  return Cell::json('[' + elements + ']');
}

}  // namespace

std::string to_json(const Cell& cell) {
  if (cell.is_null()) return "null";
  return cell.kind() == Cell::Kind::text ? json_string(cell.text()) : cell.text();
}

Cell json_array(const std::vector<Cell>& items) {
  return array_of(items, [](const Cell& item) -> const Cell& { return item; });
}

Cell json_array(const std::vector<std::int64_t>& items) {
  return array_of(items, [](std::int64_t item) { return Cell(item); });
}

Cell json_array(const std::vector<std::string>& items) {
  return array_of(items, [](const std::string& item) { return Cell(item); });
}

Cell json_array(const Table& table) {
  return array_of(table.rows, [&](const std::vector<Cell>& row) { return json_object(table.columns, row); });
}

Cell json_object(const std::vector<std::pair<std::string, Cell>>& members) {
  std::string json;
  for (const auto& [name, value] : members) add_member(json, name, value);
  return Cell::json('{' + json + '}');
}

Cell json_object(const std::vector<std::string>& names, const std::vector<Cell>& values) {
  std::string json;
  for (std::size_t i = 0; i < names.size(); ++i) add_member(json, names[i], values.at(i));
  return Cell::json('{' + json + '}');
}

}  // namespace tfreach::query
