#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "cli/answer.hpp"
#include "schema/error.hpp"

namespace tfreach::cli {

// Takes the output piece by piece, and returns false when it wants no more.
using Sink = std::function<bool(std::string_view)>;

void write_answer(const Answer& answer, const std::string& format, const Sink& sink);

// All the parts as one table. A part that is a single value is a row with a `value`.
query::Table join_sections(const Answer& answer);

// `{code, message}`
query::Cell error_cell(const Error& error);

// A JSON document with only an `error`; or, if it `follows_rows`, what ends an answer that broke off with that error.
std::string json_failure(const Error& error, bool follows_rows);

// Aligned columns under a header, with every cell made printable. For text renderers.
std::string render_table(const query::Table& table);

}  // namespace tfreach::cli
