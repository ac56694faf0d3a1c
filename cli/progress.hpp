#pragma once

#include <cstddef>
#include <string_view>

#include "schema/time.hpp"

namespace tfreach::cli {

// A bar on standard error, if that is a terminal. It is gone once this is destroyed.
class Progress {
 public:
  Progress() = default;
  ~Progress();  // NOLINT(bugprone-exception-escape)
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void start(std::size_t total);
  void advance();
  // Prints a line above the bar.
  void say(std::string_view line);

 private:
  void draw();

  std::size_t total_ = 0;
  std::size_t done_ = 0;
  bool shown_ = false;
  Timestamp drawn_at_ = 0;
};

}  // namespace tfreach::cli
