#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "schema/attribute_path.hpp"

namespace tfreach::ingest {

// The steps from an object to the value that a walk has come to. Few values need their path as text, so that is only
// put together on demand.
class PathStack {
 public:
  void enter(std::string_view name) { steps_.emplace_back(name); }
  void enter(std::size_t index) { steps_.emplace_back(index); }
  void leave() { steps_.pop_back(); }

  std::size_t depth() const { return steps_.size(); }
  bool is_at_item() const { return !steps_.empty() && std::holds_alternative<std::size_t>(steps_.back()); }

  // The top-level attribute that the walk is in; empty if it is in none.
  std::string_view root() const {
    const auto* name = steps_.empty() ? nullptr : std::get_if<std::string_view>(&steps_.front());
    return name != nullptr ? *name : std::string_view();
  }

  std::string text() const {
    std::string path;
    for (const auto& step : steps_) {
      const auto* name = std::get_if<std::string_view>(&step);
      path = name != nullptr ? with_name(path, *name)
                             : with_index(path, static_cast<std::int64_t>(std::get<std::size_t>(step)));
    }
    return path;
  }

 private:
  std::vector<std::variant<std::string_view, std::size_t>> steps_;
};

}  // namespace tfreach::ingest
