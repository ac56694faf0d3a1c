#pragma once

#include <string>

namespace tfreach::test {

inline std::string moved(const std::string& from, const std::string& to) {
  return "moved {\n  from = " + from + "\n  to = " + to + "\n}\n";
}

}  // namespace tfreach::test
