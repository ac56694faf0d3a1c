#pragma once

#include <array>
#include <string>
#include <string_view>

#include "ingest/language/json.hpp"

// What a name says of the value under it.
namespace tfreach::ingest {

// Whether an argument, attribute, variable or key of this name usually holds a secret: `password`, `api_token`.
bool is_secret_name(std::string_view name);

// Whether it holds a setting, or describes a secret that is elsewhere: `port`, `username`, `token_ttl`.
bool is_descriptive_name(std::string_view name);

// Whether an argument or attribute at this path holds an identifier or a tag, which a store keeps by default.
bool is_identifier_path(std::string_view path);

// Whether a provider's schema could have it: lower-case letters, digits and underscores.
bool is_schema_name(std::string_view name);

// Whether a command takes a secret after this word: `--password`, `-p`.
bool is_secret_option(std::string_view word);

// Under a secret's name, an ARN or a resource's path says where the secret is kept.
bool points_at_secret(std::string_view value);

// The members that may name the value of this one: `name` and `key` for `value`, `HeaderName` and `HeaderKey` for
// `HeaderValue`. Empty for any other.
std::array<std::string, 2> naming_members(std::string_view member);

// What the value of an object's member is called: mostly its key, but the other members may give it a name.
//   {name = "DB_PASSWORD", value = ...}   `value` is called `DB_PASSWORD`
//   {kind = "Secret", data = ...}         `data` is called `Secret`
// `text_of` gives the text of a member.
template <typename TextOf>
std::string_view value_name(std::string_view member, const TextOf& text_of) {
  if (member == "data" || member == "stringData") return text_of("kind") == "Secret" ? "Secret" : member;
  if (!member.ends_with("alue") || is_secret_name(member)) return member;
  const auto [name, key] = naming_members(member);
  const std::string_view given = text_of(name).empty() || is_secret_name(text_of(key)) ? text_of(key) : text_of(name);
  return given.empty() ? member : given;
}

inline std::string_view name_of_member(const Json& object, std::string_view key) {
  return value_name(key, [&](std::string_view other) { return object[other].text(); });
}

}  // namespace tfreach::ingest
