#pragma once

#include <string_view>

#include "ingest/language/hcl/syntax.hpp"

namespace tfreach::hcl {

// JSON as a tree of literals, with places and repeated keys, which HCL's JSON syntax needs. Throws a SyntaxError.
Expr parse_json_value(std::string_view text);

// Reads a string of that tree as a template. Its ranges are those of `text`, escapes and all.
Expr parse_json_template(std::string_view text, const Expr& string);

}  // namespace tfreach::hcl
