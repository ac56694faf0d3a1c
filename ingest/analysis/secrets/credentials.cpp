#include "ingest/analysis/secrets/credentials.hpp"

#include <re2/re2.h>

#include <array>

namespace tfreach::ingest {
namespace {

constexpr std::size_t kShortestCredential = 8;
constexpr std::size_t kShortestRandomKey = 32;

// An alternative with a group hides that group, and one without hides all that it matches. A value that starts with
// `$` is a template's interpolation, not the secret itself.
constexpr const char* kShapes =
    // Private keys
    R"re(-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?s:.*?)(?:-----END [A-Z0-9 ]*-----|$))re"
    // Tokens with a known prefix
    R"re(|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{35}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,})re"
    R"re(|eyJ[\w-]{8,}\.[\w-]{3,}\.[\w-]*)re"
    R"re(|\b(?:gh[pousr]_|github_pat_|npm_|hf_|do[opr]_v1_|dckr_pat_|glsa_|shpat_|whsec_|[sr]k_(?:live|test)_)\w{16,})re"
    R"re(|\b(?:glpat-|glrt-|xox[abeprs]-|xapp-1-|hv[sbr]\.|pypi-AgE|sk-ant-|sk-proj-|AGE-SECRET-KEY-)[\w-]{10,})re"
    R"re(|\bsk-[A-Za-z0-9]{32,}|\bdapi[0-9a-f]{32}|\bSG\.[\w-]{16,}\.[\w-]{16,}|\w+\.atlasv1\.[\w-]{20,})re"
    // Password hashes
    R"re(|\$(?:2[abxy]?|[156]|argon2i?d?)\$[\w./$=,+]{20,})re"
    // The secret part of a webhook, a URL or a connection string
    R"re(|(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks|webhook\.office\.com)/([\w/@-]{8,}))re"
    R"re(|://[^/\s:@"]*:([^/\s"$][^/\s"]*)@|://([\w%-]{20,})@[\w-]+\.(?:com|org|io|net|azure\.com)\b)re"
    R"re(|\w:([^/\s"$:][^/\s"]*)@(?:tcp|unix)\()re"
    // A value after a telling word: in a header, a script, JSON or YAML
    R"re(|\b(?:Bearer|Authorization: *(?:Basic|[Tt]oken)) +([\w.~+/=-]{12,}))re"
    R"re(|(?i:password|passwd|\bpwd|secret|token|(?:api|access|account|secret|private|ssh)[_-]?key|\bsig|signature))re"
    R"re((?:=\\?["']?([^\s"'&;,$=\\][^\s"'&;]*)|\\?" *: *\\?"((?:[^"$\\]|\\[^"])(?:[^"\\]|\\[^"])*)))re"
    R"re(|\n[ \t-]*[\w.-]*(?i:password|secret|token|api_?key): +([^\s$][^\n]*))re";
constexpr int kGroups = 8;

void find_known_shapes(std::string_view text, std::vector<TextSpan>& found) {
  static const RE2 shapes(kShapes, RE2::Latin1);
  const re2::StringPiece whole(text.data(), text.size());
  if (!RE2::PartialMatch(whole, shapes)) return;  // far cheaper than a match with groups
  std::array<re2::StringPiece, kGroups + 1> groups;
  std::size_t position = 0;
  while (shapes.Match(whole, position, whole.size(), RE2::UNANCHORED, groups.data(), kGroups + 1)) {
    re2::StringPiece hidden = groups[0];
    for (const re2::StringPiece group : groups) {
      if (!group.empty()) hidden = group;
    }
    const auto begin = static_cast<std::size_t>(hidden.data() - whole.data());
    position = begin + hidden.size();
    found.push_back({begin, position});
  }
}

enum CharacterClass { upper, lower, digit, symbol, outside_base64 };

CharacterClass class_of(char c) {
  if (c >= 'a' && c <= 'z') return lower;
  if (c >= '0' && c <= '9') return digit;
  if (c >= 'A' && c <= 'Z') return upper;
  return c == '+' || c == '/' ? symbol : outside_base64;
}

// Random base64 is two fifths of each case and changes class at most steps. CamelCase names and hex ids are neither,
// and a path of short words has far more slashes.
bool is_random(std::string_view run) {
  std::array<std::size_t, outside_base64> counts{};
  std::size_t changes = 0;
  for (std::size_t i = 0; i < run.size(); ++i) {
    ++counts[class_of(run[i])];
    if (i > 0 && class_of(run[i]) != class_of(run[i - 1])) ++changes;
  }
  return counts[upper] * 4 >= run.size() && counts[lower] * 4 >= run.size() && changes * 3 >= run.size() &&
         counts[symbol] * 8 <= run.size();
}

// Keys with no prefix to know them by, such as an AWS secret key or an Azure storage key.
void find_random_keys(std::string_view text, std::vector<TextSpan>& found) {
  for (std::size_t begin = 0; begin + kShortestRandomKey <= text.size();) {
    std::size_t end = begin;
    while (end < text.size() && class_of(text[end]) != outside_base64) ++end;
    if (end - begin >= kShortestRandomKey && is_random(text.substr(begin, end - begin))) found.push_back({begin, end});
    begin = end + 1;
  }
}

}  // namespace

std::vector<TextSpan> find_credentials(std::string_view text) {
  std::vector<TextSpan> found;
  if (text.size() < kShortestCredential) return found;
  find_known_shapes(text, found);
  find_random_keys(text, found);
  return found;
}

}  // namespace tfreach::ingest
