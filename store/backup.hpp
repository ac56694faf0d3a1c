#pragma once

#include <cstdint>
#include <string>

namespace tfreach::store {

// Copies the store, as of one commit, into a single file that needs no side files, and returns its size. The target
// appears whole and checked or not at all, and replaces only an earlier backup.
std::int64_t backup(const std::string& path, const std::string& target);

}  // namespace tfreach::store
