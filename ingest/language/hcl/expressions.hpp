#pragma once

#include <string_view>

#include "ingest/language/hcl/scanner.hpp"
#include "ingest/language/hcl/syntax.hpp"

namespace tfreach::hcl {

// An expression under construction. A chain such as `a + b + c` deepens the tree without recursion, so each tree
// carries its height.
struct Tree {
  Tree(ExprKind kind, Range range, std::string_view text = {});

  // Appends an operand. Throws past kMaxDepth.
  void add(Tree operand);

  Expr expr;
  int height = 1;
};

Tree read_expression(Scanner& scanner);

// Reads `key, value in collection`, which follows the keyword `for`, into a for_tuple or for_object.
void read_for_clause(Scanner& scanner, Tree& loop);

}  // namespace tfreach::hcl
