#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Paths as Terraform treats them on Unix: as text, without asking the disk.
namespace tfreach::text {

// The shortest form: `a//b/../c/` is `a/c`, and the empty path is `.`.
std::string clean_path(std::string_view path);
std::string join_paths(std::string_view directory, std::string_view path);  // cleaned
std::string relative_path(std::string_view path, std::string_view directory);
std::string base_name(std::string_view path);
std::string directory_name(std::string_view path);

// The names between the slashes, without the empty ones.
std::vector<std::string> path_steps(std::string_view path);

// The patterns that the braces in one stand for: `*.{a,b}` gives `*.a` and `*.b`. Nothing if a brace is not closed or
// holds another, or there would be more than a thousand.
std::optional<std::vector<std::string>> expand_braces(const std::string& pattern);

// A regular expression for one step of a pattern, with its `*`, `?` and `[a-z]`. Nothing if it is malformed.
std::optional<std::string> regex_of_glob(std::string_view step);

}  // namespace tfreach::text
