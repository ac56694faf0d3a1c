#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace tfreach::ingest {

struct JsonMember;

// A JSON value whose bytes a JsonArena owns. It is 16 bytes, because a large plan holds millions.
class Json {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

  Json() = default;
  static Json boolean(bool value) { return {Kind::boolean, value ? "true" : "false", value ? 4U : 5U}; }

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::null; }
  bool is_string() const { return kind_ == Kind::string; }
  bool is_array() const { return kind_ == Kind::array; }
  bool is_object() const { return kind_ == Kind::object; }
  bool is_true() const { return kind_ == Kind::boolean && text() == "true"; }

  // Each is empty for a value of another kind. A number keeps its digits as they were written.
  std::string_view text() const;
  std::span<const Json> items() const;
  std::span<const JsonMember> members() const;  // sorted by key, each key once

  const Json* find(std::string_view key) const;
  Json operator[](std::string_view key) const;  // null where there is no such member

  bool operator==(const Json& other) const;

 private:
  friend class JsonArena;
  Json(Kind kind, const void* data, std::size_t size)
      : data_(data), size_(static_cast<std::uint32_t>(size)), kind_(kind) {}

  const void* data_ = nullptr;
  std::uint32_t size_ = 0;
  Kind kind_ = Kind::null;
};

struct JsonMember {
  std::string_view key;
  Json value;
};

// Whether any part of a mirror of a value, such as a plan's `after_unknown`, is `true`.
bool holds_true(const Json& mirror);

// Makes values and keeps them alive. The readers limit nesting, so code that walks a Json may recurse.
class JsonArena {
 public:
  JsonArena();
  JsonArena(JsonArena&&) noexcept;
  ~JsonArena();

  Json number(std::string_view digits);
  Json string(std::string_view text);
  Json array(std::span<const Json> items);
  // Sorts `members` and copies their keys. Of two with one key the last wins, as in Terraform.
  Json object(std::span<JsonMember> members);

 private:
  struct Memory;
  std::unique_ptr<Memory> memory_;
};

}  // namespace tfreach::ingest
