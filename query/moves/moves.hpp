#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/session.hpp"

namespace tfreach::query {

// One object's way through the `moved` blocks, or a run of blocks that move no object.
struct MoveChain {
  std::string workspace;
  std::int64_t number = 0;
  std::string verdict;
  Cell cloud_id;
  Cell belongs_at;
  Cell note;
  bool pending = false;
  Table hops{{"from", "to", "file", "line"}};
  Table arguments{{"name", "has", "wanted"}};

  std::string from() const { return hops[0]["from"].text(); }
  std::string to() const { return hops[hops.size() - 1]["to"].text(); }
  // Whether the plan would lose an object or fail, or may.
  bool is_fault() const { return verdict != "ok" && verdict != "spent" && verdict != "dead" && verdict != "unknown"; }
};

struct Moves {
  std::optional<std::string> workspace;  // if the question was about one
  std::vector<MoveChain> chains;
  Table collateral;  // workspace, chain, address, action
  Table fix;         // workspace, program, chain, fix_group, action, module, from, to, old_to, file, line
};

// A subject keeps the chains that touch it, along with all that must be fixed together with them. It may also be an
// address that objects have left.
Moves find_moves(Session& session, const std::optional<std::string>& subject);

}  // namespace tfreach::query
