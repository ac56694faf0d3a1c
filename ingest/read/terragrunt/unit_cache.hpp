#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "ingest/language/json.hpp"
#include "ingest/read/document/input_file.hpp"
#include "ingest/workspace/source_file.hpp"

namespace tfreach::ingest {

// The root outputs of a workspace, as its state has them.
struct RecordedOutputs {
  JsonArena arena;
  Json values;  // an object
  std::set<std::string, std::less<>> sensitive;
  std::string digest;
};

// What many units need, so that a run reads it once. Any thread may ask.
class UnitCache {
 public:
  // The syntax of a Terragrunt file with this text. Throws a SourceError.
  std::shared_ptr<const hcl::Body> body_of(const SourceFile& file);
  // Null if the file cannot be read, or has no outputs.
  std::shared_ptr<const RecordedOutputs> outputs_of(const InputFile& plan_or_state, std::size_t max_size);

 private:
  struct Outputs {
    std::mutex mutex;
    bool is_read = false;
    std::shared_ptr<const RecordedOutputs> recorded;
  };

  std::mutex mutex_;
  std::map<std::pair<bool, std::string>, std::shared_ptr<const hcl::Body>> bodies_;  // by being JSON, and their text
  std::map<std::string, Outputs> outputs_;                                           // by the file's path
};

}  // namespace tfreach::ingest
