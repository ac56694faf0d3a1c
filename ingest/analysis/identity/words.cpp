#include "ingest/analysis/identity/words.hpp"

#include <cctype>

namespace tfreach::ingest {

bool is_listed(std::string_view list, std::string_view word) {
  for (std::size_t at = list.find(word, 1); !word.empty() && at != std::string_view::npos;
       at = list.find(word, at + 1)) {
    if (list[at - 1] == ' ' && list.substr(at + word.size(), 1) == " ") return true;
  }
  return false;
}

std::string words_of(std::string_view name) {
  std::string words;
  bool after_lower = false;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_letter = std::isalpha(byte) != 0;
    const bool is_upper = std::isupper(byte) != 0;
    if ((!is_letter || (is_upper && after_lower)) && !words.empty() && words.back() != ' ') words += ' ';
    if (is_letter) words += static_cast<char>(std::tolower(byte));
    after_lower = is_letter && !is_upper;
  }
  if (!words.empty() && words.back() != ' ') words += ' ';
  return words;
}

std::string_view last_word(std::string_view words) {
  if (words.empty()) return words;
  words.remove_suffix(1);
  return words.substr(words.rfind(' ') + 1);
}

}  // namespace tfreach::ingest
