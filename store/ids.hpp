#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace tfreach::store {

// The high bits of an id are its workspace. SQL spells the same as `id >> 32` and `workspace << 32`.
constexpr int kIdBits = 32;

constexpr std::int64_t workspace_of(std::int64_t id) { return id >> kIdBits; }

// A workspace's ids are those from first_id to last_id.
constexpr std::int64_t first_id(std::int64_t workspace) { return workspace << kIdBits; }
constexpr std::int64_t last_id(std::int64_t workspace) { return first_id(workspace + 1) - 1; }

// The SQL condition that a column holds one of them.
inline std::string in_workspace(std::string_view column, std::int64_t workspace) {
  return fmt::format("\"{}\" BETWEEN {} AND {}", column, first_id(workspace), last_id(workspace));
}

}  // namespace tfreach::store
