#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "schema/id.hpp"

namespace tfreach {

// An argument that the source gives another value than the plan or the state records.
struct DifferingArgument {
  InstanceId instance;
  std::string path;  // through nested blocks, numbered as they are written: `rule[1].port`. It never enters a value
};

// How well evaluation reproduces a workspace's recorded values.
struct ArgumentChecks {
  std::int64_t checked = 0;
  std::int64_t reproduced = 0;
  std::vector<DifferingArgument> differing;  // the rest of those that are checked
};

}  // namespace tfreach
