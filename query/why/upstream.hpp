#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "query/why/why.hpp"

namespace tfreach::query {

// A change that can have led to another, and may become its cause.
struct CandidateCause {
  std::int64_t id = 0;
  std::string attribute;
  bool certain = true;
  std::string through;
  std::optional<ExplainedChange> applied;  // for one in another workspace
  std::optional<LinkEvidence> guess;
};

// A plan may change an instance because a data source now reads something else, and no plan shows the change behind
// that: it has been applied. So follow the links to the object that is read, and look in that object's history for the
// value that the instance still has.
class Upstream {
 public:
  explicit Upstream(Session& session) : session_(session) {}

  // `read` is a flow from a data source, whose value ends up in the `destination`'s argument.
  std::optional<CandidateCause> change_behind(const Inflow& read, const Inflow& destination);

 private:
  struct Step {
    std::string argument;
    std::int64_t producer = 0;
    std::string attribute;
    bool keeps_path = false;  // a part of the argument is the same part of the attribute
    std::string through;
    std::optional<LinkEvidence> guess;
    TFREACH_COLUMNS(argument, producer, attribute, keeps_path, through, guess)
  };

  std::vector<std::vector<Cell>> attributes_behind(const Inflow& read);

  Session& session_;
  std::unordered_map<std::int64_t, std::vector<Step>> steps_;  // by consumer
};

}  // namespace tfreach::query
