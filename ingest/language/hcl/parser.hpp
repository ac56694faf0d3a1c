#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/language/hcl/syntax.hpp"

namespace tfreach::hcl {

// The message never quotes the text.
class SyntaxError : public std::runtime_error {
 public:
  SyntaxError(const std::string& message, std::size_t offset) : std::runtime_error(message), offset_(offset) {}

  std::size_t offset() const { return offset_; }

 private:
  std::size_t offset_;
};

// A file in the native syntax.
Body parse_body(std::string_view text);

// A file of a module in the JSON syntax. Without a provider's schema a nested block looks like an object, so it
// becomes an attribute unless Terraform itself defines it or it holds a `dynamic` block.
Body parse_json_body(std::string_view text);

// An attribute that `may_be_block`, as blocks. They share its expressions.
std::vector<Block> json_blocks_of(const Attribute& attribute);

// A var file in the JSON syntax: every key is an attribute, and no string is a template.
Body parse_json_attributes(std::string_view text);

// A `terragrunt.hcl.json`, or a file that one includes.
Body parse_json_terragrunt(std::string_view text);

// One expression, which may run over several lines.
Expr parse_expression(std::string_view text);

// A template without quotes or backslash escapes, as a string of the JSON syntax holds it.
Expr parse_template(std::string_view text);

}  // namespace tfreach::hcl
