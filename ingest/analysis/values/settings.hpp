#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ingest/analysis/secrets/secrets.hpp"
#include "ingest/analysis/values/path_stack.hpp"
#include "ingest/workspace/workspace.hpp"
#include "schema/provider_facts.hpp"

namespace tfreach::ingest {

// Writes, as JSON, the part of an object that may be stored. docs/secrets.md has the allow-list. From the object
//
//   {"id": "sg-1", "description": "For the web", "tags": {"a": "b"}, "timeouts": null,
//    "ingress": [{"cidr_blocks": ["0.0.0.0/0"], "security_groups": ["sg-2"], "to_port": 443}]}
//
// the settings are
//
//   {"timeouts": null, "ingress": [{"cidr_blocks": ["0.0.0.0/0"], "security_groups": [null], "to_port": 443}]}
//
// A member that is not kept is left out, so one that is null or empty is so in the state too. A list item that is not
// kept is null, so that the others keep their indexes. Identifiers are left to the attributes, so that objects which
// are set up alike have one text, which the store holds once. An address range is a setting, even of one address.
//
// Each method takes one version of the instance's object, and what AttributeReader keeps of that same version.
class SettingReader {
 public:
  SettingReader(const Workspace& workspace, const ProviderFacts& facts, const Secrets& secrets)
      : workspace_(workspace), facts_(facts), secrets_(secrets) {}

  // For Instance::settings. Empty where none are kept.
  std::string settings(InstanceId instance, const Json& object, std::span<const Attribute> attributes);

  // For Instance::naming_settings: those of its top-level members that hold an identifier, with that in its place.
  std::string naming_settings(InstanceId instance, const Json& object, std::span<const Attribute> attributes);

  // All that is kept of the value at a path: settings, identifiers and tags, and with `--values` the rest. It is `null`
  // where the object has nothing there, and empty where nothing of the value may be kept.
  std::string value_at(InstanceId instance, const Json& object, std::span<const Attribute> attributes,
                       std::string_view path);

 private:
  // What becomes of a value that is one of the attributes.
  enum class Attributes { left_out, identifiers_kept, all_kept };

  // Where a value stands.
  struct Position {
    std::string_view name;    // the last on its path
    bool is_declared = true;  // by the provider's schema, and not in a payload or a map
    bool is_hidden = false;   // marked, or under a secret's name
  };

  bool begin(InstanceId instance, const Json& object, std::span<const Attribute> attributes, Attributes treatment);
  Position enter_member(const Json& object, const JsonMember& member, Position outer);
  Position enter_item(const Json& list, std::size_t index, Position outer);
  bool is_marked(const Json& value) const;
  bool declares_member(std::string_view key) const;
  bool is_block() const;

  // Each appends to the text, and returns whether it kept anything. If not, the caller takes back what it appended.
  bool write(const Json& value, Position position);
  bool write_items(const Json& list, Position position);
  bool write_members(const Json& object, Position position);
  void write_member(const Json& object, const JsonMember& member, Position outer);

  bool keeps_scalar(const Json& value, Position position);
  bool is_setting(const Json& value, std::string_view name);
  bool is_public_word(std::string_view text);
  const Attribute* attribute_here(std::string_view text) const;

  const Workspace& workspace_;
  const ProviderFacts& facts_;
  const Secrets& secrets_;
  std::unordered_map<std::string_view, bool> public_words_;

  // Of the object being read.
  std::vector<std::string_view> payloads_;  // what it holds as an object of a secret store
  std::span<const Fact> type_facts_;        // empty for a type that no catalogue has
  const InstanceValues* values_ = nullptr;
  std::vector<const Attribute*> attributes_;  // in the order of their values and paths
  Attributes treatment_ = Attributes::left_out;
  PathStack path_;
  std::string text_;
};

}  // namespace tfreach::ingest
