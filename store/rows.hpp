#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "schema/enum_names.hpp"

namespace tfreach::store {

// One column of a row on its way to or from a table. It does not own its text, and is 16 bytes, because a large
// workspace has millions.
class Field {
 public:
  enum class Kind : std::uint8_t { null, integer, text, id, ordinal };

  Field() = default;
  Field(std::integral auto value) : Field(Kind::integer, static_cast<std::int64_t>(value)) {}
  Field(std::string_view value)
      : text_(value.data()), size_(static_cast<std::uint32_t>(value.size())), kind_(Kind::text) {}
  Field(const std::string& value) : Field(std::string_view(value)) {}
  template <NamedEnum Enum>
  Field(Enum value) : Field(enum_name(value)) {}
  template <typename Value>
  Field(const std::optional<Value>& value) : Field(value ? Field(*value) : Field()) {}
  Field(Kind special, std::int64_t value) : number_(value), kind_(special) {}

  Kind kind() const { return kind_; }
  std::int64_t number() const { return kind_ == Kind::text ? 0 : number_; }
  std::string_view text() const { return kind_ == Kind::text ? std::string_view(text_, size_) : std::string_view(); }

 private:
  union {
    std::int64_t number_ = 0;
    const char* text_;
  };
  std::uint32_t size_ = 0;
  Kind kind_ = Kind::null;
};

using Fields = std::span<const Field>;

// Negative, zero or positive. An id or an ordinal equals the integer that it is stored as.
int compare(Fields a, Fields b);

// The rows of one table for one workspace. The first `key_width` fields of a row are its key.
class Rows {
 public:
  Rows(std::size_t key_width, std::size_t width) : key_width_(key_width), width_(width) {}

  // Copies the texts, each with a NUL after it.
  void add(Fields row);
  void add(std::initializer_list<Field> row) { add(Fields(row.begin(), row.size())); }

  // Sorts by key. Rows of one key are numbered if it ends in an ordinal; otherwise only the first added is kept.
  void sort();

  // Replaces each id by `ids[id]`, and sorts again.
  void renumber(std::span<const std::int64_t> ids);

  // The rows must be sorted.
  bool has_key(Fields wanted) const;

  // Both must be sorted.
  bool operator==(const Rows& other) const;

  std::size_t size() const { return starts_.size(); }
  std::size_t bytes() const { return fields_.capacity() * sizeof(Field) + blocks_.size() * kBlockSize; }
  Fields row(std::size_t index) const { return {&fields_[starts_[index]], width_}; }
  Fields key(std::size_t index) const { return row(index).first(key_width_); }

 private:
  static constexpr std::size_t kBlockSize = 4096;

  std::string_view keep(std::string_view text);
  Fields key_at(std::size_t start) const { return {&fields_[start], key_width_}; }
  void order_by_key();

  std::size_t key_width_;
  std::size_t width_;
  std::vector<Field> fields_;
  std::vector<std::size_t> starts_;  // where each row begins in fields_
  std::vector<std::unique_ptr<char[]>> blocks_;
  std::span<char> free_;  // what is left of the last block
};

}  // namespace tfreach::store
