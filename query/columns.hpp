#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "query/json.hpp"
#include "query/table.hpp"
#include "schema/action.hpp"
#include "schema/enum_names.hpp"

// Turns the rows of a query into structs, and structs into the rows that are printed. A struct lists its members once,
// and each is the column of its name:
//
//   struct Owner {
//     std::string address;
//     std::optional<std::string> deposed;  // null where there is none
//     NodeKind kind;
//     TFREACH_COLUMNS(address, deposed, kind)
//   };
//   std::vector<Owner> owners = rows_as<Owner>(session.ask(embedded::owners_sql));
//   answer.add("owners", table_of(owners));
#define TFREACH_COLUMNS(...)                                     \
  static constexpr std::string_view kColumnNames = #__VA_ARGS__; \
  auto columns() { return std::tie(__VA_ARGS__); }               \
  auto columns() const { return std::tie(__VA_ARGS__); }

namespace tfreach::query {

template <typename Struct>
concept HasColumns = requires {
  Struct::kColumnNames;
};

// `a, b` as {"a", "b"}. A member whose name is a C++ keyword ends in `_`, which its column does not.
std::vector<std::string> split_column_names(std::string_view names);

// Throws an Error: the store holds a word that this release does not know.
[[noreturn]] void refuse_word(const std::string& word);

inline void read_cell(const Cell& cell, Cell& member) { member = cell; }
inline void read_cell(const Cell& cell, std::string& member) { member = cell.text(); }
inline void read_cell(const Cell& cell, Action& member) { member = Action(cell.text()); }
template <std::integral Number>
void read_cell(const Cell& cell, Number& member) {
  member = static_cast<Number>(cell.integer());
}
template <NamedEnum Enum>
void read_cell(const Cell& cell, Enum& member) {
  const std::optional<Enum> value = parse_enum<Enum>(cell.text());
  if (!value) refuse_word(cell.text());
  member = *value;
}
template <typename Value>
void read_cell(const Cell& cell, std::optional<Value>& member) {
  if (!cell.is_null()) read_cell(cell, member.emplace());
}

// The table may have more columns than the struct.
template <HasColumns Struct>
std::vector<Struct> rows_as(const Table& table) {
  const std::vector<std::size_t> positions = table.positions(split_column_names(Struct::kColumnNames));
  std::vector<Struct> structs(table.size());
  for (std::size_t row = 0; row < structs.size(); ++row) {
    auto position = positions.begin();
    std::apply([&](auto&... members) { (read_cell(table.rows[row][*position++], members), ...); },
               structs[row].columns());
  }
  return structs;
}

template <HasColumns Struct>
Table table_of(const std::vector<Struct>& structs);

// A struct or a vector becomes nested JSON.
template <typename Value>
Cell cell_from(const Value& value) {
  if constexpr (HasColumns<Value>) {
    const Table table = table_of(std::vector{value});
    return json_object(table.columns, table.rows.front());
  } else if constexpr (std::is_constructible_v<Cell, Value>) {
    return Cell(value);
  } else {
    std::vector<Cell> items;
    items.reserve(value.size());
    for (const auto& item : value) items.push_back(cell_from(item));
    return json_array(items);
  }
}

template <HasColumns Struct>
Table table_of(const std::vector<Struct>& structs) {
  Table table{.columns = split_column_names(Struct::kColumnNames)};
  for (const Struct& row : structs) {
    std::apply([&](const auto&... members) { table.rows.push_back({cell_from(members)...}); }, row.columns());
  }
  return table;
}

}  // namespace tfreach::query
