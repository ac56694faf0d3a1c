#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ingest/analysis/flow/candidates.hpp"
#include "ingest/analysis/flow/reach.hpp"
#include "ingest/analysis/flow/value_index.hpp"

namespace tfreach::ingest {

// A string of an argument that an attribute of a dependency accounts for.
struct ValueMatch {
  const Leaf* leaf = nullptr;
  const Holder* holder = nullptr;
  const Candidate* candidate = nullptr;  // null for what lies behind the candidates
  std::size_t begin = 0;
  std::size_t end = 0;
  bool is_weak = false;  // it may be chance, and counts only if nothing else explains the dependency
  bool is_cut = false;   // the value was cut out of the candidate's attribute, as a name out of an ARN

  const std::string& attribute() const { return is_cut ? candidate->attribute : holder->path; }
};

// What the search for the sources of some strings goes by.
struct Search {
  NodeId consumer;
  const Address& address;  // of the instance
  const Candidates& candidates;
  // The candidates are those of this very argument. Otherwise they are those of the whole block, and the strings may
  // come from none of them.
  bool is_listed = false;
};

// Tells by their values which instances, of those that an argument may depend on, it does.
class Matcher {
 public:
  Matcher(const Workspace& workspace, Reach& reach, ValueIndex& index)
      : workspace_(workspace), reach_(reach), index_(index) {}

  std::vector<ValueMatch> match(const Search& search, const std::vector<Leaf>& leaves);

 private:
  class Occurrence;

  void match_glued(const Search& search, const Leaf& leaf, std::vector<ValueMatch>& found);

  const Workspace& workspace_;
  Reach& reach_;
  ValueIndex& index_;
};

}  // namespace tfreach::ingest
