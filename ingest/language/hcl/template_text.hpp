#pragma once

#include <string>

#include "ingest/language/hcl/scanner.hpp"

// The literal text of templates, and its escapes.
namespace tfreach::hcl {

enum class TemplateSyntax { quoted, heredoc, bare };

// Decodes text up to the next `${`, `%{` or closing quote, or through the end of the line.
std::string take_literal(Scanner& scanner, TemplateSyntax syntax);

}  // namespace tfreach::hcl
