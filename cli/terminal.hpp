#pragma once

#include <string>
#include <string_view>

namespace tfreach::cli {

enum class Channel { out = 1, err = 2 };
enum class Style { bold = 1, dim = 2, red = 31, green = 32, yellow = 33, magenta = 35, cyan = 36 };

bool is_terminal(Channel channel);

// Users' text on one line, with what could move the cursor or reorder the line spelled out: `\n`, `\u001b`, `\u202e`.
std::string printable(std::string_view text);
// The same, but line breaks stay.
std::string printable_lines(std::string_view text);
// The same for JSON text, whose meaning does not change. Invalid UTF-8 becomes U+FFFD.
std::string printable_json(std::string_view json);

// In that style on a terminal, unless NO_COLOR is set.
std::string paint(Style style, std::string_view text, Channel channel = Channel::out);

// The columns that printable, perhaps painted, text takes; and that text with spaces after it up to `width`.
std::size_t display_width(std::string_view text);
std::string pad(std::string text, std::size_t width);

// `1 workspace`, `3 workspaces`
std::string counted(std::size_t count, std::string_view noun);

// Writes it all. Returns false once the reader has closed the pipe; any other failure of stdout is an Error.
bool print(Channel channel, std::string_view text);

// From now on the first Ctrl-C only makes `is_interrupted` true, so that the work can end in good order. The second
// ends the process, should it be waiting on a lock or on its output.
void catch_interrupt();
bool is_interrupted();

}  // namespace tfreach::cli
