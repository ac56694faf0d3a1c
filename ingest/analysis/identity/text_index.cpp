#include "ingest/analysis/identity/text_index.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <tuple>

namespace tfreach::ingest {
namespace {

constexpr std::array<std::size_t, 8> kEndingWords{1, 2, 3, 4, 8, 16, 32, 64};
constexpr std::size_t kHeadBytes = 32;

constexpr auto kInWord = [] {
  std::array<bool, 256> table{};
  for (std::size_t c = 0; c < table.size(); ++c)
    table[c] = (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c >= 0x80;
  return table;
}();

bool is_in_word(char c) { return kInWord[static_cast<unsigned char>(c)]; }

bool continues_name(std::string_view text, std::size_t at) {
  return at < text.size() && (is_in_word(text[at]) || text[at] == '-' || text[at] == '_');
}

// Where the last word before `at` ends; 0 if there is none.
std::size_t end_of_word_before(std::string_view text, std::size_t at) {
  while (at > 0 && !is_in_word(text[at - 1])) --at;
  return at;
}

// Gives `visit` each ending of the text, which ends in a word, from the shortest on, for as long as it returns true.
template <typename Visit>
void for_each_ending(std::string_view text, Visit visit) {
  std::size_t begin = text.size();
  std::size_t words = 0;
  for (const std::size_t wanted : kEndingWords) {
    for (; words < wanted; ++words) {
      if ((begin = end_of_word_before(text, begin)) == 0) return;
      while (begin > 0 && is_in_word(text[begin - 1])) --begin;
    }
    if (!visit(text.substr(begin))) return;
  }
}

// A quick hash of a word, from its length and three of its characters.
std::size_t outline_of(std::string_view word) {
  const auto at = [&](std::size_t index) { return std::size_t{static_cast<unsigned char>(word[index])}; };
  return (word.size() + 37 * at(0) + 1'031 * at(word.size() / 2) + 131 * at(word.size() - 1)) % TextIndex::kOutlines;
}

std::size_t head_of(std::string_view value) {
  return std::hash<std::string_view>()(value.substr(0, kHeadBytes)) + value.size();
}

}  // namespace

std::vector<std::string_view> words_in(std::string_view text) {
  constexpr std::size_t kUsualWord = 4;  // with what follows it, and on the short side
  std::vector<std::string_view> words;
  words.reserve(text.size() / kUsualWord);
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    for (end = begin; end < text.size() && is_in_word(text[end]);) ++end;
    if (end > begin) words.push_back(text.substr(begin, end - begin));
  }
  return words;
}

void TextIndex::add(std::string_view value) {
  const std::size_t end = end_of_word_before(value, value.size());
  if (end == 0 || !values_.insert(value).second) return;
  if (value.size() > kHeadBytes) heads_.insert(head_of(value));
  Ending* longest = nullptr;
  for_each_ending(value.substr(0, end), [&](std::string_view words) {
    if (longest == nullptr) last_words_.set(outline_of(words));
    if (longest != nullptr) longest->least_further = std::min(longest->least_further, end);
    longest = &endings_[words];
    return true;
  });
  if (longest != nullptr) longest->extents.emplace(end, value.size() - end);
}

void TextIndex::add_found(std::string_view text, std::size_t begin, std::size_t end,
                          std::vector<Occurrence>& found) const {
  const auto cuts_word = [&](std::size_t at) {
    return at > 0 && at < text.size() && is_in_word(text[at - 1]) && is_in_word(text[at]);
  };
  if (end > text.size() || cuts_word(begin) || cuts_word(end)) return;
  const std::string_view part = text.substr(begin, end - begin);
  if (part.size() > kHeadBytes && !heads_.contains(head_of(part))) return;
  if (const auto value = values_.find(part); value != values_.end())
    found.push_back({begin, end, *value, (begin > 0 && continues_name(text, begin - 1)) || continues_name(text, end)});
}

std::vector<TextIndex::Occurrence> TextIndex::find_in(std::string_view text) const {
  std::vector<Occurrence> found;
  for (std::size_t end = 1; end <= text.size(); ++end) {
    if (!is_in_word(text[end - 1])) continue;
    const std::size_t begin = end - 1;
    while (end < text.size() && is_in_word(text[end])) ++end;
    if (!last_words_[outline_of(text.substr(begin, end - begin))]) continue;
    for_each_ending(text.substr(0, end), [&](std::string_view words) {
      const auto ending = endings_.find(words);
      if (ending == endings_.end()) return false;
      for (const auto& [leading, trailing] : ending->second.extents) {
        if (leading > end) break;
        add_found(text, end - leading, end + trailing, found);
      }
      return ending->second.least_further <= end;
    });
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
