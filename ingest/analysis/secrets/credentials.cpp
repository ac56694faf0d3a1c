#include "ingest/analysis/secrets/credentials.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "ingest/analysis/identity/words.hpp"
#include "ingest/analysis/secrets/assignments.hpp"
#include "ingest/analysis/secrets/secret_names.hpp"
#include "ingest/analysis/secrets/urls.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kShortestCredential = 8;

// An alternative with a group hides that group, and one without hides all that it matches.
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
    // Webhooks that are known without their scheme, and a token in the place of a URL's user
    R"re(|(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks|webhook\.office\.com)/([\w/@-]{8,}))re"
    R"re(|://([\w%-]{20,})@[\w-]+\.(?:com|org|io|net|azure\.com)\b)re"
    // Go's `user:password@tcp(host)/db`, and the same with no protocol
    R"re(|\w:([^/\s":][^\s"]*)@(?:tcp[46]?|unix|cloudsql[\w-]*)?\()re"
    R"re(|(?:^|[\s"'=])[\w.-]+:([^/\s":][^/\s"]*)@(?:[\w-]*/\w|[\w.-]+:\d{2,5}(?:[/?\s"]|$)))re"
    // Oracle's `user/password@`, before an address or a descriptor. An alias alone is too like `owner/action@main`.
    R"re(|(?:jdbc:oracle:\w+:|\b(?:sqlplus|sqlldr|expdp|impdp|rman|connect) (?:-?\w+ )?|userid=)[\w$#]+/(\S+)@)re"
    R"re(|(?:^|[\s"'=])[A-Za-z][\w$#]*/([^\s/]+)@(?://|\(|[\w.-]+:\d{2,5}(?:[/:\s"]|$)|[\w.-]+/[\w.]+(?:[\s"]|$)|[A-Z]\w\w+$))re"
    // An authorisation header, and the option of a command
    R"re(|\b(?:Bearer|(?i:authorization)\\?["']? *[:=] *\\?["']?(?i:basic|bearer|token|apikey)) +([\w.~+/=-]{8,}))re"
    R"re(|(?:^|\s)--[\w-]*(?i:password|passwd|token|secret|api-?key) +["']?([^\s"'-][^\s"']*))re";
constexpr int kGroups = 8;

std::vector<std::string_view> find_known_shapes(std::string_view text) {
  static const RE2 shapes(kShapes, RE2::Latin1);
  std::vector<std::string_view> found;
  const re2::StringPiece whole(text.data(), text.size());
  if (!RE2::PartialMatch(whole, shapes)) return found;  // far cheaper than a match with groups
  std::array<re2::StringPiece, kGroups + 1> groups;
  std::size_t position = 0;
  while (shapes.Match(whole, position, whole.size(), RE2::UNANCHORED, groups.data(), kGroups + 1)) {
    re2::StringPiece hidden = groups[0];
    for (const re2::StringPiece group : groups) {
      if (!group.empty()) hidden = group;
    }
    found.emplace_back(hidden.data(), hidden.size());
    position = static_cast<std::size_t>(hidden.data() - whole.data()) + hidden.size();
  }
  return found;
}

// Where a credential would stand, this only says where it comes from: `${var.x}`, `$TOKEN`, `{{ x }}`, an ARN.
bool is_placeholder(std::string_view value) {
  if (value.starts_with("${") || value.starts_with("$(") || value.starts_with("{{")) return true;
  if (value.starts_with('$')) return is_keyword_like(value.substr(1));
  return is_listed(" true false null ", value) || points_at_secret(value);
}

}  // namespace

std::vector<TextSpan> find_credentials(std::string_view text, TextKind kind) {
  if (text.size() < kShortestCredential) return {};
  std::vector<TextSpan> found = find_random_base64(text);
  const auto add = [&](const std::vector<std::string_view>& parts) {
    for (const std::string_view part : parts) {
      const auto begin = static_cast<std::size_t>(part.data() - text.data());
      if (!is_placeholder(part)) found.push_back({begin, begin + part.size()});
    }
  };
  add(find_known_shapes(text));
  add(find_assigned_secrets(text, kind));
  for (const Url& url : find_urls(text)) add(credentials_of(url));
  return found;
}

}  // namespace tfreach::ingest
