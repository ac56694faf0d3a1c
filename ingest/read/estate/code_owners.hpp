#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/read/estate/path_pattern.hpp"

namespace tfreach::ingest {

// A CODEOWNERS file. The last rule that matches a file decides. GitLab's `[Section]` lines divide the rules, and then
// each section adds the owners of its own last match.
class CodeOwners {
 public:
  explicit CodeOwners(std::string text);

  // Separated by spaces. The path is relative to the repository.
  std::string of_file(std::string_view path) const;

 private:
  struct Rule {
    PathPattern pattern;
    std::vector<std::string> owners;
    bool excludes = false;  // GitLab's `!pattern`, which no later rule of the section undoes
  };

  std::vector<std::vector<Rule>> sections_;
};

// The CODEOWNERS file that GitHub or GitLab would use in this repository. Empty if there is none.
std::filesystem::path find_code_owners(const std::filesystem::path& top);

}  // namespace tfreach::ingest
