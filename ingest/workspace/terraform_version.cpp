#include "ingest/workspace/terraform_version.hpp"

#include <array>
#include <charconv>

namespace tfreach::ingest {

bool is_before(std::string_view version, int major, int minor, int patch) {
  std::array<int, 3> parts{};
  const char* at = version.data();
  const char* const end = at + version.size();
  for (int& part : parts) {
    const auto [next, error] = std::from_chars(at, end, part);
    if (error != std::errc()) return false;
    at = next == end ? end : next + 1;
  }
  return parts < std::array{major, minor, patch};
}

}  // namespace tfreach::ingest
