#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ingest/analysis/secrets/text_shapes.hpp"

namespace tfreach::ingest {

// A URL inside a text, to which its parts refer. It is read more loosely than by the RFC, as people leave `/`, `?` and
// `@` unescaped in passwords.
struct Url {
  std::string_view whole;  // from after `://`
  std::string_view scheme;
  std::string_view user;
  std::string_view password;
  std::string_view host;  // without the port
  std::vector<std::string_view> segments;
  std::vector<std::string_view> parameters;  // of the query and the fragment: `name=value`, or a bare value
};

std::vector<Url> find_urls(std::string_view text);

// The parts that grant access: the password, and keys in the user's place, the path or the query.
std::vector<std::string_view> credentials_of(const Url& url);

// `value` of `name=value`, or all of a bare parameter.
std::string_view value_of_parameter(std::string_view parameter);

// The part itself if it has no escape, or a broken one.
std::string percent_decoded(std::string_view part);

}  // namespace tfreach::ingest
