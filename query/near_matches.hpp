#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "query/find.hpp"

namespace tfreach::query {

// Finds what a term probably means, where no object has or had it as its own. What the term's form implies comes first,
// such as the role of a session, and only then values that are spelled like it.
class NearSearch {
 public:
  explicit NearSearch(Session& session) : session_(session) {}

  // Fills in `near`.
  void complete(FoundTerm& found);

  // The remarks on what could not be searched, for all the terms so far.
  Gaps remarks() const;

 private:
  // Adds the objects that have or had this identifier, or else those that hold it. False if there are none.
  bool add_implied(FoundTerm& found, const std::string& identifier, NearMatch match);
  bool add_role(FoundTerm& found);
  void add_enclosed(FoundTerm& found);
  void add_ranges(FoundTerm& found, const std::string& address);
  void add_spelled_alike(FoundTerm& found);

  Session& session_;
  std::optional<std::vector<Near>> ranges_;  // of every subnet and network
  std::set<std::string> without_ranges_;     // workspaces
  std::size_t scans_ = 0;
};

}  // namespace tfreach::query
