#pragma once

#include <string_view>

namespace tfreach::ingest {

// The test for values that only `--values` would store. `find_credentials` must be sure, since it also judges names and
// tags. But a script, a document or a command line can hold a secret in endless ways, and leaving one out costs little.
// So this says yes to any that mentions a secret, has an option that may take one, or has a word that could be one.
// `path` is where the value stands.
bool may_hold_secret(std::string_view path, std::string_view text);

// Whether the name is a secret's, or has a word that may be: `Authorization`, `signing_salt`.
bool is_doubtful_name(std::string_view name);

}  // namespace tfreach::ingest
