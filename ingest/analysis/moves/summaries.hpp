#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "ingest/analysis/moves/path_table.hpp"
#include "ingest/workspace/workspace.hpp"

// What each object has and what each address wants, in a form that is quick to compare.
//
// An instance is two things here: the *object* that the state has at its address, and the *slot* that the configuration
// declares there. Both go by its InstanceId.
namespace tfreach::ingest::moves {

inline constexpr InstanceId kNobody(std::numeric_limits<std::uint32_t>::max());

// Combines two hashes.
std::uint64_t mix(std::uint64_t seed, std::uint64_t value);

// One scalar. Its hash covers the path and the value, but not the identifiers of other objects in it: which object an
// address stands for is the very question, so those are Dependencies.
struct Scalar {
  std::uint64_t hash = 0;
  PathId path = 0;
  std::string_view text;
  bool optional = false;    // its absence on the other side is no difference
  std::uint64_t alias = 0;  // a second hash of the same value, which does as well

  bool operator<(const Scalar& other) const { return hash < other.hash; }
};

// For an object: another object whose identifier it holds. For a slot: another slot that it refers to.
struct Dependency {
  PathId path = 0;
  std::uint32_t type = 0;  // of `other`
  InstanceId other;

  bool operator<(const Dependency& dependency) const {
    return path != dependency.path ? path < dependency.path : type < dependency.type;
  }
};

// One instance, as an object and as a slot.
struct Summary {
  Steps address;  // empty for a data source or a deposed object
  const Chain* chain = nullptr;
  std::uint32_t type = 0;
  bool is_object = false;
  bool is_slot = false;
  bool is_kept = false;     // the plan neither destroys nor creates anything here
  bool is_changed = false;  // it plans something here

  std::vector<Scalar> has;  // both sorted
  std::vector<Scalar> wants;
  std::vector<Dependency> holds;   // sorted; under the value's own path and each path above it
  std::vector<Dependency> refers;  // sorted
  std::vector<PathId> configured;  // sorted; where the slot says what it wants, unless `unknown`
  std::vector<PathId> unknown;     // sorted
  std::vector<PathId> minor;       // sorted; where a difference counts no more than one in a tag

  bool has_moved() const { return !chain->latest().empty(); }
  bool is_deleted() const { return is_object && !is_slot; }
  bool is_created() const { return is_slot && !is_object; }
};

struct Summaries {
  Summaries() = default;
  Summaries(const Workspace& workspace, const std::vector<Flow>& flows);

  const Summary& operator[](InstanceId instance) const { return all[instance]; }
  InstanceId size() const { return static_cast<InstanceId>(all.size()); }

  // The paths at which the object is not what the slot wants, dependencies aside. Sorted.
  std::vector<PathId> differences(InstanceId object, InstanceId slot) const;
  // Whether the slot asks for the very name that the object goes by.
  bool share_name(InstanceId object, InstanceId slot) const;

  PathTable paths;
  std::vector<Summary> all;
};

// Those of the sorted `dependencies` with the path and type of `like`.
std::span<const Dependency> at_same_path(const std::vector<Dependency>& dependencies, const Dependency& like);

}  // namespace tfreach::ingest::moves
