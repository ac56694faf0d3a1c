#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tfreach::ingest {

// The files that `file`, `fileset` and `templatefile` can see. A path is absolute, or relative to the root module.
//
// What may not or cannot be read is *unknown* and never an error, since Terraform may well have read it.
class DataFiles {
 public:
  enum class Kind { file, directory, absent, unknown };

  virtual ~DataFiles() = default;

  virtual Kind kind_of(const std::string& path) = 0;
  // Null unless it is a file that could be read. The bytes last as long as this object.
  virtual const std::string* read(const std::string& path) = 0;
  // The names in a directory. Nothing if they are not known.
  virtual std::optional<std::vector<std::string>> list(const std::string& path) = 0;
  // The root module's absolute path.
  virtual std::optional<std::string> working_directory() = 0;
};

}  // namespace tfreach::ingest
