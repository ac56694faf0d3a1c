#pragma once

#include <string>
#include <string_view>
#include <vector>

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

  std::vector<std::string> names() const {
    std::vector<std::string> names;
    if (plan) names.emplace_back("plan");
    if (state) names.emplace_back("state");
    if (dot) names.emplace_back("dot");
    if (source) names.emplace_back("source");
    return names;
  }

  bool show_instances() const { return plan || state; }

  bool operator==(const Inputs&) const = default;
};

}  // namespace tfreach
