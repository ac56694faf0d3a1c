#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// An expression taken apart into what it starts from and the attribute and index steps after that.
struct Traversal {
  explicit Traversal(const hcl::Expr& expr);

  // The steps from `first` up to one that is computed.
  AttributePath literal_steps(std::size_t first = 0) const;
  // Its subject and the steps after that. Nothing for `each`, `path` and the like.
  std::optional<Reference> reference() const;
  // All of it as an address, as `moved` takes them. Computed keys are left out.
  std::optional<Address> address() const;

  const hcl::Expr* root;
  std::vector<const hcl::Expr*> steps;
};

// Adds what the expression refers to, and whether it uses `each` or `count`, to the argument. `iterators` are the
// names that enclosing dynamic blocks bind.
void collect_references(const hcl::Expr& expr, std::vector<std::string_view> iterators, BlockArgument& argument);

// The JSON syntax, and the native syntax before 0.12, put addresses and types in strings. This parses such a string,
// and copies anything else.
hcl::Expr unquoted(const hcl::Expr& expr);

}  // namespace tfreach::ingest
