#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tfreach::ingest {

// Remembers what a function says of the latest names, in bounded memory. Every instance of a type, in every workspace,
// has the same attribute names: judging each anew took a tenth of the time of reading.
template <typename Verdict>
class NameMemo {
 public:
  explicit NameMemo(Verdict (*judge)(std::string_view)) : judge_(judge) {}

  Verdict operator()(std::string_view name) {
    if (name.size() > kLongestKept) return judge_(name);
    Slot& slot = slots_[std::hash<std::string_view>()(name) % kSlots];
    if (!slot.verdict || slot.name != name) slot = {std::string(name), judge_(name)};
    return *slot.verdict;
  }

 private:
  static constexpr std::size_t kSlots = 4096;
  static constexpr std::size_t kLongestKept = 128;

  struct Slot {
    std::string name;
    std::optional<Verdict> verdict;
  };

  Verdict (*judge_)(std::string_view);
  std::vector<Slot> slots_ = std::vector<Slot>(kSlots);
};

}  // namespace tfreach::ingest
