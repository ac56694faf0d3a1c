#pragma once

#include <set>
#include <string>
#include <vector>

#include "cli/blast/report.hpp"
#include "cli/command.hpp"

namespace tfreach::cli {

// What `--fail-on` names.
class Gates {
 public:
  // Throws an Error for a word that is neither one of `blast` nor among `more`.
  explicit Gates(const Invocation& invocation, const std::vector<std::string>& more = {});

  explicit operator bool() const { return !words_.empty(); }

  // With any gate, they alone decide the exit status.
  void judge(Answer& answer, std::set<std::string> found) const;

 private:
  std::set<std::string> words_;
  bool is_detailed_ = false;
};

// The words for what the report has, certain or possible.
std::set<std::string> found_in(const BlastReport& report);

}  // namespace tfreach::cli
