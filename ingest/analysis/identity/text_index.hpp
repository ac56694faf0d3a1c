#pragma once

#include <bitset>
#include <cstddef>
#include <set>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace tfreach::ingest {

// The runs of letters and digits in a text. Any character outside ASCII counts as a letter.
std::vector<std::string_view> words_in(std::string_view text);

// Finds known values, such as a workspace's ids, inside other texts. (`embedded_identifiers` finds unknown ones, by
// their shape.) A value is found only where it cuts no word in two: `logs` is in `arn:aws:s3:::logs/*` and in
// `logs-old`, but not in `catalogs`.
//
// A search takes time by the length of the text, and not by the number of values. Each value is filed under its
// *ending*, with its length: `10.0.1.4/32` under `0.1.4/32`, with 11. Where a text has that ending, the 11 characters
// that end there are looked up. An ending is the last 1, 2, 3, 4, 8, 16, 32 or 64 words, as many as the value has, so
// that documents which end in the same line are still told apart.
class TextIndex {
 public:
  // The number of values that the quick hash of a word can take.
  static constexpr std::size_t kOutlines = 8'192;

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
  struct Ending {
    // For each value filed here: its length up to the end of its last word, and the length of what follows that.
    std::set<std::pair<std::size_t, std::size_t>> extents;
    // The least such first length among the values that are filed under a longer ending which ends in this one. Mostly
    // there are none, and a search stops here.
    std::size_t least_further = std::string_view::npos;
  };

  void add_found(std::string_view text, std::size_t begin, std::size_t end, std::vector<Occurrence>& found) const;

  std::unordered_set<std::string_view> values_;
  std::unordered_set<std::size_t> heads_;  // hashes of long values' starts and lengths, which spare hashing the whole
  std::bitset<kOutlines> last_words_;      // spares most words of a document the look-up
  std::unordered_map<std::string_view, Ending> endings_;
};

}  // namespace tfreach::ingest
