#pragma once

#include <string>
#include <string_view>

#include "ingest/analysis/secrets/secrets.hpp"

// What may be stored of a condition's `error_message`, as written and as Terraform reports it.
namespace tfreach::ingest {

// An `error_message` without its quotes or heredoc markers. `masked` is its text as it may be stored.
std::string as_prose(const hcl::Expr& message, const std::string& masked);

// Whether an `error_message` holds a literal of its condition, which may be the secret that is tested for. With
// `but_words`, literals such as `arm64` and `Enabled` do not count.
bool repeats_literal(const hcl::Expr& message, const hcl::Expr& condition, bool but_words);

// The message without what may have been interpolated into it, for when no source shows which part that is.
std::string without_values(std::string_view message, const Workspace& workspace, const Secrets& secrets);

}  // namespace tfreach::ingest
