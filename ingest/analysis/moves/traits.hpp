#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/workspace/workspace.hpp"

// What each object has and what each address wants, in a form that is quick to compare.
//
// An instance is two things here: the *object* that the state has at its address, and the *slot* that the configuration
// declares there. Both go by its InstanceId.
namespace tfreach::ingest::moves {

inline constexpr InstanceId kNobody(std::numeric_limits<std::uint32_t>::max());

using PathId = std::uint32_t;

// Numbers attribute paths. They have no list indexes, because a set's order depends on values that may be unknown.
class Paths {
 public:
  static constexpr PathId kWhole = 0;

  PathId child(PathId parent, std::string_view name);
  PathId of(std::string_view text);
  PathId parent(PathId path) const { return entries_[path].parent; }
  const std::string& text(PathId path) const { return entries_[path].text; }
  // A tag, label or description, which a refactoring often rewrites along with the key.
  bool is_cosmetic(PathId path) const { return entries_[path].cosmetic; }
  // Whether the path is, or lies inside, one of the sorted `outer`.
  bool is_under(PathId path, std::span<const PathId> outer) const;

 private:
  struct Entry {
    PathId parent = kWhole;
    std::string text;
    bool cosmetic = false;
    std::map<std::string, PathId, std::less<>> children;
  };
  std::vector<Entry> entries_{1};
};

std::uint64_t mix(std::uint64_t seed, std::uint64_t value);

// One scalar. Its hash covers the path and the value, but not the identifiers of other objects in it: which object an
// address stands for is the very question, so those are Ties.
struct Trait {
  std::uint64_t hash = 0;
  PathId path = 0;
  std::string_view text;
  bool optional = false;    // its absence on the other side is no difference
  std::uint64_t alias = 0;  // the hash of another trait of the same scalar, which does as well

  bool operator<(const Trait& other) const { return hash < other.hash; }
};

// For an object: another object whose identifier it holds. For a slot: another slot that it refers to.
struct Tie {
  PathId path = 0;
  std::uint32_t type = 0;  // of `other`
  InstanceId other;

  bool operator<(const Tie& tie) const { return path != tie.path ? path < tie.path : type < tie.type; }
};

struct Profile {
  std::uint32_t type = 0;
  bool is_object = false;
  bool is_slot = false;
  bool is_kept = false;     // the plan neither destroys nor creates anything here
  bool is_changed = false;  // it plans something here

  std::vector<Trait> has;  // both sorted
  std::vector<Trait> wants;
  std::vector<Tie> holds;       // sorted; under the value's own path and each path above it
  std::vector<Tie> refers;      // sorted
  std::vector<PathId> stated;   // sorted; where the slot says what it wants, unless `unknown`
  std::vector<PathId> unknown;  // sorted
  std::vector<PathId> lenient;  // sorted; where a difference counts no more than one in a tag

  bool is_deleted() const { return is_object && !is_slot; }
  bool is_created() const { return is_slot && !is_object; }
};

struct Profiles {
  Profiles(const Workspace& workspace, const std::vector<Flow>& flows);

  const Profile& operator[](InstanceId instance) const { return all[instance]; }
  InstanceId size() const { return static_cast<InstanceId>(all.size()); }

  // The paths at which the object is not what the slot wants, ties aside. Sorted.
  std::vector<PathId> differences(InstanceId object, InstanceId slot) const;
  // Whether the slot asks for the very name that the object goes by.
  bool share_name(InstanceId object, InstanceId slot) const;

  Paths paths;
  std::vector<Profile> all;
};

// Those of the sorted `ties` with the path and type of `like`.
std::span<const Tie> ties_like(const std::vector<Tie>& ties, const Tie& like);

}  // namespace tfreach::ingest::moves
