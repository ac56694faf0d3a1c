#include "ingest/analysis/links/state_keys.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <cctype>
#include <set>
#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

// Each costs a row for each output.
constexpr std::size_t kBlurredFolders = 4;

// Before a pattern, they say who lacks the part that it leaves out.
constexpr const char* kReaderLacks = "reader ";
constexpr const char* kWriterLacks = "writer ";

struct SplitLocation {
  std::string scheme;
  std::string bucket;  // empty for a backend without buckets
  std::string path;
};

SplitLocation split_location(const Backend& backend, std::string_view directory) {
  const StateLocation location = locate_state(backend, directory);
  std::string whole = to_string(location);
  // A reader may spell a name in HCP Terraform in another case.
  if (is_remote(location)) whole = in_lower_case(whole);
  const std::size_t colon = whole.find(':') + 1;
  const std::size_t path = std::max(location.bucket_end, colon);
  return {whole.substr(0, colon), whole.substr(colon, path - colon), whole.substr(path)};
}

// The path with the CLI workspace left out, or one folder, or the first or last words of a name in HCP Terraform.
std::set<std::string> blurred_paths(const Backend& backend, std::string_view directory) {
  const auto [scheme, bucket, path] = split_location(backend, directory);
  std::set<std::string> paths{split_location(in_workspace(backend, kUnknownSetting), directory).path};
  const auto blur = [&, &whole = path](std::size_t begin, std::size_t end) {
    paths.insert(std::string(whole).replace(begin, end - begin, kUnknownSetting));
  };
  if (scheme == "remote:") {
    for (const std::size_t dash : {path.find_first_of("-_"), path.find_last_of("-_")}) {
      if (dash == std::string::npos) break;
      blur(1, dash);
      blur(dash + 1, path.size());
    }
  } else {
    // A gcs prefix is all folders.
    std::size_t end = scheme == "gs:" ? std::min(path.find('#'), path.size()) : path.rfind('/');
    for (std::size_t count = 0; count < kBlurredFolders && end != std::string::npos && end > 0; ++count) {
      const std::size_t slash = path.rfind('/', end - 1);
      blur(slash + 1, end);
      end = slash;
    }
  }
  paths.erase(path);
  return paths;
}

// Each bucket with each path. The pair in which both are known is no pattern, unless its case was folded.
std::vector<std::string> pattern_keys(const SplitLocation& known, const std::vector<std::string>& buckets,
                                      const std::set<std::string>& paths) {
  std::vector<std::string> keys;
  for (const std::string& path : paths) {
    if (path.ends_with(" /?") || path.ends_with(" //?")) continue;  // which says nothing
    for (const std::string& bucket : buckets) {
      const bool is_exact = bucket == known.bucket && !is_unknown(path) && known.scheme != "remote:";
      if (!is_exact) keys.push_back(state_digest("pattern", known.scheme + bucket, path));
    }
  }
  return keys;
}

}  // namespace

std::string state_digest(std::string_view kind, std::string_view scope, std::string_view text) {
  const std::string whole = fmt::format("{}\n{}\n{}", kind, scope, text);
  return fmt::format("{:016x}", XXH3_64bits(whole.data(), whole.size()));
}

std::string key_of(const StateLocation& location) { return state_digest("backend", "", to_string(location)); }

Backend in_workspace(Backend backend, std::string_view cli_workspace) {
  backend.settings[kWorkspaceSetting] = cli_workspace;
  return backend;
}

std::vector<std::string> patterns_of_writer(const Backend& backend, std::string_view directory,
                                            const std::vector<std::string>& cli_workspaces) {
  std::set<std::string> paths;
  SplitLocation known;
  for (const std::string& name : cli_workspaces) {
    const Backend selected = in_workspace(backend, name);
    known = split_location(selected, directory);
    if (is_unknown(name) && is_unknown(known.path)) paths.insert(kWriterLacks + known.path);
    if (is_unknown(known.path)) continue;
    paths.insert(known.path);
    for (const std::string& path : blurred_paths(selected, directory)) paths.insert(kReaderLacks + path);
  }
  if (known.bucket.empty()) return pattern_keys(known, {""}, paths);
  return pattern_keys(known, {is_unknown(known.bucket) ? kWriterLacks : known.bucket, kReaderLacks}, paths);
}

std::vector<std::string> patterns_of_reader(const Backend& backend, std::string_view directory) {
  const SplitLocation known = split_location(backend, directory);
  std::set<std::string> paths;
  if (is_unknown(known.path)) {
    paths = {kReaderLacks + known.path, kWriterLacks + known.path};
  } else {
    paths = {known.path};
    for (const std::string& path : blurred_paths(backend, directory)) paths.insert(kWriterLacks + path);
  }
  if (known.bucket.empty()) return pattern_keys(known, {""}, paths);
  if (is_unknown(known.bucket)) return pattern_keys(known, {kReaderLacks}, paths);
  return pattern_keys(known, {known.bucket, kWriterLacks}, paths);
}

}  // namespace tfreach::ingest
