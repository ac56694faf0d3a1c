#include "ingest/read/document/outline.hpp"

#include <algorithm>
#include <utility>

#include "ingest/read/document/json_parser.hpp"
#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

// From just inside a string to its closing quote, or to the line break or the end that comes first.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  while (at < text.size() && text[at] != '"' && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

// Notes the string that starts at `begin`, just inside its quote, if it is a key.
void note_key(Outline& outline, std::string_view text, std::size_t begin) {
  const std::size_t end = end_of_string(text, begin);
  const std::size_t colon = text.find_first_not_of(kSpace, end + 1);
  if (colon == std::string_view::npos || text[colon] != ':' || outline.keys.size() == kMaxOutlinedKeys) return;
  outline.keys.push_back(text.substr(begin, end - begin));
  const std::size_t value = text.find_first_not_of(kSpace, colon + 1);
  if (outline.keys.back() == "version" && value != std::string_view::npos) outline.version = text[value];
}

}  // namespace

bool Outline::has(std::string_view key) const { return std::find(keys.begin(), keys.end(), key) != keys.end(); }

std::optional<Outline> outline_whole(const std::string& text, std::size_t begin) {
  JsonParser parser;
  simdjson::ondemand::document root;
  simdjson::ondemand::object object;
  if (parser.start(text, begin, root) != simdjson::SUCCESS || root.get_object().get(object) != simdjson::SUCCESS) {
    return std::nullopt;
  }
  Outline outline{Outline::Ending::closed, text.find_last_not_of(kSpace) + 1};
  for (auto member : object) {
    simdjson::ondemand::raw_json_string key;
    if (member.key().get(key) != simdjson::SUCCESS) return std::nullopt;
    note_key(outline, text, static_cast<std::size_t>(key.raw() - text.data()));
  }
  const bool at_end = root.current_location().error() == simdjson::OUT_OF_BOUNDS;
  return at_end ? std::optional(std::move(outline)) : std::nullopt;
}

Outline outline_part(std::string_view text, std::size_t begin) {
  Outline outline;
  const auto finish = [&](Outline::Ending ending, std::size_t end) {
    outline.ending = ending;
    outline.end = end;
    return std::move(outline);
  };
  std::size_t depth = 0;
  for (std::size_t at = begin; at < text.size(); ++at) {
    if (text[at] == '"') {
      const std::size_t start = at + 1;
      at = end_of_string(text, start);
      if (at < text.size() && text[at] == '\n') return finish(Outline::Ending::broken_string, at);
      if (depth == 1) note_key(outline, text, start);
    } else if (text[at] == '{' || text[at] == '[') {
      ++depth;
    } else if ((text[at] == '}' || text[at] == ']') && --depth == 0) {
      return finish(Outline::Ending::closed, at + 1);
    }
  }
  return finish(Outline::Ending::cut_off, text.size());
}

}  // namespace tfreach::ingest
