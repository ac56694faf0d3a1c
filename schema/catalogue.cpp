#include "schema/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "schema/error.hpp"
#include "schema/tsv.hpp"

namespace tfreach {
namespace {

// `letters` are those of the enum's values, in order. `?` and `-` stand for no answer. False for any other letter.
template <typename Enum>
bool read_letter(char letter, std::string_view letters, std::optional<Enum>& value) {
  if (letters.find(letter) != std::string_view::npos) value = static_cast<Enum>(letters.find(letter));
  return value || letter == '?' || letter == '-';
}

// What is not an argument does nothing.
bool read_response(char letter, std::optional<Response>& response) {
  return read_letter(letter == '-' ? 'N' : letter, "RCUMN", response);
}

// Each is NAME, NAME? or NAME?SWITCH.
void read_side_effects(std::string_view list, bool derived, std::vector<SideEffect>& effects) {
  while (!list.empty()) {
    std::string_view rest = take_field(list, ',');
    const bool always = rest.find('?') == std::string_view::npos;
    const std::string_view attribute = take_field(rest, '?');
    effects.push_back({attribute, always, derived, rest});
  }
}

// PATH:ABCD>OF_AN_UPDATE=DERIVED, where either list may be left out with its sign.
std::optional<Fact> parse_fact(std::string_view entry) {
  Fact fact{.path = take_field(entry, ':')};
  if (entry.find_first_of("\"\\") != std::string_view::npos) return std::nullopt;
  std::string_view of_update = take_field(entry, '=');
  const std::string_view letters = take_field(of_update, '>');
  if (fact.path.empty() || letters.size() != 4 || !read_letter(letters[0], "robck", fact.role) || !fact.role ||
      !read_response(letters[1], fact.on_unknown) || !read_response(letters[2], fact.on_change) ||
      !read_letter(letters[3], "und", fact.when_unset)) {
    return std::nullopt;
  }
  read_side_effects(of_update, false, fact.side_effects);
  read_side_effects(entry, true, fact.side_effects);
  return fact;
}

}  // namespace

Catalogue::Catalogue(std::string_view text, std::string name) : name_(std::move(name)) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::vector<TsvLine> lines = read_tsv(text);
  std::vector<std::string_view> header = lines.empty() ? std::vector<std::string_view>() : lines.front().fields;
  header.resize(5);
  if (header[0] != "tfreach-catalogue") fail(1, "this is not a catalogue");
  if (header[1] != "1" && header[1] != "2") fail(1, "this catalogue has a format that this release does not know");
  provider_ = header[2];
  version_ = header[3];
  const auto counted = std::from_chars(header[4].data(), header[4].data() + header[4].size(), types_in_schema_);
  if (provider_.empty() || counted.ec != std::errc())
    fail(1, "expected a provider, its version and its number of types");
  const std::size_t most_fields = header[1] == "1" ? 2 : 3;  // the third, a depth, is for resuming a probe
  for (auto line = lines.begin() + 1; line != lines.end(); ++line) {
    if (line->fields.size() < 2 || line->fields.size() > most_fields)
      fail(line->number, "expected a resource type, a tab and its facts");
    if (!lines_.try_emplace(line->fields[0], line->fields[1], line->number).second)
      fail(line->number, "this resource type is listed twice");
  }
}

std::vector<std::string_view> Catalogue::types() const {
  std::vector<std::string_view> all;
  all.reserve(lines_.size());
  for (const auto& [type, line] : lines_) all.push_back(type);
  return all;
}

const std::vector<Fact>& Catalogue::facts(std::string_view type) const {
  const Line& line = lines_.at(type);
  const std::scoped_lock lock(line.reading);
  if (line.facts) return *line.facts;
  std::vector<Fact> all;
  for (std::string_view rest = line.entries; !rest.empty();) {
    auto fact = parse_fact(take_field(rest, ' '));
    if (!fact) fail(line.number, fmt::format("fact {} is not of the form path:ABCD", all.size() + 1));
    all.push_back(std::move(*fact));
  }
  std::sort(all.begin(), all.end(), [](const Fact& a, const Fact& b) { return a.path < b.path; });
  return line.facts.emplace(std::move(all));
}

void Catalogue::fail(int line, std::string_view problem) const {
  throw Error(ErrorCode::input, fmt::format("{}:{}: {}. Write the file with scripts/probe.", name_, line, problem));
}

}  // namespace tfreach
