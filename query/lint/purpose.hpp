#pragma once

#include <cstdint>
#include <string>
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

}  // namespace tfreach::query
