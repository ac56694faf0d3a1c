#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "query/lint/labeled_graph.hpp"

namespace tfreach::query {

// Tells why each label of one workspace is there.
class Purposes {
 public:
  Purposes(Session& session, const std::string& workspace);

  Purpose of(const Label& label, const GraphNode& dependent) const;

 private:
  struct Repetition {
    std::string for_each;
    bool uses_key = false;
    bool uses_value = false;
  };

  bool only_counts(const Label& label, std::int64_t node) const;

  std::unordered_map<std::int64_t, Repetition> repetitions_;
};

// Of an argument of the block at that address.
Annotation annotation_in(std::string_view argument, std::string_view address);

}  // namespace tfreach::query
