#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace tfreach::hcl {

// No expression tree and no nest of blocks is deeper, so code that walks one may recurse.
inline constexpr int kMaxDepth = 256;

// Bytes [begin, end) of a file, and the line on which they begin.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  int line = 0;
};

enum class ExprKind {
  null,
  boolean,      // text: `true` or `false`
  number,       // text: as written
  string,       // text: the decoded characters. Also a bare object key
  variable,     // text: the name at the root of a traversal
  attribute,    // operands[0].text
  index,        // operands[0][operands[1]], also for the legacy `.0`
  splat,        // operands[0][*], then operands[1], a traversal from a splat_item, for each element
  splat_item,   // the current element of the nearest enclosing splat
  parentheses,  // (operands[0])
  tuple,        // [operands...]
  object,       // operands: key, value, key, value, ...
  call,         // text(operands...), with `ellipsis` if the last is expanded. text may be `provider::p::f`,
                // but never starts with `core::`
  unary,        // text: `!` or `-`
  binary,       // text: the operator
  conditional,  // operands: condition, then, else. Also `%{ if }`, whose arms are strings or templates
  for_tuple,    // operands: collection, value, and perhaps the `if`
  for_object,   // operands: collection, key, value, and perhaps the `if`; `ellipsis` if it groups
  template_,    // operands, converted to strings and joined. A lone "${x}" is parentheses, as it keeps x's type
  template_for  // `%{ for }`: joins the elements of operands[0], a for_tuple
};

struct Expr {
  ExprKind kind = ExprKind::null;
  std::string text;          // in a `for`, the name bound to each value
  std::string key_variable;  // in a `for`, the name bound to each key, if any
  std::vector<Expr> operands;
  bool ellipsis = false;
  Range range;
};

// Shared, because a module that is called twice is parsed once.
using ExprPtr = std::shared_ptr<const Expr>;

struct Attribute {
  std::string name;
  ExprPtr expr;
  Range range;
  bool may_be_block = false;  // in the JSON syntax: an object, or a list of them, where a provider's schema decides
};

struct Block;

struct Body {
  std::vector<Attribute> attributes;
  std::vector<Block> blocks;
};

struct Block {
  std::string type;
  std::vector<std::string> labels;
  Body body;
  Range range;
};

}  // namespace tfreach::hcl
