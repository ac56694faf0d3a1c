#pragma once

#include <string>
#include <string_view>

#include "ingest/analysis/secrets/secrets.hpp"

namespace tfreach::ingest {

// Which literals of an expression are stored. Those that look like secrets, or stand at a secret's name, never are.
enum class Literals {
  none,         // not even numbers
  identifiers,  // numbers, keys, and strings that stand at an identifier's path
  all,
};

// The expression as written, without comments and with its other literals replaced by kMask. `path` is where it stands.
std::string masked_text(const hcl::Expr& expr, const SourceFile& file, const std::string& path, Literals literals,
                        const Secrets& secrets);

// Whether the `name` or `key` of an object or block, as in `{ name = "DB_PASSWORD", value = "..." }`, says that the
// member of this name is a secret.
bool is_named_secret(std::string_view member, const hcl::Expr* name, const hcl::Expr* key);
bool is_named_secret(std::string_view member, const hcl::Body& block);

}  // namespace tfreach::ingest
