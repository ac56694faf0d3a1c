#pragma once

#include <string>

#include "schema/action.hpp"
#include "schema/declared_graph.hpp"
#include "schema/enum_names.hpp"

namespace tfreach {

// The verdict on a chain of moves. docs/moves.md gives the meaning of each.
enum class MoveStatus { ok, crossed, missing, ambiguous, blocked, dropped, cyclic, rejected, spent, dead, unknown };
constexpr auto names_of(MoveStatus) {
  return name_list("ok", "crossed", "missing", "ambiguous", "blocked", "dropped", "cyclic", "rejected", "spent", "dead",
                   "unknown");
}

// `amend` corrects a block whose move the state already has.
enum class FixAction { add, correct, delete_block, amend, state_mv };
constexpr auto names_of(FixAction) { return name_list("add", "correct", "delete", "amend", "state_mv"); }

// One hop of a chain of moves. What is said of the whole chain stands on each of its hops.
struct Move {
  std::string from;
  std::string to;
  int chain = 0;  // from 1
  int hop = 0;    // from 1
  MoveStatus status = MoveStatus::unknown;
  Place place;
  std::string cloud_id;
  std::string belongs_at;  // where the configuration wants the object, if the chain does not take it there
  std::string note;
  bool pending = false;  // the state does not have this hop yet
};

// An argument that tells a misplaced object from its neighbours. A value that may not be stored is empty.
struct MoveArgument {
  int chain = 0;
  std::string name;
  std::string has;
  std::string wanted;  // at the address where the chain leaves it
};

// A change that the plan makes only because of a chain's fault.
struct MoveCollateral {
  int chain = 0;
  std::string address;
  Action action;
};

// One step of the cure. A block's addresses are relative to `module`.
struct MoveFix {
  int chain = 0;
  int group = 0;  // steps that only work together; from 1
  FixAction action = FixAction::add;
  std::string module;
  std::string from;
  std::string to;
  std::string old_to;  // what the block says now
  Place place;
};

// An `import` or `removed` block, or an import or a forgetting that only the plan shows: a row of the view `handovers`.
struct ImportOrRemoval {
  enum class Kind { import, removed };
  enum class Status { pending, spent, unknown };
  friend constexpr auto names_of(Kind) { return name_list("import", "removed"); }
  friend constexpr auto names_of(Status) { return name_list("pending", "spent", "unknown"); }

  Kind kind = Kind::import;
  std::string address;
  bool destroy = false;
  Status status = Status::unknown;
  Place place;
};

}  // namespace tfreach
