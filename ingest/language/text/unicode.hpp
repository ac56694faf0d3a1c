#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Text as Go and Terraform count and map it. All but `is_utf8` take valid UTF-8.
namespace tfreach::text {

bool is_utf8(std::string_view bytes);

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
std::string_view trim_space(std::string_view text);

}  // namespace tfreach::text
