#pragma once

#include <cstddef>
#include <set>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace tfreach::ingest {

// The runs of letters and digits in a text. Any character outside ASCII counts as a letter.
std::vector<std::string_view> words_in(std::string_view text);

// Finds known values, such as a workspace's ids, inside other texts. (`embedded_identifiers` finds unknown ones, by
// their shape.) A value is found only where it cuts no word in two: `logs` is in `arn:aws:s3:::logs/*` and in
// `logs-old`, but not in `catalogs`.
//
// A search takes time by the length of the text, and not by the number of values. Each value is filed under its last
// few words, with its length: `10.0.1.4/32` under `0.1.4/32`, with 11. Where a text has those words, the 11 characters
// that end there are looked up.
class TextIndex {
 public:
  // Bytes [begin, end) of the searched text.
  struct Occurrence {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string_view value;
    bool in_longer_name = false;  // a `-` or `_` joins it to more: `logs` in `logs-old`
  };

  // The value must outlive the index. One without a word is never found.
  void add(std::string_view value);

  // From left to right, and the longer first. They may overlap.
  std::vector<Occurrence> find_in(std::string_view text) const;

 private:
  // A value's length, how much of that follows its last word, and its first character, which saves most look-ups.
  using Extent = std::tuple<std::size_t, std::size_t, char>;

  std::unordered_set<std::string_view> values_;
  std::unordered_map<std::string_view, std::set<Extent>> by_last_words_;
};

}  // namespace tfreach::ingest
