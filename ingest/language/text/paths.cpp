#include "ingest/language/text/paths.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <filesystem>

namespace tfreach::text {

std::string clean_path(std::string_view path) {
  std::string cleaned = std::filesystem::path(path).lexically_normal().generic_string();
  while (cleaned.size() > 1 && cleaned.ends_with('/')) cleaned.pop_back();
  return cleaned.empty() ? "." : cleaned;
}

std::string join_paths(std::string_view directory, std::string_view path) {
  return clean_path(directory.empty() ? std::string(path) : std::string(directory).append("/").append(path));
}

std::string relative_path(std::string_view path, std::string_view directory) {
  return std::filesystem::path(path).lexically_relative(directory).generic_string();
}

std::string base_name(std::string_view path) {
  const std::vector<std::string> steps = path_steps(path);
  return !steps.empty() ? steps.back() : path.empty() ? "." : "/";
}

std::string directory_name(std::string_view path) { return clean_path(path.substr(0, path.rfind('/') + 1)); }

std::vector<std::string> path_steps(std::string_view path) {
  std::vector<std::string> steps;
  for (std::size_t begin = 0, end = 0; begin < path.size(); begin = end + 1) {
    end = std::min(path.find('/', begin), path.size());
    if (end > begin) steps.emplace_back(path.substr(begin, end - begin));
  }
  return steps;
}

std::optional<std::vector<std::string>> expand_braces(const std::string& pattern) {
  constexpr std::size_t kMostPatterns = 1000;
  std::vector<std::string> done;
  std::vector<std::string> pending{pattern};
  for (std::size_t rounds = 0; !pending.empty(); ++rounds) {
    const std::string next = std::move(pending.back());
    pending.pop_back();
    const std::size_t open = next.find('{');
    if (open == std::string::npos) {
      done.push_back(next);
      continue;
    }
    const std::size_t close = next.find('}', open);
    if (close == std::string::npos || next.find('{', open + 1) < close) return std::nullopt;
    for (std::size_t begin = open + 1, end = 0; begin <= close; begin = end + 1) {
      if (rounds + pending.size() > kMostPatterns) return std::nullopt;
      end = std::min(next.find(',', begin), close);
      pending.push_back(next.substr(0, open).append(next, begin, end - begin).append(next, close + 1));
    }
  }
  return done;
}

std::optional<std::string> regex_of_glob(std::string_view step) {
  std::string regex = "(?s)";
  bool in_class = false;
  for (std::size_t at = 0; at < step.size(); ++at) {
    const char c = step[at];
    if (!in_class && (c == '*' || c == '?')) {
      regex += c == '*' ? ".*" : ".";
    } else if (c == (in_class ? ']' : '[')) {
      regex += c;
      in_class = !in_class;
    } else if (in_class && (c == '-' || (c == '^' && step[at - 1] == '['))) {
      regex += c;
    } else {
      regex += RE2::QuoteMeta({&step[at], 1});
    }
  }
  return in_class ? std::nullopt : std::optional(regex);
}

}  // namespace tfreach::text
