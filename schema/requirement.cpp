#include "schema/requirement.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstddef>
#include <cstdint>

#include "schema/ascii.hpp"
#include "schema/tsv.hpp"

namespace tfreach {
namespace {

using Release = std::array<std::int64_t, 3>;  // major, minor and patch; a pre-release counts as its release

struct WrittenRelease {
  Release release{};
  std::size_t parts = 0;  // that were written: 2 for `5.1`
};

WrittenRelease read_release(std::string_view text) {
  WrittenRelease written;
  while (written.parts < written.release.size()) {
    const std::string_view field = take_field(text, '.');
    int number = 0;
    if (std::from_chars(field.data(), field.data() + field.size(), number).ec != std::errc()) break;
    written.release[written.parts++] = number;
  }
  return written;
}

// The first release after all that share this one's parts up to `part`: 5.2.0 for 5.1.3 and 1.
Release next_release(Release release, std::size_t part) {
  ++release[part];
  for (std::size_t later = part + 1; later < release.size(); ++later) release[later] = 0;
  return release;
}

// Whether any release from `from`, and before `to`, meets all the constraints. `!=` takes out too little to count.
bool is_met_between(std::string_view constraints, Release from, Release to) {
  while (!constraints.empty()) {
    std::string_view term = take_field(constraints, ',');
    term.remove_prefix(std::min(term.find_first_not_of(' '), term.size()));
    const std::string_view sign = term.substr(0, term.find_first_not_of("=!<>~"));
    const auto [release, parts] = read_release(term.substr(std::min(term.find_first_not_of("=!<>~ v"), term.size())));
    if (parts == 0) continue;
    const bool is_exact = sign.empty() || sign == "=";
    if (is_exact || sign == ">=" || sign == "~>") from = std::max(from, release);
    if (sign == ">") from = std::max(from, next_release(release, 2));
    if (is_exact || sign == "<=") to = std::min(to, next_release(release, 2));
    if (sign == "<") to = std::min(to, release);
    if (sign == "~>") to = std::min(to, next_release(release, parts == 3 ? 1 : 0));
  }
  return from < to;
}

}  // namespace

Requirement Requirement::parse(std::string_view text) {
  const std::string_view source = take_field(text, ' ');
  return {source, text};
}

std::string Requirement::text() const {
  return std::string(source).append(constraints.empty() ? "" : " ").append(constraints);
}

bool Requirement::admits(std::string_view version) const {
  const Release release = read_release(version).release;
  return is_met_between(constraints, release, next_release(release, 2));
}

bool Requirement::admits_major(int major) const {
  const Release first{major, 0, 0};
  return is_met_between(constraints, first, next_release(first, 0));
}

int major_of(std::string_view version) { return static_cast<int>(read_release(version).release[0]); }

std::string short_source(std::string_view source) {
  std::string name = in_lower_case(source);
  // `-` is the namespace that Terraform 0.13 gave the providers of older states.
  for (const std::string_view prefix : {"registry.terraform.io/", "registry.opentofu.org/", "terraform.io/", "-/"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  if (name.empty() || name.find('/') != std::string::npos) return name;
  return (name == "terraform" ? "builtin/" : "hashicorp/") + name;
}

}  // namespace tfreach
