#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// A path leads to a part of an object: `tags.Name`, `tags["a b"]`, `rule[0].id`. The empty path is the whole object.
// Paths are stored and compared as text in that one spelling, and only this file takes the text apart: a quoted key can
// hold dots and brackets, and `tags` is a prefix of `tags_all` without containing it.
namespace tfreach {

// An attribute name or map key, or a list index.
using PathStep = std::variant<std::string, std::int64_t>;
using AttributePath = std::vector<PathStep>;

// A last step that stands for the length and the keys of a collection: `ids.#`.
inline constexpr std::string_view kShapeStep = ".#";

std::string to_string(const AttributePath& path);
std::string with_name(std::string_view path, std::string_view name);
std::string with_index(std::string_view path, std::int64_t index);

// The steps of a path, as far as it is well formed.
AttributePath parse_attribute_path(std::string_view text);

// The top-level attribute that a path starts with.
std::string_view root_of(std::string_view path);

// The paths that lead to this one, outermost first and ending in itself: `rule`, `rule[0]`, `rule[0].id`. None is
// empty.
std::vector<std::string_view> enclosing_paths(std::string_view path);

// The path without its last step; empty for a top-level attribute.
std::string_view parent_of(std::string_view path);

// The path as a provider's schema knows it, without list indexes and up to the first quoted key: `rule.id`.
std::string schema_path(std::string_view path);

// Whether `path` is `outer` or lies inside it.
bool is_within(std::string_view path, std::string_view outer);

inline bool overlaps(std::string_view a, std::string_view b) { return is_within(a, b) || is_within(b, a); }

}  // namespace tfreach
