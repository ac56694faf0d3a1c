#include "ingest/analysis/secrets/masked_keys.hpp"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

namespace tfreach::ingest {
namespace {

// One of the keys in an instance's address: that of a module call, or its own.
struct KeyUse {
  std::string key;
  std::string slot;  // the block, and which of its keys this is
  std::vector<std::string> identifiers;
};

template <typename Test>
void add_key_uses(const Address& address, const std::vector<std::string>& identifiers, const Test& is_wanted,
                  std::vector<KeyUse>& uses) {
  for (std::size_t depth = 0; depth <= address.module.size(); ++depth) {
    const auto* key =
        std::get_if<std::string>(depth < address.module.size() ? &address.module[depth].key : &address.key);
    if (key == nullptr || !is_wanted(*key)) continue;
    uses.push_back({*key, to_string(without_keys(address)) + ' ' + std::to_string(depth), identifiers});
  }
}

// By slot and identifier. Null where several keys share one, which then tells nothing.
using KeysByIdentifier = std::map<std::pair<std::string_view, std::string_view>, const std::string*>;

KeysByIdentifier index_by_identifier(const std::vector<KeyUse>& uses) {
  KeysByIdentifier index;
  for (const KeyUse& use : uses) {
    for (const std::string& identifier : use.identifiers) {
      const std::string*& key = index.try_emplace({use.slot, identifier}, &use.key).first->second;
      if (key != nullptr && *key != use.key) key = nullptr;
    }
  }
  return index;
}

bool has_mask(const std::string& text) { return text.find(kMask) != std::string::npos; }

}  // namespace

MaskedKeys::MaskedKeys(const Snapshot& snapshot, const SecretValues& secrets, std::span<const MaskedInstance> earlier)
    : secrets_(secrets) {
  if (!earlier.empty()) inherit(snapshot, earlier);
}

bool MaskedKeys::is_secret(const std::string& key) const { return secrets_.is_secret(key) || has_mask(key); }

void MaskedKeys::inherit(const Snapshot& snapshot, std::span<const MaskedInstance> earlier) {
  std::vector<KeyUse> before;
  for (const MaskedInstance& instance : earlier) {
    if (const auto address = parse_address(instance.address))
      add_key_uses(*address, instance.identifiers, has_mask, before);
  }
  std::vector<KeyUse> now;
  for (const Instance& instance : snapshot.instances) {
    std::vector<std::string> identifiers;
    for (const Attribute& attribute : instance.attributes) {
      if (attribute.role == AttributeRole::own) identifiers.push_back(attribute.value);
    }
    add_key_uses(
        instance.address, identifiers, [&](const std::string& key) { return is_secret(key); }, now);
  }
  // What is left of a key beside the mask must still be its own: more of it may be secret now.
  const auto hand_on = [&](const std::string& label, const std::string& key) {
    const std::string masked = secrets_.mask(key);
    const bool fits = label.size() > masked.size() && label.starts_with(masked) &&
                      label.find_first_not_of("0123456789", masked.size()) == std::string::npos;
    if (fits && !labels_.contains(key) && taken_.insert(label).second) labels_.emplace(key, label);
  };
  const KeysByIdentifier labels = index_by_identifier(before);
  for (const auto& [identifier, key] : index_by_identifier(now)) {
    const auto label = labels.find(identifier);
    if (key != nullptr && label != labels.end() && label->second != nullptr) hand_on(*label->second, *key);
  }
  std::map<std::string_view, std::vector<const std::string*>> left;  // by slot
  std::sort(before.begin(), before.end(), [](const KeyUse& a, const KeyUse& b) {
    return std::tuple<std::size_t, const std::string&>(a.key.size(), a.key) >
           std::tuple<std::size_t, const std::string&>(b.key.size(), b.key);
  });
  for (const KeyUse& use : before) left[use.slot].push_back(&use.key);  // the lowest number last
  for (const KeyUse& use : now) {
    std::vector<const std::string*>& free = left[use.slot];
    while (!free.empty() && taken_.contains(*free.back())) free.pop_back();
    for (auto label = free.rbegin(); label != free.rend() && !labels_.contains(use.key); ++label)
      hand_on(**label, use.key);
  }
  for (const KeyUse& use : before) taken_.insert(use.key);
}

void MaskedKeys::mask(std::string& key) {
  if (!is_secret(key)) return;
  const auto [label, is_new] = labels_.try_emplace(key);
  if (is_new) {
    const std::string masked = secrets_.mask(key);
    do {
      label->second = masked + std::to_string(++last_number_);
    } while (!taken_.insert(label->second).second);
  }
  key = label->second;
}

}  // namespace tfreach::ingest
