#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "schema/action.hpp"
#include "schema/enum_names.hpp"

namespace tfreach::query {

// One value of an answer, or a parameter of a question.
class Cell {
 public:
  enum class Kind : std::uint8_t { null, boolean, integer, real, text, json };

  Cell() = default;
  Cell(std::string text);
  Cell(std::string_view text) : Cell(std::string(text)) {}
  Cell(const char* text) : Cell(std::string(text)) {}
  template <std::integral Number>
  Cell(Number number)
      : kind_(std::same_as<Number, bool> ? Kind::boolean : Kind::integer), number_(static_cast<std::int64_t>(number)) {}
  template <NamedEnum Enum>
  Cell(Enum value) : Cell(enum_name(value)) {}
  Cell(const Action& action) : Cell(action == Action::none ? Cell() : Cell(action.word())) {}
  template <typename Value>
  Cell(const std::optional<Value>& value) : Cell(value ? Cell(*value) : Cell()) {}

  static Cell real(double number);
  // `text` must be valid JSON. It is nested in JSON output, and is text to SQL.
  static Cell json(std::string text);

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::null; }
  std::int64_t integer() const { return number_; }  // 0 unless an integer or a boolean
  std::string text() const;                         // of any kind; empty for null

 private:
  Kind kind_ = Kind::null;
  std::int64_t number_ = 0;
  std::string text_;
};

struct Table;

// A row of a table, which must outlive it.
struct Row {
  const Table* table = nullptr;
  std::size_t index = 0;

  const Cell& operator[](std::string_view column) const;

  // A row is its own iterator.
  Row operator*() const { return *this; }
  void operator++() { ++index; }
  bool operator==(const Row&) const = default;
};

// for (const Row row : table) use(row["address"].text());
struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;

  bool empty() const { return rows.empty(); }
  std::size_t size() const { return rows.size(); }
  Row operator[](std::size_t index) const { return {this, index}; }
  Row begin() const { return {this, 0}; }
  Row end() const { return {this, rows.size()}; }

  std::vector<std::size_t> positions(const std::vector<std::string>& names) const;
  // Only these columns, in this order.
  Table select(const std::vector<std::string>& names) const;
  std::vector<std::string> texts(std::string_view column) const;
  std::vector<std::int64_t> integers(std::string_view column) const;
};

}  // namespace tfreach::query
