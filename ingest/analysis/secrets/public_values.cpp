#include "ingest/analysis/secrets/public_values.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <variant>

#include "ingest/analysis/identity/attribute_names.hpp"
#include "ingest/analysis/identity/ownership.hpp"
#include "ingest/analysis/identity/resource_types.hpp"
#include "ingest/analysis/identity/text_index.hpp"
#include "ingest/analysis/secrets/secret_names.hpp"
#include "ingest/analysis/secrets/text_shapes.hpp"
#include "ingest/analysis/secrets/unmarked_secrets.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kDigitsOfOldId = 8;  // `pass-deadbeef` has the shape of such an id

// `eu-west-2`, `eu-west-2a`, `europe-west1-b`, `westeurope`.
bool is_region_or_zone(std::string_view text) {
  if (!is_plain(text) || !follows(Convention::region, text)) return false;
  if (text.find('-') == std::string_view::npos) return true;
  const std::size_t digit = text.find_first_of("0123456789");
  return digit != std::string_view::npos && text.size() - digit <= 3;
}

bool has_public_shape(std::string_view text) {
  switch (shape_of(text)) {
    case Shape::arn:
    case Shape::resource_path:
    case Shape::host: return true;
    case Shape::prefixed_id: return drawn_part(text).size() > kDigitsOfOldId;
    default: return is_region_or_zone(text) || (text.ends_with("/0") && is_address_range(text));
  }
}

// Where the workspace shows a value unmarked.
struct Sightings {
  bool given_by_provider = false;
  bool as_scope = false;
  bool as_name = false;
  bool as_marked_name = false;
  bool within_name = false;
};

class SightingFinder {
 public:
  SightingFinder(const Suspects& suspects, const Workspace& workspace) {
    for (const auto& [text, suspicion] : suspects) {
      if (suspicion != Suspicion::in_secret_store && has_public_shape(text)) continue;
      sightings_[text];
      if (is_plain(text) && (suspicion == Suspicion::in_marked_text || suspicion == Suspicion::in_clear_store)) {
        plain_words_.add(text);
        has_plain_words_ = true;
      }
    }
    for (InstanceId id{}; id < workspace.instances.size() && !sightings_.empty(); ++id) {
      const Address& address = workspace.instances[id].address;
      const InstanceValues& values = workspace.values[id];
      if (is_state_reader(address) || is_generated_secret(address, values.known())) continue;
      search_keys(address);
      search_object(address, values.known(), values.sensitive_paths);
      if (!values.before.is_null() && workspace.instances[id].action().is_pending()) {
        search_object(address, values.after, values.sensitive_paths);
      }
    }
  }

  // Null for a value whose shape says enough.
  const Sightings* of(std::string_view text) const {
    const auto found = sightings_.find(text);
    return found == sightings_.end() ? nullptr : &found->second;
  }

 private:
  void search_keys(const Address& address) {
    if (const auto* key = std::get_if<std::string>(&address.key)) search_name(*key);
    for (const ModuleStep& step : address.module) {
      if (const auto* key = std::get_if<std::string>(&step.key)) search_name(*key);
    }
  }

  void search_name(std::string_view name) {
    if (!has_plain_words_) return;
    for (const TextIndex::Occurrence& found : plain_words_.find_in(name)) sightings_[found.value].within_name = true;
  }

  void search_object(const Address& address, const Json& values, const std::vector<std::string>& marked_paths) {
    const auto is_marked = [&](std::string_view path) {
      return std::any_of(marked_paths.begin(), marked_paths.end(),
                         [&](const std::string& marked) { return overlaps(marked, path); });
    };
    std::vector<Sightings*> marked;
    std::vector<Sightings*> own;
    const auto note = [&](std::string_view text, const Ownership::Position& position, const std::string& path) {
      const auto found = sightings_.find(text);
      if (found == sightings_.end() || is_secret_name(position.name)) return;
      if (is_marked(path)) return marked.push_back(&found->second);
      if (note_attribute(address, values, text, position, found->second)) own.push_back(&found->second);
    };
    for (const auto& [name, value] : values.members()) {
      if (value.is_string()) {
        if (sightings_.contains(value.text())) note(value.text(), {name, name, 1, false}, std::string(name));
        if (name == "id" || name == "arn" || name == "name") search_identity(value.text());
      } else if (has_plain_words_ && value.is_object() && follows(Convention::tags, name)) {
        for (const JsonMember& tag : value.members()) search_name(tag.value.text());
      } else if (value.items().size() == 1) {
        for (const auto& [inner, part] : value.items().front().members()) {
          if (!sightings_.contains(part.text())) continue;
          note(part.text(), {name, inner, 2, true}, with_name(with_index(name, 0), inner));
        }
      }
    }
    for (Sightings* sightings : own) {
      (std::count(marked.begin(), marked.end(), sightings) > 0 ? sightings->as_marked_name : sightings->as_name) = true;
    }
  }

  void search_identity(std::string_view text) {
    search_name(text);
    const auto account = sightings_.find(account_of(text, shape_of(text)));
    if (account != sightings_.end()) account->second.as_scope = true;
  }

  // Returns whether the value is an identifier of the object.
  static bool note_attribute(Address address, const Json& values, std::string_view text,
                             const Ownership::Position& position, Sightings& sightings) {
    sightings.as_scope = sightings.as_scope || follows(Convention::scope, position.name);
    if (finds_no_object(address) || follows(Convention::digest_id, address.type)) return false;
    const bool is_managed = address.kind == NodeKind::resource;
    address.kind = NodeKind::resource;  // what a data source found is as public as what is managed here
    const NameMeaning meaning = meaning_of(position.name);
    const Shape shape = shape_of(text, meaning.id);
    if (Ownership(address, values).role_of(text, shape, position) != AttributeRole::own) return false;
    const bool is_given = shape == Shape::prefixed_id || points_at_secret(text) || meaning.address;
    sightings.given_by_provider = sightings.given_by_provider || (is_managed && is_given);
    return true;
  }

  std::unordered_map<std::string_view, Sightings> sightings_;
  TextIndex plain_words_;
  bool has_plain_words_ = false;
};

}  // namespace

Suspects take_public(Suspects& suspects, const Workspace& workspace) {
  const SightingFinder finder(suspects, workspace);
  TextIndex in_clear;
  for (const auto& [text, suspicion] : suspects) {
    if (suspicion == Suspicion::in_clear_store) in_clear.add(text);
  }
  const auto is_public = [&](const std::string& text, Suspicion suspicion) {
    const Sightings* seen = finder.of(text);
    if (seen == nullptr) return true;
    if (suspicion == Suspicion::in_secret_store) return seen->given_by_provider && !seen->as_marked_name;
    if (seen->as_scope || seen->within_name) return true;
    // `"${data.aws_ssm_parameter.env.value}-queue"` has the mark of the parameter.
    return seen->as_marked_name ? !in_clear.find_in(text).empty() : seen->as_name;
  };
  Suspects cleared;
  for (const auto& [text, suspicion] : suspects) {
    if (is_public(text, suspicion)) cleared.emplace(text, suspicion);
  }
  std::erase_if(suspects, [&](const auto& suspect) { return cleared.contains(suspect.first); });
  return cleared;
}

}  // namespace tfreach::ingest
