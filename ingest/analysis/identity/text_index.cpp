#include "ingest/analysis/identity/text_index.hpp"

#include <algorithm>

#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kLastWords = 4;  // enough to tell IPv4 addresses apart

bool is_in_word(char c) { return is_digit(c) || is_lower(c) || is_upper(c) || (c & 0x80) != 0; }

std::string_view span_of(std::string_view first, std::string_view last) { return {first.begin(), last.end()}; }

bool continues_name(std::string_view text, std::size_t at) {
  return at < text.size() && (is_in_word(text[at]) || text[at] == '-' || text[at] == '_');
}

}  // namespace

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  for (const auto* at = text.begin(); (at = std::find_if(at, text.end(), is_in_word)) != text.end();) {
    const auto* end = std::find_if_not(at, text.end(), is_in_word);
    words.emplace_back(at, end);
    at = end;
  }
  return words;
}

void TextIndex::add(std::string_view value) {
  const auto words = words_in(value);
  if (words.empty() || !values_.insert(value).second) return;
  const std::string_view last_words = span_of(words[words.size() - std::min(words.size(), kLastWords)], words.back());
  by_last_words_[last_words].emplace(value.size(), value.end() - last_words.end(), value.front());
}

std::vector<TextIndex::Occurrence> TextIndex::find_in(std::string_view text) const {
  std::vector<Occurrence> found;
  const auto words = words_in(text);
  for (std::size_t last = 0; last < words.size(); ++last) {
    for (std::size_t count = 1; count <= std::min(kLastWords, last + 1); ++count) {
      const auto extents = by_last_words_.find(span_of(words[last + 1 - count], words[last]));
      if (extents == by_last_words_.end()) continue;
      for (const auto& [size, trailing, first] : extents->second) {
        const std::size_t end = words[last].end() - text.begin() + trailing;
        if (end < size || end > text.size() || text[end - size] != first) continue;
        const std::size_t begin = end - size;
        const auto value = values_.find(text.substr(begin, size));
        if (value == values_.end() || (begin > 0 && is_in_word(text[begin - 1]) && is_in_word(first))) continue;
        // Another value's extent may have led to this one, at a place where it ends within a word.
        if (end < text.size() && is_in_word(text[end - 1]) && is_in_word(text[end])) continue;
        found.push_back(
            {begin, end, *value, (begin > 0 && continues_name(text, begin - 1)) || continues_name(text, end)});
      }
    }
  }
  const auto order = [](const Occurrence& a, const Occurrence& b) {
    return std::tuple(a.begin, b.end) < std::tuple(b.begin, a.end);
  };
  const auto same = [](const Occurrence& a, const Occurrence& b) { return a.begin == b.begin && a.end == b.end; };
  std::sort(found.begin(), found.end(), order);
  found.erase(std::unique(found.begin(), found.end(), same), found.end());
  return found;
}

}  // namespace tfreach::ingest
