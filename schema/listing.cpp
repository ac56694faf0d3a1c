#include "schema/listing.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tfreach {

std::string listed(const std::vector<std::string>& names, std::size_t total) {
  return fmt::format("{}{}", fmt::join(names, ", "),
                     total > names.size() ? fmt::format(" and {} more", total - names.size()) : "");
}

std::string some_of(const std::vector<std::string>& names, std::size_t most) {
  return listed({names.begin(), names.begin() + static_cast<std::ptrdiff_t>(std::min(names.size(), most))},
                names.size());
}

}  // namespace tfreach
