#include "ingest/read/estate/code_owners.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

// Users, teams and e-mail addresses, up to a comment.
std::vector<std::string> owners_in(const std::string& text) {
  std::vector<std::string> owners;
  std::istringstream words(text);
  for (std::string word; words >> word && !word.starts_with('#');) {
    if (word.find('@') != std::string::npos) owners.push_back(word);
  }
  return owners;
}

}  // namespace

CodeOwners::CodeOwners(std::string text) : sections_(1) {
  std::ranges::replace(text, '\r', '\n');
  const RE2 heading(R"(\^?\[([^\]]+)\](?:\[\d+\])?(\s.*)?)", RE2::Latin1);
  const RE2 rule(R"((!?)((?:\\.|\S)+)(.*))", RE2::Latin1);
  std::map<std::string, std::size_t> positions;
  std::size_t section = 0;
  std::vector<std::string> default_owners;
  std::istringstream lines(text);
  for (std::string raw; std::getline(lines, raw);) {
    const std::string line(trimmed(raw));
    std::string name;
    std::string rest;
    if (RE2::FullMatch(line, heading, &name, &rest)) {
      section = positions.try_emplace(in_lower_case(name), sections_.size()).first->second;
      if (section == sections_.size()) sections_.emplace_back();
      default_owners = owners_in(rest);
    } else if (std::string mark; !line.starts_with('#') && RE2::FullMatch(line, rule, &mark, &name, &rest)) {
      const std::vector<std::string> owners = owners_in(rest);
      sections_[section].push_back({PathPattern(name), owners.empty() ? default_owners : owners, !mark.empty()});
    }
  }
}

std::string CodeOwners::of_file(std::string_view path) const {
  std::vector<std::string> owners;
  for (const std::vector<Rule>& section : sections_) {
    const Rule* last = nullptr;
    for (const Rule& rule : section) {
      if ((last == nullptr || !last->excludes) && rule.pattern.matches_file(path)) last = &rule;
    }
    if (last == nullptr || last->excludes) continue;
    for (const std::string& owner : last->owners) {
      if (std::ranges::find(owners, owner) == owners.end()) owners.push_back(owner);
    }
  }
  return fmt::format("{}", fmt::join(owners, " "));
}

std::filesystem::path find_code_owners(const std::filesystem::path& top) {
  for (const char* name : {".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"}) {
    if (std::error_code error; std::filesystem::is_regular_file(top / name, error)) return top / name;
  }
  return {};
}

}  // namespace tfreach::ingest
