#pragma once

#include <string>
#include <vector>

namespace tfreach {

// An instance whose address has a masked key, as the store last had it. The next ingest gives it the same number.
struct MaskedInstance {
  std::string address;
  std::vector<std::string> identifiers;  // its own
};

}  // namespace tfreach
