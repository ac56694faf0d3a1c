#pragma once

#include <cstddef>
#include <optional>

#include "ingest/language/hcl/syntax.hpp"
#include "ingest/language/value.hpp"

// Terraform evaluates some expressions while it loads a configuration: the values of var files, and settings such as
// `sensitive`. They may use operators, templates and `for`, but no name and no function.
namespace tfreach::ingest {

// Nothing unless it is such an expression, and takes at most `steps_left`, from which its steps are taken.
std::optional<Value> constant_value(const hcl::Expr& expr, std::size_t& steps_left);

// The same for a setting that is true or false. Nothing for null, too.
std::optional<bool> constant_truth(const hcl::Expr* expr);

}  // namespace tfreach::ingest
