// Terragrunt copies a source to `.terragrunt-cache/HASH_OF_UNIT_PATH/HASH_OF_URL`, and notes there the hash of the
// URL's query, which holds the version.
#include "ingest/read/terragrunt/module_location.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "ingest/language/text/bytes.hpp"
#include "ingest/language/text/hashes.hpp"
#include "ingest/language/text/paths.hpp"

namespace tfreach::ingest {
namespace {

// `git::https://host/repo.git//modules/vpc?ref=v1`, taken apart.
struct UnitSource {
  explicit UnitSource(std::string source) {
    is_local = source.starts_with('.') || source.starts_with('/') ||
               (source.find(':') == std::string::npos && source.find('.') > source.find('/'));
    if (const std::size_t mark = source.find('?'); mark != std::string::npos) {
      query = source.substr(mark + 1);
      source.resize(mark);
    }
    const std::size_t scheme = source.find("://");
    has_scheme = scheme != std::string::npos;
    const std::size_t split = source.find("//", has_scheme ? scheme + 3 : 0);
    root = source.substr(0, split);
    if (split != std::string::npos) subdirectory = source.substr(split + 2);
  }

  std::string root;
  std::string subdirectory;
  std::string query;
  bool is_local = false;
  bool has_scheme = false;  // without one, Terragrunt respells the URL before it takes the hash
};

std::string cache_hash(std::string_view name) {
  std::string hash = text::to_base64(text::hash_of(text::Hash::sha1, name));
  std::erase(hash, '=');
  std::replace(hash.begin(), hash.end(), '+', '-');
  std::replace(hash.begin(), hash.end(), '/', '_');
  return hash;
}

// The query as Terragrunt spells it before hashing it: sorted by name, and escaped.
std::string canonical_query(std::string_view query) {
  const auto respelled = [](std::string_view part) { return text::to_query(text::from_query(part).value_or("")); };
  std::multimap<std::string, std::string> pairs;
  while (!query.empty()) {
    const std::string_view pair = query.substr(0, query.find('&'));
    query.remove_prefix(std::min(pair.size() + 1, query.size()));
    const std::size_t equals = std::min(pair.find('='), pair.size());
    pairs.emplace(respelled(pair.substr(0, equals)), respelled(pair.substr(std::min(equals + 1, pair.size()))));
  }
  std::string all;
  for (const auto& [name, value] : pairs) all.append(all.empty() ? "" : "&").append(name).append("=").append(value);
  return all;
}

// The directory of the module in Terragrunt's cache. Empty if the cache has no copy, or several that may be meant.
std::string cached_copy(const UnitSource& source, const UnitConfig& config, UnitReading& reading) {
  UnitFiles& files = reading.files;
  const std::string& chosen = config.others["download_dir"].text();
  const std::string cache = path_from(reading.directory, chosen.empty() ? ".terragrunt-cache" : chosen);
  std::vector<std::string> units{cache_hash(reading.directory)};
  // The checkout may have been moved since. A cache that is shared does not tell then whose each copy is.
  if (chosen.empty() && files.kind_of(text::join_paths(cache, units.front())) != DataFiles::Kind::directory)
    units = files.list(cache).value_or(std::vector<std::string>());
  const std::string url = source.is_local ? "file://" + path_from(reading.directory, source.root) : source.root;
  std::vector<std::string> candidates;
  for (const std::string& unit : units) {
    const std::string copies = text::join_paths(cache, unit);
    for (const std::string& name : files.list(copies).value_or(std::vector<std::string>())) {
      const std::string copy = text::join_paths(copies, name);
      std::string module = text::join_paths(copy, source.subdirectory);
      if (files.kind_of(module) != DataFiles::Kind::directory) continue;
      const std::string* version = source.is_local ? nullptr : files.read(copy + "/.terragrunt-source-version");
      if (!source.is_local && (version == nullptr || *version != cache_hash(canonical_query(source.query)))) continue;
      if (name == cache_hash(url)) return module;
      if (!source.has_scheme) candidates.push_back(module);
    }
  }
  return candidates.size() == 1 ? candidates.front() : "";
}

}  // namespace

bool is_local_unit_source(const std::string& source) { return UnitSource(source).is_local; }

std::string path_of_source(const std::string& source, const UnitReading& reading) {
  const UnitSource parts(source);
  return text::join_paths(parts.is_local ? path_from(reading.directory, parts.root) : reading.files.top(),
                          parts.subdirectory);
}

UnitLocation locate_module(const UnitConfig& config, UnitReading& reading) {
  auto [value, place] = config.source;
  if (!value.is(Value::Kind::null) && !value.is(Value::Kind::string)) {
    // A conditional often chooses between a release of a module and its directory in the checkout. The latter is read.
    std::vector<Value> local = config.possible_sources;
    std::erase_if(local, [](const Value& arm) { return arm.text().empty() || !UnitSource(arm.text()).is_local; });
    reading.report_unknown(config.source, local.size() == 1 ? "the local source was read as a guess: which one is used"
                                                            : "the unit's source");
    if (local.size() != 1) return {};
    value = local.front();
  }
  const UnitSource source(value.text().empty() ? "." : value.text());
  const std::string copy = cached_copy(source, config, reading);
  if (!source.is_local) {
    if (copy.empty()) {
      reading.report(place,
                     "the unit's source is not installed as it is written, so its module was not read. "
                     "Run `terragrunt init`, or ingest the saved plan");
    }
    return {copy, copy};
  }
  const std::string module = text::join_paths(path_from(reading.directory, source.root), source.subdirectory);
  if (reading.files.kind_of(module) == DataFiles::Kind::directory) return {module, copy};
  reading.report(place, "the unit's source is no directory inside the checkout, so its module was not read");
  return {};
}

}  // namespace tfreach::ingest
