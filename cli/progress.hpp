#pragma once

#include <cstddef>
#include <string_view>

#include "schema/time.hpp"

namespace tfreach::cli {

// A bar on standard error, if that is a terminal. It is gone once this is destroyed.
class Progress {
 public:
  explicit Progress(std::size_t total);
  ~Progress();  // NOLINT(bugprone-exception-escape)
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void advance();
  // Prints a line above the bar.
  void say(std::string_view line);

 private:
  void draw();

  std::size_t total_;
  std::size_t done_ = 0;
  bool shown_;
  Timestamp drawn_at_ = 0;
};

}  // namespace tfreach::cli
