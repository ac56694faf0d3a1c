#include "ingest/analysis/secrets/derived_digests.hpp"

#include <string_view>
#include <unordered_set>
#include <variant>
#include <vector>

#include "ingest/analysis/identity/resource_types.hpp"

namespace tfreach::ingest {
namespace {

// A longer text is a document, whose hex is mostly that of images and host names.
constexpr std::size_t kLongestDigestHolder = 256;

// A text with the shape of a digest, and where it stands.
struct SeenDigest {
  NodeId block;
  std::string_view argument;
  std::string_view digest;
};

class DigestFinder {
 public:
  DigestFinder(const Workspace& workspace, Secrets& secrets) : workspace_(workspace), secrets_(secrets) {}

  void search(InstanceId id) {
    const RecordedInstance& instance = workspace_.instances[id];
    const InstanceValues& values = workspace_.values[id];
    if (const auto* key = std::get_if<std::string>(&instance.address.key))
      note_digests(instance.node, "for_each", *key);
    search_object(instance.node, values.known());
    if (!values.before.is_null() && instance.action().is_pending()) search_object(instance.node, values.after);
  }

  void finish() {
    for (const std::string_view text : holders_) secrets_.add_digests(text);
    SecretReads reads = reads_of(secrets_, workspace_);
    for (const SeenDigest& seen : seen_) {
      if (!ids_.contains(seen.digest) && reads.any_at(seen.block, seen.argument)) secrets_.add_spellings(seen.digest);
    }
  }

 private:
  void search_object(NodeId block, const Json& values) {
    const bool has_secrets = !secrets_.empty();
    for (const JsonMember& member : values.members()) {
      const std::size_t seen_before = seen_.size();
      bool holds_secret = false;
      for_each_string(member.value, [&](std::string_view text) {
        if (!has_secrets || !secrets_.holds_value(text)) return note_digests(block, member.key, text);
        holds_secret = true;
        holders_.insert(text);
      });
      if (holds_secret) secrets_.secret_attributes.emplace(block, member.key);
      // Some clouds draw ids of 32 hex digits. One that repeats the name was not drawn.
      if (member.key == "id" && seen_.size() > seen_before && member.value != values["name"]) {
        ids_.insert(member.value.text());
      }
    }
  }

  void note_digests(NodeId block, std::string_view argument, std::string_view text) {
    if (text.size() > kLongestDigestHolder || workspace_.declaration(block) == nullptr) return;
    for (const TextSpan span : find_hex_digests(text)) {
      if (shape_of(text) == Shape::none) seen_.push_back({block, argument, span.in(text)});
    }
  }

  const Workspace& workspace_;
  Secrets& secrets_;
  std::unordered_set<std::string_view> holders_;  // texts that contain a secret
  std::vector<SeenDigest> seen_;
  std::unordered_set<std::string_view> ids_;
};

}  // namespace

void add_derived_digests(const Workspace& workspace, Secrets& secrets) {
  if (!secrets.exist()) return;
  DigestFinder finder(workspace, secrets);
  for (InstanceId id{}; id < workspace.instances.size(); ++id) finder.search(id);
  finder.finish();
}

}  // namespace tfreach::ingest
