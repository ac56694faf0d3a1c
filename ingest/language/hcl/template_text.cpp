#include "ingest/language/hcl/template_text.hpp"

#include <charconv>

#include "ingest/language/text/unicode.hpp"

namespace tfreach::hcl {
namespace {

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
  if (!text::append_code_point(text, code_point)) scanner.fail("this escape names no Unicode character");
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

}  // namespace tfreach::hcl
