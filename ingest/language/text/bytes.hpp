#pragma once

#include <optional>
#include <string>
#include <string_view>

// Ways to write bytes as text. Each decoder gives nothing for what Go's refuses.
namespace tfreach::text {

std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view text);

std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);

// As in the query of a URL, where a space is `+`.
std::string to_query(std::string_view bytes);
std::optional<std::string> from_query(std::string_view text);

}  // namespace tfreach::text
