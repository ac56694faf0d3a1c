#pragma once

#include <SQLiteCpp/Statement.h>

#include <string>
#include <string_view>

#include "query/session.hpp"

namespace tfreach::query {

// Binds those of the parameters that the statement has, whether it writes them with `:`, `@` or `$`.
void bind_parameters(SQLite::Statement& statement, const Parameters& parameters);

// A blob becomes the text of its SQL literal, x'00ff'.
Cell cell_of(const SQLite::Column& column);

// The statement with a literal in place of each parameter, ending in a semicolon and a line break.
std::string inline_parameters(std::string_view sql, const Parameters& parameters);

}  // namespace tfreach::query
