#include "ingest/read/estate/repository.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <sstream>

#include "ingest/read/estate/file_tree.hpp"
#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxGitFileBytes = std::size_t{64} << 20U;
constexpr int kMaxSymbolicRefs = 5;

std::string git_file(const fs::path& file) {
  return std::string(trimmed(read_small_file(whole_disk(), file, kMaxGitFileBytes).value_or("")));
}

std::string packed_ref(const fs::path& common, const std::string& name) {
  std::istringstream lines(git_file(common / "packed-refs"));
  for (std::string line; std::getline(lines, line);) {
    if (trimmed(line).ends_with(" " + name)) return line.substr(0, line.find(' '));
  }
  return "";
}

// A linked work tree has a HEAD of its own, and shares the branches in `common`.
std::string checked_out_commit(const fs::path& own, const fs::path& common) {
  std::string value = git_file(own / "HEAD");
  for (int step = 0; step < kMaxSymbolicRefs && value.starts_with("ref: refs/"); ++step) {
    const std::string name = value.substr(value.find(' ') + 1);
    value = git_file(common / name);
    if (value.empty()) value = packed_ref(common, name);
  }
  return RE2::FullMatch(value, "[0-9a-f]{40}|[0-9a-f]{64}") ? value : "";
}

// A token may stand in the place of the user's name, so that goes too. `git@host:path` has no room for a secret.
std::string public_url(std::string url) {
  RE2::Replace(&url, "^([^/@]*://).*@", "\\1");
  RE2::Replace(&url, "^[^/@]*:[^/]*@", "");
  return url.substr(0, url.find_first_of("?#"));
}

std::string origin_url(const fs::path& common) {
  const RE2 origin(R"re(\[(?i:remote)(?:\s+"origin"|\.origin)\].*)re");
  const RE2 setting(R"re((?i:url)\s*=\s*(?:"([^"]*)"|(\S+)).*)re");
  std::istringstream lines(git_file(common / "config"));
  bool in_origin = false;
  for (std::string raw; std::getline(lines, raw);) {
    const std::string line(trimmed(raw));
    if (line.starts_with('[')) in_origin = RE2::FullMatch(line, origin);
    std::string quoted;
    std::string bare;
    if (in_origin && RE2::FullMatch(line, setting, &quoted, &bare)) return public_url(quoted + bare);
  }
  return "";
}

}  // namespace

Repository read_repository(const fs::path& directory) {
  fs::path top = directory;
  for (std::error_code error; !fs::exists(top / ".git", error); top = top.parent_path()) {
    if (!top.has_relative_path()) return {};
  }
  // In a linked work tree or a submodule, `.git` is a file that names the directory.
  const std::string pointer = git_file(top / ".git");
  const fs::path own = top / (pointer.starts_with("gitdir: ") ? pointer.substr(pointer.find(' ') + 1) : ".git");
  const fs::path common = own / git_file(own / "commondir");
  return {top, origin_url(common), checked_out_commit(own, common)};
}

}  // namespace tfreach::ingest
