#include "ingest/analysis/secrets/secret_values.hpp"

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <cstring>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ingest/analysis/identity/name_memo.hpp"
#include "ingest/analysis/secrets/digests.hpp"
#include "ingest/language/text/bytes.hpp"
#include "schema/ascii.hpp"
#include "schema/identifier.hpp"
#include "schema/quoting.hpp"

namespace tfreach::ingest {
namespace {

// A shorter value turns up inside other texts by chance, so it matches by equality only.
constexpr std::size_t kShortestPart = 8;
constexpr std::size_t kShortestLine = 24;
constexpr std::uint64_t kHashBase = 0x9e3779b97f4a7c15;
constexpr int kFilterBits = 17;

std::uint64_t head_at(std::string_view text, std::size_t position) {
  std::uint64_t head = 0;
  std::memcpy(&head, text.data() + position, sizeof head);
  return head;
}

std::size_t filter_slot(std::uint64_t head) { return (head * kHashBase) >> (64 - kFilterBits); }

std::uint64_t extend_hash(std::uint64_t hash, char c) { return hash * kHashBase + static_cast<unsigned char>(c); }

std::vector<std::uint64_t> hashes_of_prefixes(std::string_view text) {
  std::vector<std::uint64_t> hashes(text.size() + 1);
  for (std::size_t i = 0; i < text.size(); ++i) hashes[i + 1] = extend_hash(hashes[i], text[i]);
  return hashes;
}

void append_hex(std::string& out, char c, std::string_view digits) {
  out += digits[static_cast<unsigned char>(c) >> 4];
  out += digits[static_cast<unsigned char>(c) & 15];
}

// `jsonencode` also escapes the characters of HTML; most other writers do not.
std::string json_escaped(std::string_view text, bool html) {
  constexpr std::string_view kPlain = "\"\\\n\r\t";
  std::string out;
  for (const char c : text) {
    if (const std::size_t at = kPlain.find(c); at != std::string_view::npos) {
      out += '\\';
      out += "\"\\nrt"[at];
    } else if (static_cast<unsigned char>(c) < ' ' || (html && (c == '<' || c == '>' || c == '&'))) {
      out += "\\u00";
      append_hex(out, c, "0123456789abcdef");
    } else {
      out += c;
    }
  }
  return out;
}

bool is_unreserved(char c) { return is_letter_or_digit(c) || c == '-' || c == '_' || c == '.' || c == '~'; }

}  // namespace

// Long values are found by their first eight bytes and a rolling hash, so a search costs the same for three secrets as
// for thousands. A collision could only hide too much.
struct SecretValues::Values {
  std::set<std::string, std::less<>> short_values;
  std::bitset<std::size_t{1} << kFilterBits> head_filter;
  std::unordered_map<std::uint64_t, std::map<std::size_t, std::uint64_t>> lengths_by_head;  // with kHashBase^length
  std::unordered_set<std::uint64_t> hashes;
  HexDigests hex_digests;

  // Whether the value is new.
  bool insert(std::string_view value) {
    if (value.size() < kShortestPart) return !value.empty() && short_values.emplace(value).second;
    std::uint64_t hash = 0;
    std::uint64_t power = 1;
    for (const char c : value) {
      hash = extend_hash(hash, c);
      power *= kHashBase;
    }
    head_filter.set(filter_slot(head_at(value, 0)));
    lengths_by_head[head_at(value, 0)].emplace(value.size(), power);
    return hashes.insert(hash).second;
  }

  std::vector<TextSpan> find(std::string_view text) const {
    if (text.size() < kShortestPart) {
      return short_values.contains(text) ? std::vector<TextSpan>{{0, text.size()}} : std::vector<TextSpan>{};
    }
    std::vector<TextSpan> found = hex_digests.find_in(text);
    if (hashes.empty()) return found;
    std::vector<std::uint64_t> prefixes;
    for (std::size_t begin = 0; begin + kShortestPart <= text.size(); ++begin) {
      const std::uint64_t head = head_at(text, begin);
      if (!head_filter[filter_slot(head)]) continue;
      const auto lengths = lengths_by_head.find(head);
      if (lengths == lengths_by_head.end()) continue;
      if (prefixes.empty()) prefixes = hashes_of_prefixes(text);
      for (const auto& [length, power] : lengths->second) {
        if (begin + length > text.size()) break;
        if (hashes.contains(prefixes[begin + length] - prefixes[begin] * power)) {
          found.push_back({begin, begin + length});
        }
      }
    }
    return found;
  }
};

SecretValues::SecretValues() : values_(std::make_unique<Values>()) {}
SecretValues::SecretValues(SecretValues&&) noexcept = default;
SecretValues::~SecretValues() = default;

void SecretValues::add(std::string_view value) {
  add_spellings(value);
  add_digests(value);
}

void SecretValues::add_digests(std::string_view text) {
  if (text.empty()) return;
  for (const std::string& digest : digests_of(text)) {
    if (!values_->hex_digests.add(digest)) return;
    std::string encoded = unpadded_base64(digest);
    values_->insert(encoded);
    std::replace(encoded.begin(), encoded.end(), '+', '-');  // as in a URL or a name
    std::replace(encoded.begin(), encoded.end(), '/', '_');
    values_->insert(encoded);
  }
}

void SecretValues::add_spellings(std::string_view value) {
  if (!values_->insert(value)) return;
  // Base64 takes three bytes at a time, so within a longer text a value has one of three spellings.
  for (std::size_t skipped = 0; skipped < 3 && value.size() >= kShortestPart; ++skipped) {
    const std::string_view rest = value.substr(skipped);
    values_->insert(unpadded_base64(rest.substr(0, rest.size() - rest.size() % 3)));
  }
  if (std::all_of(value.begin(), value.end(), is_unreserved)) return;
  values_->insert(trimmed(value));
  if (value.size() < kShortestPart) return;
  const std::string quoted = quote_hcl(value);
  values_->insert(std::string_view(quoted).substr(1, quoted.size() - 2));
  values_->insert(json_escaped(value, false));
  values_->insert(json_escaped(value, true));
  values_->insert(text::to_query(value));
  // A key of many lines is often indented or joined on its way into another text.
  for (std::size_t begin = 0; begin < value.size();) {
    const std::size_t end = std::min(value.find('\n', begin), value.size());
    const std::string_view line = trimmed(value.substr(begin, end - begin));
    if (line.size() >= kShortestLine && line.find(' ') == std::string_view::npos && shape_of(line) == Shape::none) {
      values_->insert(line);
    }
    begin = end + 1;
  }
}

bool SecretValues::empty() const { return values_->hashes.empty() && values_->short_values.empty(); }

bool SecretValues::holds_value(std::string_view text) const { return !values_->find(text).empty(); }

bool SecretValues::is_secret(std::string_view text) const {
  // An identifier is judged as an attribute, as a link key and among the settings.
  thread_local NameMemo<bool> has_credential([](std::string_view one) { return !find_credentials(one).empty(); });
  return holds_value(text) || has_credential(text);
}

std::vector<TextSpan> SecretValues::find(std::string_view text, TextKind kind) const {
  std::vector<TextSpan> spans = values_->find(text);
  for (const TextSpan& span : find_credentials(text, kind)) spans.push_back(span);
  return spans;
}

std::string SecretValues::mask(std::string_view text) const { return mask_spans(text, find(text)); }

std::string mask_spans(std::string_view text, std::vector<TextSpan> spans) {
  std::sort(spans.begin(), spans.end(), [](TextSpan a, TextSpan b) { return a.begin < b.begin; });
  std::string masked;
  std::size_t position = 0;
  for (const TextSpan& span : spans) {
    if (span.begin > position || masked.empty()) masked.append(text.substr(position, span.begin - position)) += kMask;
    position = std::max(position, span.end);
  }
  return masked.append(text.substr(position));
}

}  // namespace tfreach::ingest
