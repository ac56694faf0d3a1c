#include "ingest/language/text/bytes.hpp"

#include <fmt/core.h>
#include <nettle/base16.h>
#include <nettle/base64.h>

#include <algorithm>
#include <cstdint>

#include "schema/ascii.hpp"

namespace tfreach::text {
namespace {

bool is_base64_digit(char c) { return is_digit(c) || is_lower(c) || is_upper(c) || c == '+' || c == '/'; }

bool is_line_end(char c) { return c == '\r' || c == '\n'; }

const std::uint8_t* octets(std::string_view bytes) { return reinterpret_cast<const std::uint8_t*>(bytes.data()); }

}  // namespace

std::string to_hex(std::string_view bytes) {
  std::string text(BASE16_ENCODE_LENGTH(bytes.size()), '\0');
  base16_encode_update(text.data(), bytes.size(), octets(bytes));
  return text;
}

std::optional<std::string> from_hex(std::string_view text) {
  std::string bytes(BASE16_DECODE_LENGTH(text.size()), '\0');
  std::size_t size = 0;
  base16_decode_ctx decoder{};
  base16_decode_init(&decoder);
  const bool decoded =
      base16_decode_update(&decoder, &size, reinterpret_cast<std::uint8_t*>(bytes.data()), text.size(), text.data());
  return decoded && size * 2 == text.size() ? std::optional(bytes) : std::nullopt;
}

std::string to_base64(std::string_view bytes) {
  std::string text(BASE64_ENCODE_RAW_LENGTH(bytes.size()), '\0');
  base64_encode_raw(text.data(), bytes.size(), octets(bytes));
  return text;
}

// Go passes over line ends but no other space, and over stray bits before the padding. Nettle does the opposite, so
// it is given whole groups of digits only.
std::optional<std::string> from_base64(std::string_view text) {
  // Every long string of a state is tried, and few are base64, so those are refused before anything is copied.
  if (!std::ranges::all_of(text, [](char c) { return is_base64_digit(c) || c == '=' || is_line_end(c); }))
    return std::nullopt;
  std::string digits(text);
  std::erase_if(digits, is_line_end);
  const std::size_t padding = digits.ends_with("==") ? 2 : digits.ends_with('=') ? 1 : 0;
  digits.replace(digits.size() - padding, padding, padding, 'A');
  if (digits.size() % 4 != 0 || digits.find('=') != std::string::npos) return std::nullopt;
  std::string bytes(BASE64_DECODE_LENGTH(digits.size()), '\0');
  std::size_t size = 0;
  base64_decode_ctx decoder{};
  base64_decode_init(&decoder);
  base64_decode_update(&decoder, &size, reinterpret_cast<std::uint8_t*>(bytes.data()), digits.size(), digits.data());
  bytes.resize(size - padding);
  return bytes;
}

std::string to_query(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) {
    if (is_digit(c) || is_lower(c) || is_upper(c) || c == '-' || c == '_' || c == '.' || c == '~') {
      text += c;
    } else {
      text += c == ' ' ? "+" : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return text;
}

std::optional<std::string> from_query(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      bytes += text[at] == '+' ? ' ' : text[at];
      continue;
    }
    const auto byte = from_hex(text.substr(at + 1, 2));
    if (!byte || byte->empty()) return std::nullopt;
    bytes += *byte;
    at += 2;
  }
  return bytes;
}

}  // namespace tfreach::text
