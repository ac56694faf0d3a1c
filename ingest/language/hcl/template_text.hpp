#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "ingest/language/hcl/scanner.hpp"

// The literal text of templates: escapes and white space.
namespace tfreach::hcl {

enum class TemplateSyntax { quoted, heredoc, bare };

// Decodes text up to the next `${`, `%{` or closing quote, or through the end of the line.
std::string take_literal(Scanner& scanner, TemplateSyntax syntax);

// Appends the code point as UTF-8. False if there is no such character.
bool append_code_point(std::string& text, char32_t code_point);

// The bytes of the white space character that starts the text, by Unicode's definition; 0 if none does.
std::size_t space_size(std::string_view text);
std::string_view trim_start(std::string_view text);
std::string_view trim_end(std::string_view text);

}  // namespace tfreach::hcl
