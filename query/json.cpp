#include "query/json.hpp"

#include "schema/json_writer.hpp"

namespace tfreach::query {
namespace {

JsonWriter& write_cell(JsonWriter& json, const Cell& cell) {
  if (cell.is_null()) return json.raw("null");
  return cell.kind() == Cell::Kind::text ? json.string(cell.text()) : json.raw(cell.text());
}

JsonWriter& write_row(JsonWriter& json, const std::vector<std::string>& names, const std::vector<Cell>& values) {
  json.begin_object();
  for (std::size_t i = 0; i < names.size(); ++i) write_cell(json.string(names[i]), values.at(i));
  return json.end_object();
}

template <typename Items, typename Write>
Cell array_of(const Items& items, Write write) {
  JsonWriter json;
  json.begin_array();
  for (const auto& item : items) write(json, item);
  return Cell::json(json.end_array().take());
}

}  // namespace

std::string to_json(const Cell& cell) {
  JsonWriter json;
  return write_cell(json, cell).take();
}

Cell json_array(const std::vector<Cell>& items) { return array_of(items, write_cell); }

Cell json_array(const std::vector<std::int64_t>& items) { return array_of(items, write_cell); }

Cell json_array(const std::vector<std::string>& items) { return Cell::json(json_strings(items)); }

Cell json_array(const Table& table) {
  return array_of(table.rows, [&](JsonWriter& json, const auto& row) { write_row(json, table.columns, row); });
}

Cell json_object(const std::vector<std::pair<std::string, Cell>>& members) {
  JsonWriter json;
  json.begin_object();
  for (const auto& [name, value] : members) write_cell(json.string(name), value);
  return Cell::json(json.end_object().take());
}

Cell json_object(const std::vector<std::string>& names, const std::vector<Cell>& values) {
  JsonWriter json;
  return Cell::json(write_row(json, names, values).take());
}

}  // namespace tfreach::query
