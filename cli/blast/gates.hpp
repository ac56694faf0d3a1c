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
  // Throws an Error for a word that `blast` does not take, unless it is among `more`.
  explicit Gates(const Invocation& invocation, const std::vector<std::string>& more = {});

  explicit operator bool() const { return !words_.empty(); }

  // If --fail-on was given, it alone decides the exit status, by whether one of its words was `found`.
  void judge(Answer& answer, std::set<std::string> found) const;

 private:
  std::set<std::string> words_;
  bool is_detailed_ = false;
};

// The words of --fail-on that apply to the report, whether certainly or possibly.
std::set<std::string> found_in(const BlastReport& report);

}  // namespace tfreach::cli
