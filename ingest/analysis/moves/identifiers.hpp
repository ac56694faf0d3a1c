#pragma once

#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ingest/analysis/moves/traits.hpp"

namespace tfreach::ingest::moves {

// Recognises the identifiers of a workspace's own objects in other objects' values.
class Identifiers {
 public:
  struct Mention {
    std::size_t begin = 0;
    std::size_t size = 0;
    std::span<const InstanceId> owners;  // at most one of each type: a bucket's policy has the bucket's id
  };

  // Of `profiles` only the type and the flags are read.
  Identifiers(const Workspace& workspace, const std::vector<Flow>& flows, const std::vector<Profile>& profiles);

  std::vector<Mention> find(std::string_view text) const;

 private:
  std::unordered_map<std::string_view, std::vector<InstanceId>> owners_;
  std::set<std::size_t, std::greater<>> id_sizes_;
};

}  // namespace tfreach::ingest::moves
