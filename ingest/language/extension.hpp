#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "ingest/language/hcl/syntax.hpp"
#include "ingest/language/value.hpp"

namespace tfreach::ingest {

// The names and functions of a language that is not Terraform's but has its expressions, such as Terragrunt's.
class Extension {
 public:
  virtual ~Extension() = default;

  // A name that no `for` binds. It takes the place of all of Terraform's: `var`, `path`, resources and so on.
  virtual Value variable(std::string_view name) = 0;
  // `root.name`, which may be known before all of `root` is.
  virtual Value member(std::string_view root, std::string_view name) = 0;
  // Nothing leaves the call to Terraform's function of that name.
  virtual std::optional<Value> call(const hcl::Expr& expr, std::span<const Value> arguments) = 0;
  // `opaque[key]`, where the extension made that value and knows more of it. Nothing otherwise.
  virtual std::optional<Value> part_of(const Value& opaque, const Value& key) = 0;
};

}  // namespace tfreach::ingest
