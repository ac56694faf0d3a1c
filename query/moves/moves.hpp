#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/coverage.hpp"
#include "schema/move.hpp"

// Reads back the verdicts that ingest gave. schema/move.hpp explains the fields.
namespace tfreach::query {

struct MovesRequest {
  // Keeps the chains that touch it, along with all that must be fixed together with them. It may also be an address
  // that objects have left.
  std::optional<std::string> subject;
};

struct MoveHop {
  std::string from, to;
  std::optional<std::string> file;
  std::optional<int> line;
  TFREACH_COLUMNS(from, to, file, line)
};

struct TellingArgument {
  std::string name;
  std::optional<std::string> has, wanted;
  TFREACH_COLUMNS(name, has, wanted)
};

// One object's way through the `moved` blocks, or a run of blocks that move no object.
struct MoveChain {
  std::string workspace;
  int chain = 0;  // its number in the workspace
  MoveStatus verdict = MoveStatus::unknown;
  std::optional<std::string> cloud_id, belongs_at, note;
  bool pending = false;
  TFREACH_COLUMNS(workspace, chain, verdict, cloud_id, belongs_at, note, pending)

  std::vector<MoveHop> hops;
  std::vector<TellingArgument> arguments;

  const std::string& from() const { return hops.front().from; }
  const std::string& to() const { return hops.back().to; }
  // Whether the plan would lose an object or fail, or may.
  bool is_fault() const {
    using enum MoveStatus;
    return verdict != ok && verdict != spent && verdict != dead && verdict != unknown;
  }
};

struct CollateralChange {
  std::string workspace, address;
  int chain = 0;
  Action action;
  TFREACH_COLUMNS(workspace, chain, address, action)
};

struct FixStep {
  std::string workspace, from;
  int chain = 0, fix_group = 0;
  FixAction action = FixAction::add;
  std::optional<std::string> module, to, old_to, file;
  std::optional<int> line;
  bool uses_opentofu = false;  // the workspace is run with OpenTofu
  TFREACH_COLUMNS(workspace, uses_opentofu, chain, fix_group, action, module, from, to, old_to, file, line)
};

struct Moves {
  std::vector<std::string> workspaces;  // asked about; none for all
  std::vector<MoveChain> chains;
  std::vector<CollateralChange> collateral;
  std::vector<FixStep> fix;  // in the order in which to take them
  std::vector<Gap> gaps;
};

Moves find_moves(Session& session, const MovesRequest& request);

}  // namespace tfreach::query
