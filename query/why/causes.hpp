#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "query/columns.hpp"
#include "query/why/planned_changes.hpp"
#include "schema/link.hpp"

// The causes that `why` can give a change. A `producer` is a position in the same list of changes.
namespace tfreach::query {

struct ThroughFlow {
  std::size_t producer = 0;
  FlowKind kind = FlowKind::value;
  std::string attribute;              // of the producer; empty for all of it
  std::string through;                // the data source or output between the two, if any
  std::optional<LinkEvidence> guess;  // what the link between the two rests on, if it is guessed
};

// An unknown value forces its replacement, and no flow shows where that comes from.
struct UnknownFromDependency {
  std::size_t producer = 0;
};

// It reads a block to which the plan adds the producer, or from which it takes it.
struct BlockResized {
  std::size_t producer = 0;
};

// It has happened already, in another workspace.
struct AppliedUpstream {
  enum class Proof {
    former_value,  // an earlier capture has the value that the reader still holds
    former_id,     // an earlier capture has another object there
    no_owner,      // the value that the reader holds is nobody's now
  };
  Proof proof = Proof::former_value;
  std::string attribute;
  std::string before;
  std::optional<std::string> after;
  std::string changed_at;  // the first capture that shows it
};

// A create_before_destroy replacement did not finish.
struct LeftDeposed {};

// An argument that takes its value from an object that the plan moves.
struct MovedProducer {
  std::string argument;
  std::string address;
  std::string previous_address;
  TFREACH_COLUMNS(argument, address, previous_address)
};

// No other change leads to it, so this is what its own plan says.
struct RootCause {
  ActionReason reason = ActionReason::none;
  std::string reason_word;         // as the plan has it, for a reason that this release does not know
  std::vector<std::string> paths;  // those that tell most: that force replacement, or else are known, or else all
  bool paths_force_replacement = false;
  std::string previous_address;
  Action drift;
  std::optional<MovedProducer> moved_producer;
  bool reads_data = false;          // a data source flows into what changes
  bool changes_only_marks = false;  // at `paths`, the values stay and their sensitive marks come or go
};

using Cause = std::variant<RootCause, ThroughFlow, UnknownFromDependency, BlockResized, AppliedUpstream, LeftDeposed>;

}  // namespace tfreach::query
