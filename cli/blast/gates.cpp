#include "cli/blast/gates.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "schema/error.hpp"

namespace tfreach::cli {

Gates::Gates(const Invocation& invocation, const std::vector<std::string>& more)
    : is_detailed_(invocation.flag("--detailed-exitcode")) {
  std::vector<std::string> known{"replace",  "update",   "read",    "delete", "create",
                                 "dangling", "stateful", "failure", "gap"};
  known.insert(known.end(), more.begin(), more.end());
  for (const std::string& list : invocation.texts("--fail-on")) {
    for (std::size_t from = 0, to = 0; to != std::string::npos; from = to + 1) {
      to = list.find(',', from);
      const std::string gate = list.substr(from, to - from);
      if (std::find(known.begin(), known.end(), gate) == known.end())
        throw Error(ErrorCode::usage,
                    fmt::format("--fail-on takes a list of {}, and not \"{}\".", fmt::join(known, ", "), gate));
      words_.insert(gate);
    }
  }
}

void Gates::judge(Answer& answer, std::set<std::string> found) const {
  if (words_.empty()) return;
  std::erase_if(found, [&](const std::string& what) { return !words_.contains(what); });
  answer.findings = !found.empty();
  if (found.empty()) return;
  answer.notes.push_back(fmt::format("--fail-on: found {}.", fmt::join(found, ", ")));
  answer.failed = answer.failed || !is_detailed_;
}

std::set<std::string> found_in(const BlastReport& report) {
  const query::Blast& blast = report.blast;
  std::set<std::string> found;
  if (!blast.failures.empty()) found.insert("failure");
  if (report.gaps) found.insert("gap");
  for (const query::Effect& effect : blast.effects) {
    if (report.counts(effect)) found.emplace(enum_name(effect.kind));
    if (effect.stateful) found.insert("stateful");
    if (!effect.previous_address.empty()) found.insert("move");
  }
  if (std::ranges::any_of(blast.contents, &query::Content::stateful)) found.insert("stateful");
  return found;
}

}  // namespace tfreach::cli
