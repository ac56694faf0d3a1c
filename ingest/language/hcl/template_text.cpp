#include "ingest/language/hcl/template_text.hpp"

#include <utf8proc.h>

#include <array>
#include <charconv>

namespace tfreach::hcl {
namespace {

constexpr std::array<std::string_view, 19> kWideSpaces{
    "\xC2\x85", "\u00A0", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006",
    "\u2007",   "\u2008", "\u2009", "\u200A", "\u2028", "\u2029", "\u202F", "\u205F", "\u3000"};

bool is_plain(char c) {
  return static_cast<unsigned char>(c) < 0x80 && c != '$' && c != '%' && c != '"' && c != '\\' && c != '\n';
}

void take_unicode_escape(Scanner& scanner, std::size_t digits, std::string& text) {
  const std::string_view hex = scanner.rest().substr(2, digits);
  std::uint32_t code_point = 0;
  const char* end = std::from_chars(hex.data(), hex.data() + hex.size(), code_point, 16).ptr;
  if (static_cast<std::size_t>(end - hex.data()) != digits) {
    scanner.fail("this escape needs " + std::to_string(digits) + " hexadecimal digits");
  }
  if (!append_code_point(text, code_point)) scanner.fail("this escape names no Unicode character");
  scanner.advance(2 + digits);
}

void take_escape(Scanner& scanner, std::string& text) {
  const std::string_view rest = scanner.rest();
  switch (rest.size() > 1 ? rest[1] : '\0') {
    case 'n': text += '\n'; break;
    case 'r': text += '\r'; break;
    case 't': text += '\t'; break;
    case '"': text += '"'; break;
    case '\\': text += '\\'; break;
    case 'u': take_unicode_escape(scanner, 4, text); return;
    case 'U': take_unicode_escape(scanner, 8, text); return;
    default: scanner.fail("this is not a valid escape: write a backslash twice");
  }
  scanner.advance(2);
}

}  // namespace

std::string take_literal(Scanner& scanner, TemplateSyntax syntax) {
  const bool quoted = syntax == TemplateSyntax::quoted;
  std::string text;
  while (true) {
    std::string_view rest = scanner.rest();
    std::size_t plain = 0;
    while (plain < rest.size() && is_plain(rest[plain])) ++plain;
    text.append(rest.substr(0, plain));
    scanner.advance(plain);
    rest.remove_prefix(plain);

    if (rest.empty() || rest.starts_with("${") || rest.starts_with("%{")) return text;
    if (quoted && (rest.front() == '"' || rest.front() == '\n')) return text;
    if (rest.starts_with("$${") || rest.starts_with("%%{")) {
      text.append(rest.substr(1, 2));
      scanner.advance(3);
    } else if (quoted && rest.front() == '\\') {
      take_escape(scanner, text);
    } else {
      const std::size_t size = scanner.character_size();
      text.append(rest.substr(0, size));
      scanner.advance(size);
      if (rest.front() == '\n') return text;
    }
  }
}

bool append_code_point(std::string& text, char32_t code_point) {
  const auto value = static_cast<utf8proc_int32_t>(code_point);
  if (!utf8proc_codepoint_valid(value)) return false;
  std::array<utf8proc_uint8_t, 4> bytes{};
  text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(value, bytes.data()));
  return true;
}

std::size_t space_size(std::string_view text) {
  if (text.empty()) return 0;
  const char c = text.front();
  if (static_cast<unsigned char>(c) < 0x80) return c == ' ' || (c >= '\t' && c <= '\r') ? 1 : 0;
  for (const std::string_view space : kWideSpaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

std::string_view trim_start(std::string_view text) {
  while (const std::size_t size = space_size(text)) text.remove_prefix(size);
  return text;
}

// Tries each size that a space can have in UTF-8, and starts again after each one that it takes off.
std::string_view trim_end(std::string_view text) {
  for (std::size_t size = 1; size <= 3 && size <= text.size(); ++size) {
    if (space_size(text.substr(text.size() - size)) != size) continue;
    text.remove_suffix(size);
    size = 0;
  }
  return text;
}

}  // namespace tfreach::hcl
