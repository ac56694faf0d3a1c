#include "query/lint/duplicate_owners.hpp"

#include <map>
#include <set>

namespace tfreach::query {

Findings duplicate_owners(const Table& rows) {
  Findings owners = rows_as<Finding>(rows);
  const auto name_at = [&](std::size_t at) { return owners[at].workspace + ':' + owners[at].address; };
  std::map<std::string, std::vector<std::size_t>> rivals;  // by object
  for (const Row row : rows) {
    if (row["is_asked"].integer() == 0) rivals[row["object"].text()].push_back(row.index);
  }
  Findings findings;
  std::set<std::string> named;
  for (std::size_t first = 0, next = 0; first < owners.size(); first = next) {
    const std::string name = name_at(first);
    std::set<std::string> others;
    for (; next < owners.size() && name_at(next) == name; ++next) {
      if (rows[next]["is_asked"].integer() == 0 || named.contains(name)) continue;
      for (const std::size_t rival : rivals[rows[next]["object"].text()]) {
        if (owners[rival].workspace != owners[first].workspace) others.insert(name_at(rival));
      }
    }
    if (others.empty()) continue;
    Finding& finding = findings.emplace_back(owners[first]);
    finding.problem = DuplicateOwner{rows[first]["cloud_id"].text(), {others.begin(), others.end()}};
    finding.cause = *others.begin();  // for two addresses of one workspace
    named.merge(others);
  }
  return findings;
}

}  // namespace tfreach::query
