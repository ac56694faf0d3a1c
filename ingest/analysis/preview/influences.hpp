#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>

#include "ingest/language/trace.hpp"
#include "schema/prediction.hpp"

// In a preview every value is what it will be after the apply, and its trace says what the edit did to it on the way.
// The leaves of such a trace are *influences*. With `cidr_block` edited on line 3 of a VPC, which replaces it:
//
//   aws_vpc.main.cidr_block    "10.1.0.0/16"     {the VPC changes, because of line 3}
//   aws_vpc.main.id            a fresh symbol    {the VPC changes, because of line 3; unknown in this plan}
//
// So the rules by which an unknown value spreads are the evaluator's own, as in an ingest. Another workspace plans
// after the apply: there the id is known, and only different.
namespace tfreach::ingest {

struct Influence {
  enum class Kind {
    change,        // of a line, or of an object
    unknown,       // in the plan of `workspace`
    guessed_link,  // the value came by one
    mark,          // it is sensitive in `workspace`
    unmarking,     // it may have lost that mark on the way
  };
  Kind kind = Kind::change;
  std::string workspace;
  ChangeSource source;
};

// What one trace comes to in one workspace.
struct Influenced {
  std::optional<Certainty> unknown;  // nothing if the plan knows the value
  bool by_guessed_link = false;
  std::optional<Certainty> mark;
  bool is_unmarked = false;
  std::optional<std::size_t> nearest;  // the latest change, since each is made after those that lead to it

  bool is_marked() const { return mark == Certainty::certain && !is_unmarked; }
};

// One for all the workspaces of a preview.
class Influences {
 public:
  Trace add(Influence influence);
  const Influence& at(std::size_t position) const { return all_[position]; }

 private:
  TraceArena traces_;
  std::deque<Influence> all_;
};

// Reads traces as one workspace sees them. It remembers each node, so 10,000 readers of one list walk it once.
class InfluenceReader {
 public:
  InfluenceReader(const Influences& influences, std::string workspace)
      : influences_(influences), workspace_(std::move(workspace)) {}

  Influenced of(Trace trace);
  std::optional<Certainty> unknown(Trace trace) { return of(trace).unknown; }
  ChangeSource source_of(Trace trace);

 private:
  Influenced of_leaf(const TraceNode& leaf) const;

  const Influences& influences_;
  std::string workspace_;
  std::unordered_map<const TraceNode*, Influenced> known_;
};

}  // namespace tfreach::ingest
