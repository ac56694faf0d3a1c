#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace tfreach::ingest {

// Bytes [begin, end) of a text.
struct TextSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
};

// The parts of a text that have the shape of a credential, whether or not anything marks them. They may overlap.
std::vector<TextSpan> find_credentials(std::string_view text);

}  // namespace tfreach::ingest
