#pragma once

#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ingest/analysis/identity/text_index.hpp"
#include "ingest/analysis/moves/summaries.hpp"

namespace tfreach::ingest::moves {

// Recognises the identifiers of a workspace's own objects in other objects' values.
class Identifiers {
 public:
  struct Mention {
    std::size_t begin = 0;
    std::size_t size = 0;
    std::span<const InstanceId> owners;  // at most one of each type: a bucket's policy has the bucket's id
  };

  // Of `summaries` only the type and the flags are read.
  Identifiers(const Workspace& workspace, const std::vector<Flow>& flows, const std::vector<Summary>& summaries);

  // From left to right, and none within another.
  std::vector<Mention> find(std::string_view text) const;

 private:
  std::unordered_map<std::string_view, std::vector<InstanceId>> owners_;
  TextIndex ids_;  // those that are also sought inside a longer text
};

}  // namespace tfreach::ingest::moves
