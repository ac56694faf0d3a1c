#pragma once

#include <string>

#include "schema/error.hpp"

namespace tfreach::store {

// A file of mode 0600 beside the target, which goes away unless it is published: also when a signal ends the process,
// and after `kill -9` with the next one for that target. A process has one at a time.
class PartialFile {
 public:
  explicit PartialFile(const std::string& target);
  ~PartialFile();
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;

  const std::string& path() const { return path_; }

  // Puts it in the target's place.
  void publish();

 private:
  Error failure() const;

  std::string target_;
  std::string path_;
  std::string journal_;  // SQLite's, while it writes the file
  int descriptor_ = -1;
};

}  // namespace tfreach::store
