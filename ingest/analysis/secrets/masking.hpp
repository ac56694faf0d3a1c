#pragma once

#include <string>
#include <string_view>

#include "ingest/analysis/secrets/secrets.hpp"

namespace tfreach::ingest {

// Which literals of an expression are stored. Those that look like secrets, or stand at a secret's name, never are.
enum class Literals {
  none,         // not even numbers
  identifiers,  // numbers, keys, and strings that stand at an identifier's path
  words,        // those, and short plain strings such as `arm64`, for a condition; with `--values` also `Enabled`
  values,       // all but the strings that may hold a secret: `--values`
  all,
};

// The expression as written, without comments and with its other literals replaced by kMask. `path` is where it stands.
std::string masked_text(const hcl::Expr& expr, const SourceFile& file, const std::string& path, Literals literals,
                        const Secrets& secrets);

// Whether `Literals::words` keeps this string.
bool is_short_word(std::string_view text);

// As the function of that name for recorded values: `value` is called `DB_PASSWORD` beside `name = "DB_PASSWORD"`.
std::string_view name_of_member(const hcl::Expr& object, std::string_view key);
std::string_view name_of_member(const hcl::Body& block, std::string_view key);

}  // namespace tfreach::ingest
