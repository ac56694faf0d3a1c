#pragma once

#include <string_view>
#include <vector>

namespace tfreach {

// One line of tab-separated text. Its fields refer to that text.
struct TsvLine {
  int number = 0;  // from 1
  std::vector<std::string_view> fields;
};

// The lines that are neither empty nor a comment, which starts with `#`. Nothing is quoted or escaped.
std::vector<TsvLine> read_tsv(std::string_view text);

// Takes the text up to the separator off `rest`, and the separator with it.
std::string_view take_field(std::string_view& rest, char separator);

}  // namespace tfreach
