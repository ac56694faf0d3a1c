#include "ingest/language/text/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <utility>

#include "schema/ascii.hpp"

namespace tfreach::text {
namespace {

// Unicode's white space beyond ASCII.
constexpr auto kWideSpaces = std::to_array<std::string_view>(
    {"\xC2\x85", "\u00A0", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006", "\u2007",
     "\u2008", "\u2009", "\u200A", "\u2028", "\u2029", "\u202F", "\u205F", "\u3000"});
constexpr utf8proc_int32_t kSharpS = 0xDF;  // utf8proc gives it a capital, and Go does not

// Takes the first code point off `rest`. A byte that starts none gives -1.
utf8proc_int32_t take_code_point(std::string_view& rest) {
  utf8proc_int32_t code = -1;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()),
                                     static_cast<utf8proc_ssize_t>(rest.size()), &code);
  rest.remove_prefix(size > 0 ? size : 1);
  return code;
}

std::string encoded(utf8proc_int32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(code, bytes.data());
  return {bytes.data(), bytes.data() + size};
}

template <typename Map>
std::string map_code_points(std::string_view text, Map map) {
  std::string mapped;
  while (!text.empty()) mapped += encoded(map(take_code_point(text)));
  return mapped;
}

bool separates_words(utf8proc_int32_t code) {
  if (code >= 0x80) return space_size(encoded(code)) > 0;
  const auto c = static_cast<char>(code);
  return !is_digit(c) && !is_lower(c) && !is_upper(c) && c != '_';
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  while (!bytes.empty()) {
    if (take_code_point(bytes) < 0) return false;
  }
  return true;
}

bool append_code_point(std::string& text, char32_t code_point) {
  const auto code = static_cast<utf8proc_int32_t>(code_point);
  if (!utf8proc_codepoint_valid(code)) return false;
  text += encoded(code);
  return true;
}

std::string_view first_code_point(std::string_view text) {
  std::string_view rest = text;
  if (!rest.empty()) take_code_point(rest);
  return text.substr(0, text.size() - rest.size());
}

std::vector<std::string_view> code_points(std::string_view text) {
  std::vector<std::string_view> all;
  for (; !text.empty(); text.remove_prefix(all.back().size())) all.push_back(first_code_point(text));
  return all;
}

std::vector<std::string_view> graphemes(std::string_view text) {
  std::vector<std::string_view> all;
  utf8proc_int32_t state = 0;
  utf8proc_int32_t previous = 0;
  while (!text.empty()) {
    const char* begin = text.data();
    const utf8proc_int32_t code = take_code_point(text);
    if (!all.empty() && !utf8proc_grapheme_break_stateful(previous, code, &state)) {
      begin = all.back().data();
      all.pop_back();
    }
    all.emplace_back(begin, text.data());
    previous = code;
  }
  return all;
}

std::optional<std::uint32_t> unprintable(std::string_view code_point) {
  const utf8proc_int32_t code = take_code_point(code_point);
  const utf8proc_category_t category = utf8proc_category(code);
  if (code == ' ' || (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_SO)) return std::nullopt;
  return static_cast<std::uint32_t>(code);
}

std::string to_upper(std::string_view text) {
  return map_code_points(text, [](utf8proc_int32_t code) { return code == kSharpS ? code : utf8proc_toupper(code); });
}

std::string to_lower(std::string_view text) { return map_code_points(text, utf8proc_tolower); }

std::string to_title(std::string_view text) {
  bool starts_word = true;
  return map_code_points(text, [&](utf8proc_int32_t code) {
    return std::exchange(starts_word, separates_words(code)) && code != kSharpS ? utf8proc_totitle(code) : code;
  });
}

// No code point's bytes occur inside another's, so a search for bytes is one for the code point.
std::string_view trim(std::string_view text, std::string_view cutset) {
  const std::vector<std::string_view> all = code_points(text);
  const auto stays = [&](std::string_view one) { return cutset.find(one) == std::string_view::npos; };
  const auto first = std::find_if(all.begin(), all.end(), stays);
  if (first == all.end()) return {};
  const auto last = std::find_if(all.rbegin(), all.rend(), stays);
  return {first->data(), last->data() + last->size()};
}

std::size_t space_size(std::string_view text) {
  if (text.empty()) return 0;
  const char c = text.front();
  if (static_cast<unsigned char>(c) < 0x80) return c == ' ' || (c >= '\t' && c <= '\r') ? 1 : 0;
  for (const std::string_view space : kWideSpaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

std::string_view trim_start(std::string_view text) {
  while (const std::size_t size = space_size(text)) text.remove_prefix(size);
  return text;
}

// Tries each size that a space can have in UTF-8, and starts again after each one that it takes off.
std::string_view trim_end(std::string_view text) {
  for (std::size_t size = 1; size <= 3 && size <= text.size(); ++size) {
    if (space_size(text.substr(text.size() - size)) != size) continue;
    text.remove_suffix(size);
    size = 0;
  }
  return text;
}

std::string_view trim_space(std::string_view text) { return trim_end(trim_start(text)); }

}  // namespace tfreach::text
