#pragma once

#include <string>
#include <vector>

#include "ingest/read/estate/estate.hpp"
#include "ingest/read/estate/file_tree.hpp"

// `tfreach.hcl`, which overrides what the checkout's other files suggest.
namespace tfreach::ingest {

inline constexpr const char* kEstateFile = "tfreach.hcl";

struct StatedWorkspace {
  DefinedWorkspace settings;  // of which only the name, the inputs and the `stated` keys count
  int line = 0;
};

struct EstateFile {
  std::vector<std::string> ignored;
  std::vector<StatedWorkspace> workspaces;
};

// Empty if the checkout has none. Throws an Error.
EstateFile read_estate_file(const FileTree& tree);

// A text for that file which gives the same workspaces, with the evidence as comments.
std::string write_estate_file(const Estate& estate);

[[noreturn]] void refuse_estate_file(int line, const std::string& message);

}  // namespace tfreach::ingest
