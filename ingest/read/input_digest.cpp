#include "ingest/read/input_digest.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <fstream>

#include "ingest/read/document/document.hpp"
#include "ingest/read/source/checkout_files.hpp"
#include "ingest/read/source/module_tree.hpp"
#include "ingest/read/source/recorded_backend.hpp"

namespace tfreach::ingest {
namespace {

// A version number would not tell two builds apart. Empty where the program cannot read itself.
std::string hash_own_executable() {
  constexpr std::size_t kChunk = std::size_t{64} << 10U;
  std::ifstream file("/proc/self/exe", std::ios::binary);
  std::string chunk(kChunk, '\0');
  XXH64_hash_t hash = 0;
  while (file.read(chunk.data(), std::ssize(chunk)).gcount() > 0)
    hash = XXH3_64bits_withSeed(chunk.data(), static_cast<std::size_t>(file.gcount()), hash);
  return file.eof() && !file.bad() ? std::to_string(hash) : "";
}

const std::string& digest_of_program() {
  static const std::string digest = hash_own_executable();
  return digest;
}

// From a member's text after its key. Nothing unless it is just a string that holds a time.
std::optional<Timestamp> timestamp_in(std::string_view member) {
  const std::size_t begin = member.find_first_not_of(": \t\r\n");
  const std::size_t end = member.find_last_not_of(", \t\r\n");
  if (begin >= end || member[begin] != '"' || member[end] != '"') return std::nullopt;
  return parse_timestamp(member.substr(begin + 1, end - begin - 1));
}

}  // namespace

InputDigest::InputDigest() : state_(XXH3_createState(), XXH3_freeState), spoiled_(digest_of_program().empty()) {
  XXH3_128bits_reset(state_.get());
  add(digest_of_program());
}

InputDigest::InputDigest(const InputDigest& other)
    : state_(XXH3_createState(), XXH3_freeState),
      timestamp_(other.timestamp_),
      journal_(other.journal_),
      has_values_(other.has_values_),
      spoiled_(other.spoiled_) {
  XXH3_copyState(state_.get(), other.state_.get());
}

void InputDigest::add(std::string_view bytes) {
  const std::size_t size = bytes.size();
  XXH3_128bits_update(state_.get(), &size, sizeof size);
  XXH3_128bits_update(state_.get(), bytes.data(), size);
}

void InputDigest::add(const Document& document) {
  has_values_ = has_values_ || document.kind != DocumentKind::graph;
  const std::string_view text = document.text;
  std::size_t from = 0;
  for (std::size_t i = 0; document.kind == DocumentKind::plan && i < document.keys.size(); ++i) {
    const Document::Key& key = document.keys[i];
    const std::size_t begin = key.offset + key.name.size() + 1;
    const std::size_t end = (i + 1 < document.keys.size() ? document.keys[i + 1].offset : text.size()) - 1;
    if (key.name == "timestamp") timestamp_ = timestamp_in(text.substr(begin, end - begin));
    // Nothing reads `relevant_attributes`, which Terraform lists in a random order.
    const bool varies = (key.name == "timestamp" && timestamp_) || key.name == "relevant_attributes";
    if (!varies || document.keys.size() == kMaxOutlinedKeys) continue;
    add(text.substr(from, begin - from));
    from = end;
  }
  add(text.substr(from));
}

// Of the plan itself, which has a timestamp too, only the backend is ever read.
void InputDigest::add(const SavedPlan& plan) {
  has_values_ = has_values_ || !plan.state.empty();
  add(plan.state);
  add(recorded_backend(plan.plan).value_or(Backend()));
}

void InputDigest::add(const Backend& backend) {
  add(fmt::format("{} backend with {} settings", backend.type, backend.settings.size()));
  for (const auto& [name, value] : backend.settings) {
    add(name);
    add(value);
  }
}

void InputDigest::add(const ModuleTree& tree) {
  if (!tree.errors.empty()) spoil();
  for (const CalledModule& module : tree.modules) {
    add(fmt::format("module {} with {} files", module.location.key, module.source->files().size()));
    add(module.location.directory);
    for (const auto& [call, version] : module.installed_versions) add(fmt::format("{} at {}", call, version));
    for (const SourceFile& file : module.source->files()) {
      add(file.name);
      add(file.text);
    }
  }
  for (const std::string& message : tree.missing) add(message);
}

void InputDigest::add(const CheckoutFiles& files) {
  add(files.checkout().manifest());
  add(files.observed());
  journal_ = files.journal();
}

std::string_view InputDigest::journal_in(std::string_view text) {
  return text.substr(std::min(text.find(' '), text.size()));
}

bool InputDigest::has_parts_of(const InputDigest& other) const {
  return XXH128_isEqual(XXH3_128bits_digest(state_.get()), XXH3_128bits_digest(other.state_.get())) != 0;
}

std::string InputDigest::text() const {
  if (spoiled_ || !has_values_) return "";
  const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
  return fmt::format("{:016x}{:016x}{}{}", hash.high64, hash.low64, journal_.empty() ? "" : " ", journal_);
}

}  // namespace tfreach::ingest
