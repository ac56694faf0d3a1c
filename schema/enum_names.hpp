#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>

// An enum that is stored or printed has one list of names, in the order of its values, declared beside it:
//
//   enum class Origin { plan, state };
//   constexpr auto names_of(Origin) { return name_list("plan", "state"); }
//
// SQL and JSON hold the names, and C++ holds the enum.
namespace tfreach {

template <typename... Names>
constexpr std::array<std::string_view, sizeof...(Names)> name_list(Names... names) {
  return {names...};
}

template <typename Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum value) {
  names_of(value);
};

template <NamedEnum Enum>
constexpr std::string_view enum_name(Enum value) {
  return names_of(value)[static_cast<std::size_t>(value)];
}

template <NamedEnum Enum>
constexpr std::optional<Enum> parse_enum(std::string_view name) {
  constexpr auto kNames = names_of(Enum{});
  for (std::size_t index = 0; index < kNames.size(); ++index) {
    if (kNames[index] == name) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

}  // namespace tfreach
