#include "ingest/analysis/secrets/urls.hpp"

#include <algorithm>

#include "ingest/analysis/identity/words.hpp"
#include "ingest/language/text/bytes.hpp"
#include "schema/ascii.hpp"
#include "schema/conventions.hpp"
#include "schema/identifier.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kAbsent = std::string_view::npos;
constexpr std::size_t kShortestWebhookKey = 8;
constexpr std::size_t kLongestPathWord = 14;  // `notifications` is no key, even in a webhook's path

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (const TextSpan run : runs_of(text, 1, [&](char c) { return separators.find(c) == kAbsent; })) {
    parts.push_back(run.in(text));
  }
  return parts;
}

bool starts_with_port(std::string_view text) {
  const std::size_t end = text.find_first_not_of("0123456789");
  return end == kAbsent || (end > 0 && (text[end] == '/' || text[end] == ';' || text[end] == ','));
}

// The position of the `@` before the host, if there is one.
std::size_t end_of_user(std::string_view url) {
  const std::size_t first = url.find_first_of(":/?;[");
  if (first == kAbsent) return url.rfind('@');
  if (url[first] != ':' || starts_with_port(url.substr(first + 1))) return url.rfind('@', first);
  // A password may hold anything, so it reaches to the last `@` that is not in a parameter's value.
  const std::size_t at = url.find('@', first);
  return at == kAbsent ? url.rfind('@', first) : url.rfind('@', url.find('=', url.find_first_of("/?", at)));
}

Url read_url(std::string_view scheme, std::string_view rest) {
  Url url{.whole = rest, .scheme = scheme};
  if (const std::size_t at = end_of_user(rest); at != kAbsent) {
    const std::size_t colon = std::min(rest.find(':'), at);
    url.user = rest.substr(0, colon);
    if (colon < at) url.password = rest.substr(colon + 1, at - colon - 1);
    rest.remove_prefix(at + 1);
  }
  rest = rest.substr(0, rest.find_first_of("'<>\\"));
  url.host = rest.substr(0, rest.find_first_of(":/?#;"));
  const std::size_t query = std::min(rest.find_first_of("?#"), rest.size());
  const std::size_t path = std::min(rest.find('/'), query);
  url.segments = split_at(rest.substr(path, query - path), "/");
  url.parameters = split_at(rest.substr(query), "?&#");
  return url;
}

bool is_key(std::string_view part, bool in_webhook) {
  const Shape shape = shape_of(part);
  if (shape == Shape::uuid || (shape != Shape::prefixed_id && looks_like_key(part))) return true;
  return in_webhook && part.size() >= kShortestWebhookKey && (part.size() > kLongestPathWord || !is_plain(part));
}

// `ref=` and a git commit's hash, which only looks like a key.
bool names_commit(std::string_view parameter) {
  return parameter.starts_with("ref=") && std::ranges::all_of(value_of_parameter(parameter), is_lower_hex);
}

bool has_public_path(const Url& url) {
  return follows(Convention::public_path, url.host) ||
         shape_of("https://" + std::string(url.whole)) == Shape::resource_path;
}

}  // namespace

std::vector<Url> find_urls(std::string_view text) {
  std::vector<Url> urls;
  for (std::size_t mark = text.find("://"); mark != kAbsent;) {
    std::size_t begin = mark;
    while (begin > 0 && is_lower(text[begin - 1])) --begin;
    const std::size_t next = text.find("://", mark + 3);
    const std::string_view rest = text.substr(0, next).substr(mark + 3);
    urls.push_back(read_url(text.substr(begin, mark - begin), rest.substr(0, rest.find_first_of(" \t\r\n\""))));
    mark = next;
  }
  return urls;
}

std::vector<std::string_view> credentials_of(const Url& url) {
  std::vector<std::string_view> found;
  if (!url.password.empty()) found.push_back(url.password);
  // Redis took a password alone before it had users.
  const bool is_password = url.scheme.starts_with("redis") && url.password.empty() && !url.user.empty();
  if (is_password || is_key(url.user, false)) found.push_back(url.user);
  if (!url.scheme.starts_with("http") && !url.scheme.starts_with("ws")) return found;

  bool in_webhook = follows(Convention::webhook_host, url.host);
  if (!url.segments.empty() && !has_public_path(url)) {
    for (const std::string_view segment : url.segments) {
      if (is_key(segment, in_webhook)) found.push_back(segment);
      in_webhook = in_webhook || follows(Convention::webhook_segment, segment);
    }
  }
  for (const std::string_view parameter : url.parameters) {
    const std::string_view value = value_of_parameter(parameter);
    if (names_commit(parameter)) continue;
    const std::string words = words_of(parameter.substr(0, parameter.size() - value.size()));
    const bool is_named = is_listed(" key code auth hash ", last_word(words)) && value.size() >= kShortestWebhookKey;
    if (is_named || is_key(value, in_webhook)) found.push_back(value);
  }
  return found;
}

std::string_view value_of_parameter(std::string_view parameter) { return parameter.substr(parameter.find('=') + 1); }

std::string percent_decoded(std::string_view part) {
  return part.find('%') == kAbsent ? std::string(part) : text::from_query(part).value_or(std::string(part));
}

}  // namespace tfreach::ingest
