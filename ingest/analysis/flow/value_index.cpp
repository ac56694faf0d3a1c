#include "ingest/analysis/flow/value_index.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>
#include <utility>

#include "ingest/analysis/identity/resource_types.hpp"
#include "ingest/language/text/bytes.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kShortest = 4;

// The same for two documents that differ only in order and spacing.
std::size_t fingerprint(std::string_view document) {
  const std::vector<std::string_view> words = words_in(document);
  std::vector<std::size_t> hashes(words.size());
  std::ranges::transform(words, hashes.begin(), std::hash<std::string_view>());
  std::sort(hashes.begin(), hashes.end());
  return std::accumulate(hashes.begin(), std::unique(hashes.begin(), hashes.end()), std::size_t{0});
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
  constexpr std::size_t kShortestEncoding = 16;  // a shorter word may decode by chance
  if (encoded.size() < kShortestEncoding || encoded.size() % 4 != 0) return std::nullopt;
  std::optional<std::string> decoded = text::from_base64(encoded);
  const auto is_control = [](unsigned char c) { return c < ' ' && c != '\n' && c != '\r' && c != '\t'; };
  if (!decoded || std::ranges::any_of(*decoded, is_control)) return std::nullopt;
  const auto is_ascii = [](char c) { return (c & 0x80) == 0; };
  const auto ascii = static_cast<std::size_t>(std::ranges::count_if(*decoded, is_ascii));
  const bool is_mostly_ascii = ascii * 10 > decoded->size() * 9;
  return is_mostly_ascii ? std::move(decoded) : std::nullopt;
}

void ValueIndex::build() {
  if (std::exchange(is_built_, true)) return;
  // Without source, a block may have dependents that no input shows.
  const bool knows_dependents = has_input(workspace_, Origin::source);
  std::vector<Leaf> leaves;
  std::set<std::string_view> drawn;
  for (InstanceId instance{}; instance < workspace_.values.size(); ++instance) {
    const NodeId node = workspace_.instances[instance].node;
    if ((knows_dependents && !graph_.has_dependents(node)) || !workspace_.instances[instance].deposed.empty()) continue;
    const Address& address = workspace_.instances[instance].address;
    const bool is_generator = follows(Convention::generator, address.type);
    leaves.clear();
    collect_strings(workspace_.values[instance].known(), "", leaves);
    for (auto& [path, text] : leaves) {
      if (follows(Convention::merged_tags, root_of(path)) || (is_state_reader(address) && root_of(path) == "config") ||
          (path == "id" && follows(Convention::placeholder, text)))
        continue;
      if (is_generator && follows(Convention::generated_value, path)) drawn.insert(text);
      entries_[text].holders.all.push_back({node, instance, std::move(path)});
    }
  }
  for (auto& [text, entry] : entries_) {
    texts_.add(text);
    if (!is_document(text)) continue;
    entry.fingerprint = fingerprint(text);
    documents_[entry.fingerprint].push_back(text);
  }
  for (const std::string_view text : drawn) drawn_.emplace_back(text, judged(text));
}

const Holders* ValueIndex::judged(std::string_view value) {
  Entry& entry = entries_.at(value);
  if (!std::exchange(entry.is_judged, true)) judge_holders(workspace_, facts_, graph_, value, entry.holders);
  return &entry.holders;
}

std::vector<ValueIndex::Match> ValueIndex::find_in(std::string_view text, std::optional<NodeId> except) {
  build();
  std::vector<Match> matches;
  for (const TextIndex::Occurrence& found : texts_.find_in(text)) {
    const std::vector<Holder>& all = entries_.at(found.value).holders.all;
    if (all.size() <= kCommon &&
        std::all_of(all.begin(), all.end(), [&](const Holder& holder) { return holder.node == except; }))
      continue;
    matches.push_back({found.begin, found.end, judged(found.value), found.in_longer_name});
  }
  if (!is_document(text) || documents_.empty()) return matches;
  const auto own = entries_.find(text);
  const auto alike = documents_.find(own != entries_.end() ? own->second.fingerprint : fingerprint(text));
  if (alike == documents_.end()) return matches;
  for (const std::string_view value : alike->second) {
    if (value != text) matches.push_back({0, text.size(), judged(value)});
  }
  return matches;
}

const std::vector<std::pair<std::string_view, const Holders*>>& ValueIndex::drawn_values() {
  build();
  return drawn_;
}

}  // namespace tfreach::ingest
