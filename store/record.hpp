#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "schema/inputs.hpp"
#include "schema/snapshot.hpp"
#include "store/facts.hpp"
#include "store/rows.hpp"
#include "store/state_identity.hpp"

namespace tfreach::store {

// A snapshot as sorted rows. Making one needs no store, so the threads that read workspaces can do it and leave the
// one writer only the writing. It does not refer to the snapshot.
struct Record {
  explicit Record(const Snapshot& snapshot);

  std::size_t bytes() const;  // of memory, roughly

  std::string workspace;
  std::optional<Timestamp> captured_at;
  StateIdentity identity;
  std::optional<std::int64_t> serial;
  Inputs inputs;
  bool empty_state = false;
  bool omits_state = false;  // a partial plan without a prior state, which cannot say that anything is gone

  std::vector<std::string> addresses;  // sorted; until the writer gives it a lasting id, an address is its position + 1
  std::vector<Rows> tables;            // in the order of history_tables()
  std::string digest;                  // of all the above but the time
  UsedTypes types;
  std::vector<std::string> paths;
};

}  // namespace tfreach::store
