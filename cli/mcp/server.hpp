#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "schema/time.hpp"

namespace tfreach::cli::mcp {

inline constexpr std::size_t kLongestMessage = std::size_t{4} << 20;

struct Settings {
  std::string store;          // which need not exist yet
  Duration timeout = 10'000;  // of one call
  bool forks = true;          // a process for each call; without that, a call has no limit of time or memory
};

// The Model Context Protocol, in both its eras. Up to 2025-11-25 a client opens with `initialize`. From 2026-07-28
// each request carries its version in `_meta`, and its result has a `resultType`. Each request is served in the era
// that it shows itself, so one that comes without `initialize` is served too.
class Server {
 public:
  explicit Server(Settings settings) : settings_(std::move(settings)) {}

  // Takes one message and returns the reply, both without their line break. It is empty where no reply is due. No input
  // makes it throw.
  std::string reply_to(std::string_view line);

 private:
  Settings settings_;
  std::string agreed_version_;  // by `initialize`
};

}  // namespace tfreach::cli::mcp
