#include "query/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace tfreach::query {
namespace {

std::size_t position_of(const Table& table, std::string_view column) {
  const auto found = std::find(table.columns.begin(), table.columns.end(), column);
  if (found == table.columns.end()) throw std::logic_error(fmt::format("no column is named {}", column));
  return found - table.columns.begin();
}

}  // namespace

Cell::Cell(std::string text) : kind_(Kind::text), text_(std::move(text)) {}

Cell Cell::real(double number) {
  // JSON and SQL have no word for infinity, but both read this as it.
  Cell cell(std::isinf(number) ? (number < 0 ? "-9e999" : "9e999") : fmt::format("{}", number));
  if (cell.text_.find_first_of(".e") == std::string::npos) cell.text_ += ".0";
  cell.kind_ = Kind::real;
  return cell;
}

Cell Cell::json(std::string text) {
  Cell cell(std::move(text));
  cell.kind_ = Kind::json;
  return cell;
}

std::string Cell::text() const {
  if (kind_ == Kind::boolean) return number_ != 0 ? "true" : "false";
  return kind_ == Kind::integer ? std::to_string(number_) : text_;
}

const Cell& Row::operator[](std::string_view column) const {
  return table->rows.at(index).at(position_of(*table, column));
}

std::vector<std::size_t> Table::positions(const std::vector<std::string>& names) const {
  std::vector<std::size_t> found;
  found.reserve(names.size());
  for (const std::string& name : names) found.push_back(position_of(*this, name));
  return found;
}

Table Table::select(const std::vector<std::string>& names) const {
  Table selected{.columns = names};
  for (const Row row : *this) {
    std::vector<Cell>& cells = selected.rows.emplace_back();
    for (const std::string& name : names) cells.push_back(row[name]);
  }
  return selected;
}

std::vector<std::string> Table::texts(std::string_view column) const {
  std::vector<std::string> values;
  for (const Row row : *this) values.push_back(row[column].text());
  return values;
}

std::vector<std::int64_t> Table::integers(std::string_view column) const {
  std::vector<std::int64_t> values;
  for (const Row row : *this) values.push_back(row[column].integer());
  return values;
}

}  // namespace tfreach::query
