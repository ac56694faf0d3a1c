#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "schema/value_tree.hpp"

// Where two versions of one object really differ. Providers record the same thing in several ways, so these are equal:
//
//   null                  "", [], {}, false, 0        but not [{}]: an empty block can say `allow {}`
//   ["a", "b"]            ["b", "a"]                  also of blocks, unless the attribute is known to be ordered
//   "80"                  80
//   "{\"a\":1,\"b\":2}"   "{ \"b\": 2, \"a\": 1 }"
//
// What changes by itself, such as `latest_restorable_time`, is passed over, and `tags_all` where it repeats `tags`.
//
// A list of plain values differs as a whole. In a list of blocks the equal ones cancel out, and each of the rest is
// compared with the one most like it. So from [{port 22}, {port 80, to a}] to [{port 80, to b}, {port 443}, {port 22}]
// the differences are `[0].to`, which was `[1].to`, and the new block `[1]`.
namespace tfreach {

struct Difference {
  std::string path;  // as in the new version; a removed block keeps its old index
  // Where each version has the value. One is empty for a block that only the other has.
  std::string old_path;
  std::string new_path;
  // They point into what was compared, and are null where that has no such part.
  const ValueTree* old_value = nullptr;
  const ValueTree* new_value = nullptr;
};

// No two have the same `path`.
std::vector<Difference> find_differences(const ValueTree& before, const ValueTree& after, std::string_view type);

// Whether the path lies in a map of tags or labels.
bool is_in_tags(std::string_view path);

}  // namespace tfreach
