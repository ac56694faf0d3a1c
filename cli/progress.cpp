#include "cli/progress.hpp"

#include <fmt/core.h>

#include "cli/terminal.hpp"

namespace tfreach::cli {
namespace {

constexpr std::size_t kWidth = 30;
constexpr Duration kRedrawAfter = 50;
constexpr std::string_view kEraseLine = "\r\x1b[K";

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): printing throws only on stdout
Progress::~Progress() {
  if (shown_) print(Channel::err, kEraseLine);
}

void Progress::start(std::size_t total) {
  total_ = total;
  shown_ = total > 0 && is_terminal(Channel::err);
  draw();
}

void Progress::advance() {
  ++done_;
  if (current_time() - drawn_at_ >= kRedrawAfter) draw();
}

void Progress::say(std::string_view line) {
  print(Channel::err, fmt::format("{}{}\n", shown_ ? kEraseLine : "", line));
  draw();
}

void Progress::draw() {
  if (!shown_) return;
  drawn_at_ = current_time();
  const std::string filled(done_ * kWidth / total_, '#');
  print(Channel::err, fmt::format("{}[{:{}}] {}/{} workspaces", kEraseLine, filled, kWidth, done_, total_));
}

}  // namespace tfreach::cli
