#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

#include "ingest/analysis/secrets/secrets.hpp"

namespace tfreach::ingest::moves {

// Says whether the audit of an ingest may store the value that an instance has at a path without indexes.
class StorableValues {
 public:
  StorableValues(const Workspace& workspace, const Secrets& secrets);

  bool operator()(InstanceId instance, const std::string& path, std::string_view value) const;

 private:
  const Workspace& workspace_;
  const Secrets& secrets_;
  std::unordered_set<std::string_view> keys_;
};

}  // namespace tfreach::ingest::moves
