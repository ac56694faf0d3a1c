#include "query/find/alert.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <unordered_map>

#include "schema/ascii.hpp"
#include "schema/identifier.hpp"

namespace tfreach::query {
namespace {

constexpr std::size_t kShortestName = 3;
constexpr std::size_t kLongestName = 256;

// The character with this code in hex, or a space for one outside ASCII.
std::optional<char> character_of(std::string_view hex, std::size_t digits) {
  unsigned number = 0;
  if (hex.size() < digits || std::from_chars(hex.data(), hex.data() + digits, number, 16).ptr != hex.data() + digits)
    return std::nullopt;
  return number < 0x80 ? static_cast<char>(number) : ' ';
}

// Undoes the escapes of JSON, however often they were applied, and those of URLs.
std::string unescaped(std::string_view text) {
  std::string plain;
  bool is_escaped = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const std::size_t digits = c == '%' ? 2 : is_escaped && c == 'u' ? 4 : 0;
    if (const auto coded = digits > 0 ? character_of(text.substr(at + 1), digits) : std::nullopt) {
      plain += *coded;
      at += digits;
    } else if (is_escaped && (c == 'n' || c == 'r' || c == 't')) {
      plain += '\n';
    } else if (c != '\\') {
      if (is_escaped && c != '"' && c != '/') plain += ' ';
      plain += c;
    }
    is_escaped = c == '\\';
  }
  return plain;
}

// A terminal's colour code ends in a letter, which would otherwise begin the next word.
void blank_colours(std::string& text) {
  for (std::size_t at = text.find("\x1b["); at != std::string::npos; at = text.find("\x1b[", at + 1)) {
    const std::size_t last = std::min(text.find_first_not_of("0123456789;", at + 2), text.size() - 1);
    text.replace(at, last + 1 - at, last + 1 - at, ' ');
  }
}

// `app/web/50dc6c495c0c9188`, as CloudWatch names a load balancer or a target group.
bool is_end_of_arn(std::string_view token) {
  const std::string_view last = token.substr(token.rfind('/') + 1);
  const bool is_drawn_hex = last.size() == 16 && last.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  return is_drawn_hex && std::ranges::count(token, '/') == 2;
}

class AlertReader {
 public:
  explicit AlertReader(std::string_view alert) : text_(unescaped(alert)) { blank_colours(text_); }

  std::vector<Mention> run() && {
    for (const std::string_view token : tokens_of(text_)) {
      const auto begin = static_cast<std::size_t>(token.data() - text_.data());
      if (!add_identifiers(token) && text_.compare(begin + token.size(), 2, "\":") != 0) add_names(token, begin);
    }
    return std::move(mentions_);
  }

 private:
  using Kind = Mention::Kind;

  void add(std::string_view text, Kind kind) {
    const bool is_number = text.size() < 6 && std::ranges::all_of(text, is_digit);
    if (kind != Kind::identifier && (text.size() < kShortestName || text.size() > kLongestName || is_number)) return;
    const auto [known, is_new] = positions_.try_emplace(text, mentions_.size());
    if (is_new) mentions_.push_back({std::string(text)});
    mentions_[known->second].kind = std::max(mentions_[known->second].kind, kind);
  }

  // Whether the token is one identifier and no more.
  bool add_identifiers(std::string_view token) {
    if (!bucket_of_object(token).empty() || is_end_of_arn(token)) {
      add(token, Kind::identifier);
      return true;
    }
    const bool is_link = token.find("://") != std::string_view::npos;
    bool is_whole = false;
    for (const std::string_view identifier : identifiers_within(token)) {
      const Shape shape = shape_of(identifier);
      const bool is_everyday = shape == Shape::uuid || shape == Shape::serial || shape == Shape::url ||
                               (is_link && shape == Shape::host) ||
                               (shape == Shape::none && shape_of(in_lower_case(identifier)) == Shape::host);
      add(identifier, is_everyday ? Kind::name : Kind::identifier);
      is_whole = is_whole || identifier == token || shape_of(token) == Shape::host;
    }
    return is_whole || is_link;
  }

  void add_names(std::string_view token, std::size_t begin) {
    const std::string_view text = text_;
    const char mark = begin > 0 ? text[begin - 1] : ' ';
    bool is_marked = mark == '=' || (mark == ' ' && begin > 1 && (text[begin - 2] == '=' || text[begin - 2] == ':'));
    if (mark == '"' || mark == '\'' || mark == '`') {
      // All that is quoted may be one name, with spaces in it.
      const std::string_view rest = text.substr(begin, kLongestName + 2);
      const std::size_t end = rest.find(mark);
      if (end != std::string_view::npos && !rest.substr(end).starts_with("\":")) add(rest.substr(0, end), Kind::name);
    }
    is_marked = is_marked || !std::ranges::all_of(token, [](char c) { return is_lower(c) || is_upper(c); });
    add(token, is_marked ? Kind::name : Kind::word);
    // `service:checkout`, `deployment/checkout`
    if (const std::size_t label = token.find_last_of(":/"); label != std::string_view::npos)
      add(token.substr(label + 1), token[label] == ':' ? Kind::name : Kind::word);
  }

  std::string text_;
  std::vector<Mention> mentions_;
  std::unordered_map<std::string_view, std::size_t> positions_;
};

}  // namespace

std::vector<Mention> mentions_in(std::string_view alert) { return AlertReader(alert).run(); }

}  // namespace tfreach::query
