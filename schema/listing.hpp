#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace tfreach {

// `a, b, c and 2 more`: the names, out of a `total` that may be greater.
std::string listed(const std::vector<std::string>& names, std::size_t total);

// The same with only the first few.
std::string some_of(const std::vector<std::string>& names, std::size_t most = 3);

}  // namespace tfreach
