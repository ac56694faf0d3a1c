#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace tfreach {

// A position in one kind of list. It serves wherever a number does, but only an explicit conversion makes one, so the
// id of a node cannot be passed for that of an instance.
template <typename Tag>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(std::size_t position) : position_(static_cast<std::uint32_t>(position)) {}
  template <typename Other>
  Id(Id<Other>) = delete;

  constexpr operator std::uint32_t() const { return position_; }
  constexpr Id& operator++() { return *this = Id(position_ + 1); }

 private:
  std::uint32_t position_ = 0;
};

using NodeId = Id<struct NodeTag>;
using InstanceId = Id<struct InstanceTag>;
using WideValueId = Id<struct WideValueTag>;

// A vector that only one kind of id can index.
template <typename Key, typename Item>
class ById : public std::vector<Item> {
 public:
  using std::vector<Item>::vector;
  decltype(auto) operator[](Key id) { return std::vector<Item>::operator[](id); }
  decltype(auto) operator[](Key id) const { return std::vector<Item>::operator[](id); }
  Key next_id() const { return Key(this->size()); }
};

}  // namespace tfreach

template <typename Tag>
struct std::hash<tfreach::Id<Tag>> : std::hash<std::uint32_t> {};
