#include "ingest/analysis/values/tags.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_set>

#include "ingest/analysis/secrets/json_text.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

class TagMerger {
 public:
  TagMerger(const InstanceValues& values, std::span<const Attribute> attributes, const Secrets& secrets)
      : values_(values), secrets_(secrets) {
    for (const Attribute& attribute : attributes) {
      if (attribute.role == AttributeRole::tag) kept_paths_.insert(attribute.path);
    }
  }

  std::string run() && {
    static const std::vector<std::string_view> kMaps = names_under(Convention::own_tags);
    const Json& object = values_.known();
    for (const std::string_view name : kMaps) add_map(object, {}, name);
    if (const Json metadata = object["metadata"]; metadata.items().size() == 1)
      add_map(metadata.items().front(), "metadata[0]", "labels");
    if (!is_taggable_) add_blocks(object);
    if (!is_taggable_ || (tags_.empty() && has_unseen_)) return {};
    std::string text = "{";
    for (const auto& [key, value] : tags_) {
      if (text.size() > 1) text += ',';
      append_json_string(text, key);
      text += ':';
      if (value) {
        append_json_string(text, *value);
      } else {
        text += "null";
      }
    }
    return text + '}';
  }

 private:
  void add_map(const Json& object, std::string_view outer, std::string_view name) {
    const Json* map = object.find(name);
    if (outer.empty() && values_.before.is_null() && values_.after_unknown[name].is_true()) has_unseen_ = true;
    if (map == nullptr || !(map->is_object() || map->is_null())) return;
    is_taggable_ = true;
    const std::string path = with_name(outer, name);
    if (!map->members().empty() && is_marked(path)) {
      has_unseen_ = true;
      return;
    }
    for (const auto& [key, value] : map->members()) {
      if (value.is_null()) continue;
      add(key, value.text(), value.text().empty() || kept_paths_.contains(with_name(path, key)));
    }
  }

  // An autoscaling group has `tag {key = ..., value = ...}` for each.
  void add_blocks(const Json& object) {
    static const std::vector<std::string_view> kBlocks = names_under(Convention::tag_block);
    for (const std::string_view name : kBlocks) {
      const Json blocks = object[name];
      is_taggable_ = is_taggable_ || blocks.is_array();
      const auto is_inside = [&](const std::string& mark) { return overlaps(mark, name); };
      if (std::ranges::any_of(values_.sensitive_paths, is_inside)) {
        has_unseen_ = true;
        continue;
      }
      for (const Json& block : blocks.items()) {
        const std::string_view key = block["key"].text();
        const std::string_view value = block["value"].text();
        if (!key.empty()) add(key, value, !is_secret_name(key) && !secrets_.hides(value) && !looks_like_key(value));
      }
    }
  }

  // The first of a key counts. One that is hidden there stays so, since the provider's copy may have lost its mark.
  void add(std::string_view key, std::string_view value, bool is_kept) {
    if (secrets_.is_secret(key)) {
      has_unseen_ = true;
    } else {
      tags_.try_emplace(key, is_kept ? std::optional(value) : std::nullopt);
    }
  }

  bool is_marked(std::string_view path) const {
    return std::ranges::any_of(values_.sensitive_paths, [&](const std::string& mark) { return is_within(path, mark); });
  }

  const InstanceValues& values_;
  const Secrets& secrets_;
  std::unordered_set<std::string_view> kept_paths_;
  std::map<std::string_view, std::optional<std::string_view>> tags_;
  bool is_taggable_ = false;
  bool has_unseen_ = false;
};

}  // namespace

std::string merge_tags(const InstanceValues& values, std::span<const Attribute> attributes, const Secrets& secrets) {
  return TagMerger(values, attributes, secrets).run();
}

}  // namespace tfreach::ingest
