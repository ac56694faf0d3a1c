#pragma once

#include <vector>

#include "query/blast/spread.hpp"

// What follows from an instance's `lifecycle` block, once it is known what happens to that instance. A recursive query
// cannot tell, since an update that arrives may yet be overtaken by a replacement.
namespace tfreach::query {

struct LifecycleOutcome {
  std::vector<InvokedAction> actions;  // sorted
  std::vector<Failure> failures;
};

LifecycleOutcome follow_lifecycles(const std::vector<Arrival>& arrivals, const std::vector<Effect>& effects);

}  // namespace tfreach::query
