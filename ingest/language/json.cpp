#include "ingest/language/json.hpp"

#include <algorithm>
#include <memory_resource>
#include <unordered_set>

namespace tfreach::ingest {

std::string_view Json::text() const {
  if (is_null() || is_array() || is_object()) return {};
  return {static_cast<const char*>(data_), size_};
}

std::span<const Json> Json::items() const { return {static_cast<const Json*>(data_), is_array() ? size_ : 0}; }

std::span<const JsonMember> Json::members() const {
  return {static_cast<const JsonMember*>(data_), is_object() ? size_ : 0};
}

const Json* Json::find(std::string_view key) const {
  const auto all = members();
  const auto found = std::partition_point(all.begin(), all.end(), [&](const JsonMember& m) { return m.key < key; });
  return found != all.end() && found->key == key ? &found->value : nullptr;
}

Json Json::operator[](std::string_view key) const {
  const Json* found = find(key);
  return found != nullptr ? *found : Json();
}

bool Json::operator==(const Json& other) const {
  if (kind_ != other.kind_ || size_ != other.size_) return false;
  if (data_ == other.data_) return true;
  const auto same = [](const JsonMember& a, const JsonMember& b) { return a.key == b.key && a.value == b.value; };
  return text() == other.text() && std::equal(items().begin(), items().end(), other.items().begin()) &&
         std::equal(members().begin(), members().end(), other.members().begin(), same);
}

bool holds_true(const Json& mirror) {
  const auto in_member = [](const JsonMember& member) { return holds_true(member.value); };
  return mirror.is_true() || std::any_of(mirror.items().begin(), mirror.items().end(), holds_true) ||
         std::any_of(mirror.members().begin(), mirror.members().end(), in_member);
}

struct JsonArena::Memory {
  std::pmr::monotonic_buffer_resource bytes;
  std::pmr::unordered_set<std::string_view> keys{&bytes};  // every instance of a type repeats the same ones

  template <typename T>
  T* copy(const T* items, std::size_t size) {
    if (size == 0) return nullptr;
    auto* out = static_cast<T*>(bytes.allocate(size * sizeof(T), alignof(T)));
    std::uninitialized_copy_n(items, size, out);
    return out;
  }

  std::string_view intern(std::string_view key) {
    if (const auto known = keys.find(key); known != keys.end()) return *known;
    return *keys.emplace(copy(key.data(), key.size()), key.size()).first;
  }
};

JsonArena::JsonArena() : memory_(std::make_unique<Memory>()) {}
JsonArena::JsonArena(JsonArena&&) noexcept = default;
JsonArena::~JsonArena() = default;

Json JsonArena::number(std::string_view digits) {
  return {Json::Kind::number, memory_->copy(digits.data(), digits.size()), digits.size()};
}

Json JsonArena::string(std::string_view text) {
  return {Json::Kind::string, memory_->copy(text.data(), text.size()), text.size()};
}

Json JsonArena::array(std::span<const Json> items) {
  return {Json::Kind::array, memory_->copy(items.data(), items.size()), items.size()};
}

Json JsonArena::object(std::span<JsonMember> members) {
  const auto by_key = [](const JsonMember& a, const JsonMember& b) { return a.key < b.key; };
  if (!std::is_sorted(members.begin(), members.end(), by_key)) std::stable_sort(members.begin(), members.end(), by_key);
  std::size_t size = 0;
  for (const JsonMember member : members) {
    if (size > 0 && members[size - 1].key == member.key) --size;
    members[size++] = {memory_->intern(member.key), member.value};
  }
  return {Json::Kind::object, memory_->copy(members.data(), size), size};
}

}  // namespace tfreach::ingest
