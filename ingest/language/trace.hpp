#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "schema/flow.hpp"

// A *trace* says which attributes a value came from. The evaluator works on the values that Terraform last recorded, so
// everything is known. But each part of each value carries the answer to "what would make this unknown?":
//
//   aws_subnet.a.id                       "subnet-1"     {aws_subnet.a id}
//   "in-${aws_subnet.a.id}"               "in-subnet-1"  {aws_subnet.a id}
//   [aws_subnet.a.id, aws_subnet.b.id][1] "subnet-2"     {aws_subnet.b id}
//   length(aws_vpc.v.tags)                3              {aws_vpc.v tags.#}, lossy
//
// So one evaluation answers for every replacement at once. An argument's trace becomes its rows in `flows`.
namespace tfreach::ingest {

// How loosely a value follows what it came from. The bits add up along the way.
enum Looseness : std::uint8_t {
  kExact = 0,
  kMentioned = 1,    // it may not depend on it at all
  kLossy = 2,        // it turns unknown with it, but a new known value may leave it the same
  kUnknownOnly = 4,  // it turns unknown with it, and a new known value leaves it the same
};

// Whether a value comes from a function such as `timestamp`, so that it is unknown in every plan.
enum class Impurity : std::uint8_t { none, possible, certain };

class TraceArena;

// A trace is a shared graph and not a set, so that joining costs the same however much lies behind either side.
struct TraceNode {
  TraceArena* arena = nullptr;
  std::vector<const TraceNode*> parts;  // none in a leaf
  FlowEnd producer;                     // a leaf's attribute
  std::string path;
  std::uint32_t weight = 0;    // at least the number of leaves
  std::uint32_t position = 0;  // in its arena
  std::uint8_t looseness = kExact;
  bool unresolved = false;
  Impurity impurity = Impurity::none;
};

// The attributes of instances that a value came from: if one of them turns unknown, so does the value.
class Trace {
 public:
  Trace() = default;

  explicit operator bool() const { return node_ != nullptr; }
  const TraceNode* node() const { return node_; }

  // Whether it passes through a part of the configuration whose source is missing.
  bool unresolved() const { return node_ != nullptr && node_->unresolved; }
  Impurity impurity() const { return node_ != nullptr ? node_->impurity : Impurity::none; }

  Trace loosened(Looseness looseness) const;
  Trace operator|(Trace other) const;
  Trace& operator|=(Trace other) { return *this = *this | other; }
  static Trace join(std::span<const Trace> traces);

 private:
  friend class TraceArena;
  explicit Trace(const TraceNode* node) : node_(node) {}

  const TraceNode* node_ = nullptr;
};

// One of the traces that another was joined from, and how it was loosened on the way.
struct TraceStrand {
  Trace trace;
  Looseness looseness = kExact;

  // Orders strands by when their nodes were made, which unlike their addresses is the same in every run.
  std::uint64_t rank() const { return std::uint64_t{trace.node()->position} << 8U | looseness; }
  bool operator==(const TraceStrand& other) const { return rank() == other.rank(); }
  bool operator<(const TraceStrand& other) const { return rank() < other.rank(); }
};

class TraceArena {
 public:
  Trace attribute(FlowEnd producer, std::string path);
  // Leaves that stand for no attribute, and only make Trace::unresolved or Trace::impurity say so.
  Trace unresolved();
  Trace impure();

  std::size_t size() const { return nodes_.size(); }
  // Frees the nodes made since the size was `mark`, and adds to `strands` the older ones that `trace` leads to. Nothing
  // may use the freed ones afterwards. It does neither, and returns false, if `trace` has a leaf among them.
  bool take_back(Trace trace, std::size_t mark, std::vector<TraceStrand>& strands);

 private:
  friend class Trace;
  Trace add(std::vector<const TraceNode*> parts, std::uint8_t looseness);
  Trace keep(TraceNode node);

  std::deque<TraceNode> nodes_;
};

}  // namespace tfreach::ingest
