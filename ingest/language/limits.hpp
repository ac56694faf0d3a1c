#pragma once

#include <cstddef>

namespace tfreach::ingest {

// Thrown when an expression needs more work, or builds a larger value, than the limits allow.
struct TooMuchWork {};

inline constexpr std::size_t kMaxValueSize = 1'000'000;  // in parts
inline constexpr std::size_t kMaxTextSize = 16'000'000;  // in bytes
inline constexpr int kMaxValueDepth = 200;

}  // namespace tfreach::ingest
