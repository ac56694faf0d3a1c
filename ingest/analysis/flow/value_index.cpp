#include "ingest/analysis/flow/value_index.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "ingest/analysis/identity/resource_types.hpp"
#include "schema/identifier.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kShortest = 4;

// The same for two documents that differ only in order and spacing.
std::size_t fingerprint(std::string_view document) {
  std::vector<std::string_view> words = words_in(document);
  std::sort(words.begin(), words.end());
  words.erase(std::unique(words.begin(), words.end()), words.end());
  std::size_t sum = 0;
  for (const std::string_view word : words) sum += std::hash<std::string_view>()(word);
  return sum;
}

// An address or a host name of its own. A name is not enough, since others may be given the same.
bool identifies(const std::vector<Attribute>& attributes, std::string_view path) {
  return std::any_of(attributes.begin(), attributes.end(), [&](const Attribute& attribute) {
    return attribute.role == AttributeRole::own && attribute.path == path && shape_of(attribute.value) != Shape::none;
  });
}

}  // namespace

void collect_strings(Json value, const std::string& path, std::vector<Leaf>& leaves) {
  const auto is_worth = [](Json part) {
    return !part.items().empty() || !part.members().empty() || (part.is_string() && part.text().size() >= kShortest);
  };
  if (value.is_string() && is_worth(value)) leaves.push_back({path, value.text()});
  for (std::size_t index = 0; index < value.items().size(); ++index) {
    if (is_worth(value.items()[index]))
      collect_strings(value.items()[index], with_index(path, static_cast<std::int64_t>(index)), leaves);
  }
  for (const JsonMember& member : value.members()) {
    if (is_worth(member.value)) collect_strings(member.value, with_name(path, member.key), leaves);
  }
}

void collect_counters(Json value, const std::string& path, std::vector<Leaf>& leaves) {
  const std::string_view tail = value.text().substr(value.text().rfind(':') + 1);
  if (!tail.empty() && tail.size() < kShortest && tail != "0" &&
      tail.find_first_not_of("0123456789") == std::string_view::npos)
    leaves.push_back({path, tail});
  for (std::size_t index = 0; index < value.items().size(); ++index)
    collect_counters(value.items()[index], with_index(path, static_cast<std::int64_t>(index)), leaves);
  for (const JsonMember& member : value.members()) collect_counters(member.value, with_name(path, member.key), leaves);
}

bool is_document(std::string_view text) { return text.starts_with('{') || text.starts_with("[{"); }

std::optional<std::string> base64_text(std::string_view encoded) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  constexpr std::size_t kShortestEncoding = 16;  // a shorter word may decode by chance
  if (encoded.size() < kShortestEncoding || encoded.size() % 4 != 0) return std::nullopt;
  std::string text;
  unsigned bits = 0;
  unsigned count = 0;
  for (const char digit : encoded.substr(0, encoded.find_last_not_of('=') + 1)) {
    const std::size_t value = kDigits.find(digit);
    if (value == std::string_view::npos) return std::nullopt;
    bits = bits << 6U | static_cast<unsigned>(value);
    if ((count += 6) < 8) continue;
    const auto byte = static_cast<unsigned char>(bits >> (count -= 8));
    if (byte < ' ' && byte != '\n' && byte != '\r' && byte != '\t') return std::nullopt;
    text += static_cast<char>(byte);
  }
  const auto is_ascii = [](char c) { return (c & 0x80) == 0; };
  const auto ascii = static_cast<std::size_t>(std::count_if(text.begin(), text.end(), is_ascii));
  return ascii * 10 > text.size() * 9 ? std::optional(std::move(text)) : std::nullopt;
}

void ValueIndex::build() {
  // Without source, a block may have dependents that no input shows.
  const bool knows_dependents = has_input(workspace_, Origin::source);
  std::vector<Leaf> leaves;
  for (InstanceId instance{}; instance < workspace_.values.size(); ++instance) {
    const NodeId node = workspace_.instances[instance].node;
    if ((knows_dependents && !graph_.has_dependents(node)) || !workspace_.instances[instance].deposed.empty()) continue;
    const InstanceValues& values = workspace_.values[instance];
    const bool reads_state = is_state_reader(workspace_.instances[instance].address);
    leaves.clear();
    collect_strings(values.known(), "", leaves);
    for (auto& [path, text] : leaves) {
      // Every instance has its provider's region, and takes it from no other.
      if (follows(Convention::merged_tags, root_of(path)) || path == "region" ||
          (reads_state && root_of(path) == "config"))
        continue;
      // An id from another state has no owner here but its reader.
      const bool owns = reads_state ? is_unique(shape_of(text)) : follows(Convention::identity, path);
      Holders& holders = holders_[text];
      holders.all.push_back({node, instance, std::move(path), owns});
      if (owns || identifies(stored_.attributes[instance], holders.all.back().path))
        holders.owners.push_back(holders.all.back());
    }
  }
  for (auto& [text, holders] : holders_) {
    std::stable_sort(holders.all.begin(), holders.all.end(),
                     [](const Holder& a, const Holder& b) { return a.node < b.node; });
    texts_.add(text);
    if (is_document(text)) documents_[fingerprint(text)].push_back(text);
  }
}

std::vector<ValueIndex::Match> ValueIndex::find_in(std::string_view text) {
  if (!std::exchange(is_built_, true)) build();
  std::vector<Match> matches;
  for (const TextIndex::Occurrence& found : texts_.find_in(text)) {
    matches.push_back({found.begin, found.end, &holders_.at(found.value)});
  }
  const auto alike = is_document(text) ? documents_.find(fingerprint(text)) : documents_.end();
  if (alike == documents_.end()) return matches;
  for (const std::string_view value : alike->second) {
    if (value != text) matches.push_back({0, text.size(), &holders_.at(value)});
  }
  return matches;
}

}  // namespace tfreach::ingest
