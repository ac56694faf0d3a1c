#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/language/symbol.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// Which lines of a workspace's files are new. It only says where to look: whether anything changes is up to the values.
class EditedLines {
 public:
  explicit EditedLines(const Workspace& base);

  // The first within an expression of the edited tree.
  std::optional<int> within(const SourceFile& file, hcl::Range range);

 private:
  std::map<std::string_view, const SourceFile*> base_files_;  // by name
  std::map<const SourceFile*, std::vector<int>> lines_;
};

// The first line of a data file that is new; for a directory, in the first file that differs. Nothing if none does.
std::optional<Place> edit_of_data(DataFiles& base, DataFiles& edited, const std::string& path);

// Of a file, or of all the files under a directory.
struct DataFingerprint {
  Fingerprint fingerprint = 0;
  bool is_whole = true;  // false for a directory with so many files that some were left out
};
DataFingerprint fingerprint_of_data(DataFiles& files, const std::string& path);

}  // namespace tfreach::ingest
