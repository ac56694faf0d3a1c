#include "cli/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace tfreach::cli {
namespace {

std::atomic<bool> interrupt_seen{false};

}  // namespace

void catch_interrupt() {
  std::signal(SIGINT, [](int /*signal*/) {
    interrupt_seen = true;
    std::signal(SIGINT, SIG_DFL);
  });
}

bool is_interrupted() { return interrupt_seen; }

}  // namespace tfreach::cli
