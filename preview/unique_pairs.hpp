#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace tfreach::preview {

// Takes out of both lists, and returns, the pairs in which each fits the other and nothing else.
template <typename Left, typename Right, typename Fits>
std::vector<std::pair<Left*, Right*>> take_unique_pairs(std::vector<Left*>& lefts, std::vector<Right*>& rights,
                                                        const Fits& fits) {
  std::vector<std::size_t> fits_of_right(rights.size());
  std::vector<std::pair<std::size_t, std::size_t>> candidates;
  for (std::size_t left = 0; left < lefts.size(); ++left) {
    std::size_t count = 0;
    std::size_t last = 0;
    for (std::size_t right = 0; right < rights.size(); ++right) {
      if (!fits(*lefts[left], *rights[right])) continue;
      ++count;
      ++fits_of_right[last = right];
    }
    if (count == 1) candidates.emplace_back(left, last);
  }
  std::vector<std::pair<Left*, Right*>> pairs;
  for (const auto& [left, right] : candidates) {
    if (fits_of_right[right] == 1)
      pairs.emplace_back(std::exchange(lefts[left], nullptr), std::exchange(rights[right], nullptr));
  }
  std::erase(lefts, nullptr);
  std::erase(rights, nullptr);
  return pairs;
}

}  // namespace tfreach::preview
