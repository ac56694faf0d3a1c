#include "ingest/language/set_order.hpp"

#include <fmt/core.h>

#include <utility>

#include "ingest/language/text/unicode.hpp"

namespace tfreach::ingest {
namespace {

void append_go_quoted(std::string& out, std::string_view whole) {
  constexpr std::string_view kEscaped = "\a\b\t\n\v\f\r\"\\";
  constexpr std::string_view kLetters = "abtnvfr\"\\";
  out += '"';
  for (const std::string_view character : text::code_points(whole)) {
    const char byte = character.front();
    if (const std::size_t at = kEscaped.find(byte); at != std::string_view::npos) {
      out += {'\\', kLetters[at]};
    } else if (static_cast<unsigned char>(byte) < ' ' || byte == '\x7f') {
      out += fmt::format("\\x{:02x}", static_cast<int>(byte));
    } else if (const auto code = text::unprintable(character)) {
      out += *code > 0xFFFF ? fmt::format("\\U{:08x}", *code) : fmt::format("\\u{:04x}", *code);
    } else {
      out += character;
    }
  }
  out += '"';
}

// Terraform brackets tuples and objects otherwise, and leaves out an object's keys. Within one set that makes no
// difference, since the elements have one type.
void append_hashed(std::string& out, const Value& value) {
  constexpr int kHashedDigits = 10;
  if (value.is(Value::Kind::string)) return append_go_quoted(out, value.text());
  if (!value.is_collection()) {
    out += value.is(Value::Kind::number)    ? value.number().text('g', kHashedDigits)
           : value.is(Value::Kind::boolean) ? (value.truth() ? "T" : "F")
                                            : "~";
    return;
  }
  const Value bare = value.bare();
  out += value.is_sequence() ? '[' : '{';
  for (std::size_t index = 0; index < value.length(); ++index) {
    if (!value.is_sequence()) {
      append_go_quoted(out, value.key(index));
      out += ':';
    }
    append_hashed(out, bare.at(index));
    out += ';';
  }
  out += value.is_sequence() ? ']' : '}';
}

}  // namespace

SetRank::SetRank(Value value) : value_(std::move(value)) {
  if (value_.is_collection()) append_hashed(hashed_, value_);
}

bool SetRank::operator<(const SetRank& other) const {
  if (value_.is(Value::Kind::null) || other.value_.is(Value::Kind::null)) return !value_.is(Value::Kind::null);
  return hashed_ != other.hashed_ ? hashed_ < other.hashed_ : compare(value_, other.value_) < 0;
}

}  // namespace tfreach::ingest
