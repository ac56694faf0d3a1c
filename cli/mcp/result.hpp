#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cli/answer.hpp"
#include "schema/time.hpp"

namespace tfreach::cli::mcp {

// Clients cut a result at about 25,000 tokens, and a token is at least one byte.
inline constexpr std::size_t kLargestResult = 24'000;

// Which rows of an answer are wanted.
struct Page {
  std::optional<std::string> list;  // none for all
  std::size_t offset = 0;
  std::optional<std::size_t> limit;
};

struct Layout {
  Page page;
  Timestamp now = 0;                  // from which the data's age is counted
  std::vector<std::string> in_order;  // the lists whose order has a meaning of its own, so that the worst is not first
  std::optional<Duration> counting_time;  // after which the rest of a stream that is in order stays uncounted
  bool has_headline = false;              // the first line of the answer's text sums it up
};

// The answer's JSON in at most kLargestResult bytes. Its lists share that room, and these keys come before its own:
//   summary      the headline, or what the text says of an empty answer
//   age_seconds  of the oldest export that it rests on
//   totals       {list: rows}, or {list: {"at_least": rows}} for a stream that was not read to its end
//   counts       {list: {effect, change or action: rows}}
//   truncated    whether a row was left out or a value cut; `note` then says how to get the rest
std::string bounded_result(Answer answer, const Layout& layout);

}  // namespace tfreach::cli::mcp
