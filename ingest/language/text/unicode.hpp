#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Text as Go and Terraform count and map it. The text must be valid UTF-8, unless a function says otherwise.
namespace tfreach::text {

bool is_utf8(std::string_view bytes);  // of any bytes

// Appends the code point as UTF-8. False if there is no such character.
bool append_code_point(std::string& text, char32_t code_point);

// The bytes of the first code point, and of each.
std::string_view first_code_point(std::string_view text);
std::vector<std::string_view> code_points(std::string_view text);

// What a reader takes for one character, and Terraform counts as one: a letter with its accents, a flag, `\r\n`.
std::vector<std::string_view> graphemes(std::string_view text);

// The number of a code point that Go would escape: any but a letter, mark, digit, punctuation, symbol or plain space.
std::optional<std::uint32_t> unprintable(std::string_view code_point);

// Each maps one code point at a time, so `ß` stays as it is.
std::string to_upper(std::string_view text);
std::string to_lower(std::string_view text);
std::string to_title(std::string_view text);  // the first letter of each word

// Without the code points of `cutset` at either end.
std::string_view trim(std::string_view text, std::string_view cutset);

// The bytes of the white space character that starts the text, by Unicode's definition; 0 if none does.
std::size_t space_size(std::string_view text);
// Without the white space at the start, at the end, and at both. These four take any bytes.
std::string_view trim_start(std::string_view text);
std::string_view trim_end(std::string_view text);
std::string_view trim_space(std::string_view text);

}  // namespace tfreach::text
