#include "schema/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "schema/catalogue/all.hpp"
#include "schema/error.hpp"

namespace tfreach {
namespace {

// Takes the text up to the separator off `rest`, and the separator with it.
std::string_view take_field(std::string_view& rest, char separator) {
  const std::string_view field = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(field.size() + 1, rest.size()));
  return field;
}

std::string_view take_line(std::string_view& rest) {
  std::string_view line = take_field(rest, '\n');
  return take_field(line, '\r');
}

bool is_one_of(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

std::optional<Fact> parse_fact(std::string_view entry) {
  const std::string_view path = take_field(entry, ':');
  const std::string_view letters = take_field(entry, '>');
  if (path.empty() || letters.size() != 4 || !is_one_of(letters[0], "robck") || !is_one_of(letters[1], "RUCMN?-") ||
      !is_one_of(letters[2], "RUCMN?-") || !is_one_of(letters[3], "und?-")) {
    return std::nullopt;
  }
  Fact fact{path, letters[0], letters[1], letters[2], letters[3]};
  while (!entry.empty()) {
    std::string_view name = take_field(entry, ',');
    const bool certain = !name.ends_with('?');
    if (name.find_first_of("\"\\") != std::string_view::npos) return std::nullopt;
    fact.side_effects.push_back({take_field(name, '?'), certain});
  }
  return fact;
}

}  // namespace

Catalogue::Catalogue(std::string_view text, std::string name) : name_(std::move(name)) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::string_view header = take_line(text);
  if (take_field(header, '\t') != "tfreach-catalogue") fail(1, "this is not a catalogue");
  if (take_field(header, '\t') != "1") fail(1, "this catalogue has a format that this release does not know");
  provider_ = take_field(header, '\t');
  version_ = take_field(header, '\t');
  const auto counted = std::from_chars(header.data(), header.data() + header.size(), types_in_schema_);
  if (provider_.empty() || counted.ec != std::errc())
    fail(1, "expected a provider, its version and its number of types");
  for (int number = 2; !text.empty(); ++number) {
    std::string_view line = take_line(text);
    if (line.empty()) continue;
    if (line.find('\t') == std::string_view::npos) fail(number, "expected a resource type, a tab and its facts");
    const std::string_view type = take_field(line, '\t');
    if (!lines_.try_emplace(type, Line{line, number}).second) fail(number, "this resource type is listed twice");
  }
}

std::vector<std::string_view> Catalogue::types() const {
  std::vector<std::string_view> all;
  all.reserve(lines_.size());
  for (const auto& [type, line] : lines_) all.push_back(type);
  return all;
}

std::vector<Fact> Catalogue::facts(std::string_view type) const {
  std::vector<Fact> all;
  const Line& line = lines_.at(type);
  for (std::string_view rest = line.entries; !rest.empty();) {
    auto fact = parse_fact(take_field(rest, ' '));
    if (!fact) fail(line.number, fmt::format("fact {} is not of the form path:ABCD", all.size() + 1));
    all.push_back(std::move(*fact));
  }
  return all;
}

void Catalogue::fail(int line, std::string_view problem) const {
  throw Error(fmt::format("{}:{}: {}. Write the file with scripts/probe.", name_, line, problem));
}

const std::vector<Catalogue>& builtin_catalogues() {
  static const auto kAll = [] {
    std::vector<Catalogue> all;
    all.reserve(embedded::catalogues.size());
    for (const std::string_view text : embedded::catalogues) all.emplace_back(text, "built-in catalogue");
    return all;
  }();
  return kAll;
}

const Catalogue* builtin_catalogue_of(std::string_view type) {
  for (const Catalogue& catalogue : builtin_catalogues()) {
    if (catalogue.has(type)) return &catalogue;
  }
  return nullptr;
}

}  // namespace tfreach
