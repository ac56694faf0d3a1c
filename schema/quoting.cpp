#include "schema/quoting.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <memory>

#include "schema/ascii.hpp"

namespace tfreach {
namespace {

constexpr std::string_view kEscapeLetters = "nrt\"\\abfv";
constexpr std::string_view kEscapedBytes = "\n\r\t\"\\\a\b\f\v";
constexpr std::size_t kHclEscapes = 5;                     // the rest are Go's alone
constexpr std::string_view kReplacement = "\xef\xbf\xbd";  // U+FFFD, for a byte that is not UTF-8

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

// Go's unicode.IsPrint, by which Terraform decides what to escape.
bool is_printable(utf8proc_int32_t code) {
  const auto category = utf8proc_category(code);
  return code == ' ' || (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_SO);
}

// Takes what follows a backslash off `rest`.
bool take_escape(std::string_view& rest, std::string& out) {
  if (rest.empty()) return false;
  const char letter = rest.front();
  rest.remove_prefix(1);
  if (const auto at = kEscapeLetters.find(letter); at != std::string_view::npos) {
    out += kEscapedBytes[at];
    return true;
  }
  const std::size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  if (digits == 0 || rest.size() < digits) return false;
  std::uint32_t code = 0;
  if (std::from_chars(rest.data(), rest.data() + digits, code, 16).ptr != rest.data() + digits) return false;
  if (code > 0x10FFFF || !utf8proc_codepoint_valid(static_cast<utf8proc_int32_t>(code))) return false;
  rest.remove_prefix(digits);
  std::array<utf8proc_uint8_t, 4> bytes{};
  out.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data()));
  return true;
}

// The length of the character that the text starts with, or less than 1 if it is not UTF-8.
utf8proc_ssize_t decode_first(std::string_view text, utf8proc_int32_t& code) {
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                          static_cast<utf8proc_ssize_t>(text.size()), &code);
}

std::string as_utf8(std::string_view text) {
  std::string out;
  for (utf8proc_int32_t code = 0; !text.empty();) {
    const auto length = decode_first(text, code);
    out += length < 1 ? kReplacement : text.substr(0, length);
    text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  }
  return out;
}

}  // namespace

std::string quote_hcl(std::string_view text) {
  std::string out = "\"";
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto length = decode_first(text, code);
    if (length < 1) {
      out += kReplacement;
    } else if (const auto at = kEscapedBytes.find(text.front()); at < kHclEscapes) {
      out += {'\\', kEscapeLetters[at]};
    } else if (text.starts_with("${") || text.starts_with("%{")) {
      out.append(2, text.front());
    } else if (is_printable(code)) {
      out += text.substr(0, length);
    } else {
      out += code > 0xFFFF ? fmt::format("\\U{:08x}", code) : fmt::format("\\u{:04x}", code);
    }
    text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  }
  return out + '"';
}

std::optional<std::string> take_quoted(std::string_view& rest) {
  if (!rest.starts_with('"')) return std::nullopt;
  std::string out;
  for (std::string_view text = rest.substr(1); !text.empty();) {
    const char c = text.front();
    const bool doubled = text.starts_with("$${") || text.starts_with("%%{");
    text.remove_prefix(doubled ? 2 : 1);
    if (c == '"') {
      rest = text;
      return out;
    }
    if (c != '\\') {
      out += c;
    } else if (!take_escape(text, out)) {
      break;
    }
  }
  return std::nullopt;
}

std::string_view take_name(std::string_view& rest) {
  const auto starts = [](char c) { return is_lower(c) || is_upper(c) || c == '_' || !is_ascii(c); };
  const auto continues = [&](char c) { return starts(c) || is_digit(c) || c == '-'; };
  if (rest.empty() || !starts(rest.front())) return {};
  const std::string_view name = rest.substr(0, std::find_if_not(rest.begin(), rest.end(), continues) - rest.begin());
  rest.remove_prefix(name.size());
  return name;
}

std::string normalize(std::string text) {
  if (std::all_of(text.begin(), text.end(), is_ascii)) return text;
  text = as_utf8(text);
  utf8proc_uint8_t* mapped = nullptr;
  const auto length =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), static_cast<utf8proc_ssize_t>(text.size()),
                   &mapped, static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  return length < 0 ? text : std::string(mapped, mapped + length);
}

}  // namespace tfreach
