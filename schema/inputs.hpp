#pragma once

#include <string_view>

namespace tfreach {

// The kinds of input that a snapshot was made from.
struct Inputs {
  bool plan = false;
  bool state = false;
  bool dot = false;
  bool source = false;

  // From the JSON array that the store keeps.
  static Inputs from_json(std::string_view array) {
    const auto has = [&](std::string_view name) { return array.find(name) != std::string_view::npos; };
    return {.plan = has("plan"), .state = has("state"), .dot = has("dot"), .source = has("source")};
  }

  bool show_instances() const { return plan || state; }

  bool operator==(const Inputs&) const = default;
};

}  // namespace tfreach
