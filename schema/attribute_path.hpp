#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace tfreach {

// An attribute name or map key, or a list index.
using PathStep = std::variant<std::string, std::int64_t>;
using AttributePath = std::vector<PathStep>;

// Paths are stored as text in one spelling: `tags.Name`, `tags["a b"]`, `rule[0].id`. The empty path is the whole.
std::string to_string(const AttributePath& path);
std::string with_name(std::string_view path, std::string_view name);
std::string with_index(std::string_view path, std::int64_t index);

// The steps of a path in that spelling, as far as it is well formed.
AttributePath parse_attribute_path(std::string_view text);

// The top-level attribute that a path starts with.
std::string_view root_of(std::string_view path);

// The path as a provider's schema knows it, without list indexes and up to the first quoted key: `rule.id`.
std::string schema_path(std::string_view path);

// Whether `path` is `outer` or lies inside it.
bool is_within(std::string_view path, std::string_view outer);

inline bool overlaps(std::string_view a, std::string_view b) { return is_within(a, b) || is_within(b, a); }

}  // namespace tfreach
