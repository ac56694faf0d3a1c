#include "schema/identifier.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>

#include "schema/ascii.hpp"
#include "schema/conventions.hpp"

namespace tfreach {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::size_t kLongestIdentifier = 2048;
constexpr std::size_t kShortestSearchedText = 12;

template <typename Test>
bool consists_of(std::string_view text, Test test) {
  return !text.empty() && std::all_of(text.begin(), text.end(), test);
}

bool is_separator(char c) {
  static constexpr auto kSeparators = [] {
    std::array<bool, 256> table{};
    for (std::size_t control = 0; control <= ' '; ++control) table[control] = true;
    for (const char mark : std::string_view("\"'`,;=()[]{}<>|\\")) table[static_cast<unsigned char>(mark)] = true;
    return table;
  }();
  return kSeparators[static_cast<unsigned char>(c)];
}

std::string_view field(std::string_view text, char separator, int number) {
  for (; number > 0; --number) {
    const std::size_t at = text.find(separator);
    if (at == kNone) return {};
    text.remove_prefix(at + 1);
  }
  return text.substr(0, text.find(separator));
}

// AWS draws 17 hex digits, and drew 8 before 2018. RDS draws 26 capitals and digits.
bool is_prefixed_id(std::string_view value) {
  const std::size_t dash = value.rfind('-');
  if (dash == kNone) return false;
  const std::string_view prefix = value.substr(0, dash);
  const std::string_view digits = value.substr(dash + 1);
  if (!consists_of(prefix, [](char c) { return is_lower(c) || c == '-'; })) return false;
  if (digits.size() == 26) return consists_of(digits, [](char c) { return is_upper(c) || is_digit(c); });
  if (!consists_of(digits, is_lower_hex)) return false;
  const bool is_date = digits.starts_with("20") && consists_of(digits, is_digit);
  return digits.size() == 17 || (digits.size() == 8 && !is_date && prefix.size() <= 8);
}

bool is_uuid(std::string_view value) {
  if (value.size() != 36 || value.starts_with("00000000-0000-0000")) return false;
  for (std::size_t i = 0; i < value.size(); ++i) {
    const bool dash = i == 8 || i == 13 || i == 18 || i == 23;
    if (dash ? value[i] != '-' : !is_hex_digit(value[i])) return false;
  }
  return true;
}

// Longer than an account's number or a time in milliseconds, which many objects share.
bool is_serial(std::string_view value, bool named_id) {
  if (value.size() < 13 || value.size() > 40) return false;
  if (consists_of(value, is_digit)) return value.size() >= 17;
  return named_id && consists_of(value, is_letter_or_digit) &&
         (std::count_if(value.begin(), value.end(), is_digit) >= 3 ||
          std::none_of(value.begin(), value.end(), is_lower));
}

// From `projects/` on, for a Google self link, full resource name or path.
std::string_view google_path(std::string_view value) {
  if (value.starts_with("projects/")) return field(value, '/', 3).empty() ? std::string_view() : value;
  if (!value.starts_with("https://") && !value.starts_with("//")) return {};
  const std::size_t at = value.find("/projects/");
  return at != kNone && field(value, '/', 2).ends_with(".googleapis.com") ? value.substr(at + 1) : std::string_view();
}

// 10/8, 172.16/12 and 192.168/16; link-local 169.254/16; and 100.64/10, which carriers share.
bool is_private_ipv4(unsigned char first, unsigned char second) {
  return first == 10 || (first == 172 && (second & 0xf0) == 16) || (first == 192 && second == 168) ||
         (first == 169 && second == 254) || (first == 100 && (second & 0xc0) == 64);
}

using IpBytes = std::array<unsigned char, 16>;

bool read_ip(std::string_view text, bool v6, IpBytes& bytes) {
  return inet_pton(v6 ? AF_INET6 : AF_INET, std::string(text).c_str(), bytes.data()) == 1;
}

// A single address, also when written as a /32 or a /128.
Shape shape_of_ip(std::string_view value) {
  const bool v6 = value.find(':') != kNone;
  if (value.ends_with(v6 ? "/128" : "/32")) value = value.substr(0, value.find('/'));
  if (value.size() >= INET6_ADDRSTRLEN ||
      !consists_of(value, [](char c) { return is_lower_hex(c) || c == '.' || c == ':'; })) {
    return Shape::none;
  }
  IpBytes bytes{};
  if (!read_ip(value, v6, bytes)) return Shape::none;
  if (bytes[0] == 0 || bytes[0] == 255 || value == "127.0.0.1") return Shape::none;
  const bool is_private = v6 ? bytes[0] >= 0xfc : is_private_ipv4(bytes[0], bytes[1]);
  return is_private ? Shape::private_ip : Shape::public_ip;
}

std::string_view without_port(std::string_view host) {
  const std::size_t colon = host.rfind(':');
  if (colon != kNone && consists_of(host.substr(colon + 1), is_digit)) host = host.substr(0, colon);
  if (host.ends_with('.')) host.remove_suffix(1);
  return host;
}

bool is_host(std::string_view value) {
  value = without_port(value);
  if (std::count(value.begin(), value.end(), '.') < 2) return false;
  const bool is_account = follows(Convention::service_account, value);
  const auto is_allowed = [&](char c) {
    return is_lower(c) || is_digit(c) || c == '.' || c == '-' || (is_account && c == '@');
  };
  if (!consists_of(value, is_allowed) || value.front() == '.') return false;
  if (follows(Convention::service_domain, value.substr(value.find('.') + 1))) return false;
  const std::string_view top = value.substr(value.rfind('.') + 1);
  return top.size() == 2 ? consists_of(top, is_lower) : follows(Convention::top_level_domain, top);
}

bool is_url(std::string_view value) {
  return (value.starts_with("https://") || value.starts_with("http://")) && value.find_first_of("@?#") == kNone;
}

std::string_view without_wildcard(std::string_view arn) {
  if (field(arn, ':', 2) == "s3" && arn.find('*') != kNone) return arn.substr(0, arn.find('/'));
  return arn.ends_with("/*") || arn.ends_with(":*") ? arn.substr(0, arn.size() - 2) : arn;
}

// The first identifier that runs from one of the usual beginnings to the end of the token.
std::string_view labelled_path(std::string_view token) {
  for (const std::string_view start : {"arn:", "/subscriptions/", "projects/"}) {
    const std::size_t at = token.find(start);
    if (at != kNone && shape_of(token.substr(at)) != Shape::none) return token.substr(at);
  }
  return {};
}

// Calls `take` with each piece between these marks that is not empty.
template <typename IsMark, typename Take>
void for_each_piece(std::string_view text, IsMark is_mark, Take take) {
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    for (end = begin; end < text.size() && !is_mark(text[end]);) ++end;
    if (end > begin) take(text.substr(begin, end - begin));
  }
}

// Each shape that is looked for in documents has a `-`, `.` or `/`, or two colons. Most of their words have none.
bool may_be_embedded_identifier(std::string_view token) {
  int colons = 0;
  return std::ranges::any_of(token,
                             [&](char c) { return c == '-' || c == '.' || c == '/' || (c == ':' && ++colons == 2); });
}

}  // namespace

Shape shape_of(std::string_view value, bool named_id) {
  if (value.size() < 5 || value.size() > kLongestIdentifier) return Shape::none;
  if (std::ranges::any_of(value, [](char c) { return is_separator(c); })) return Shape::none;
  if (value.starts_with("arn:")) return field(value, ':', 5).empty() ? Shape::none : Shape::arn;
  if (follows(Convention::resource_path, value) || !google_path(value).empty()) return Shape::resource_path;
  if (is_uuid(value)) return Shape::uuid;
  if (is_prefixed_id(value)) return Shape::prefixed_id;
  if (is_serial(value, named_id)) return Shape::serial;
  if (is_url(value)) return Shape::url;
  if (const Shape ip = shape_of_ip(value); ip != Shape::none) return ip;
  return is_host(value) ? Shape::host : Shape::none;
}

std::string_view drawn_part(std::string_view id) {
  // Further down a path, only a UUID is beyond doubt: the other shapes could be a name that someone chose.
  if (const std::string_view last = id.substr(id.rfind('/') + 1); is_uuid(last)) return last;
  return is_drawn(shape_of(id)) ? id.substr(id.rfind('-') + 1) : std::string_view();
}

std::string canonical_identifier(std::string_view value, Shape shape) {
  switch (shape) {
    case Shape::arn: return std::string(without_wildcard(value));
    case Shape::uuid: return in_lower_case(value);
    case Shape::resource_path:  // Azure's own APIs disagree on the case of an id
      return google_path(value).empty() ? in_lower_case(value) : std::string(google_path(value));
    case Shape::public_ip:
    case Shape::private_ip: return std::string(value.substr(0, value.find('/')));
    case Shape::host: return std::string(without_port(value));
    default: return std::string(value);
  }
}

std::vector<std::string> spellings_of(const std::string& value) {
  if (value.starts_with("arn:")) return {value, value + "/*", value + ":*"};
  if (value.find_first_not_of("0123456789.") == kNone) return {value, value + "/32"};
  if (value.find(':') != kNone) return {value, value + "/128"};
  if (value.ends_with("/32") && value.find_first_not_of("0123456789./") == kNone) {
    return {value, value.substr(0, value.find('/'))};
  }
  return {value};
}

std::vector<std::string_view> embedded_identifiers(std::string_view text) {
  std::vector<std::string_view> found;
  if (text.size() < kShortestSearchedText) return found;
  for_each_piece(
      text, [](char c) { return is_separator(c); },
      [&](std::string_view token) {
        if (!may_be_embedded_identifier(token)) return;
        if (token.starts_with("serviceAccount:")) token.remove_prefix(token.find(':') + 1);
        const Shape shape = shape_of(token);
        if (shape != Shape::none && shape != Shape::uuid && shape != Shape::serial && shape != Shape::url)
          found.push_back(shape == Shape::arn ? without_wildcard(token) : token);
      });
  return found;
}

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  const auto ends_token = [](char c) { return is_separator(c) || static_cast<unsigned char>(c) >= 0x7f; };
  for_each_piece(text, ends_token, [&](std::string_view token) {
    token.remove_prefix(std::min(token.find_first_not_of(".:*#@-_~"), token.size()));
    token = token.substr(0, token.find_last_not_of(".:*!?/-_~") + 1);
    if (!token.empty()) tokens.push_back(token);
  });
  return tokens;
}

std::vector<std::string_view> identifiers_within(std::string_view token) {
  if (token.size() > kLongestIdentifier) return prefixed_ids_in(token);
  const Shape shape = shape_of(token);
  if (shape == Shape::host) return {without_port(token)};
  if (shape != Shape::none && shape != Shape::url) return {token};
  if (const std::string_view path = labelled_path(token.substr(0, token.find('?'))); !path.empty()) return {path};
  std::vector<std::string_view> found;
  if (shape == Shape::url) found.push_back(token);
  const auto is_mark = [](char c) { return std::string_view("/:?&#").find(c) != kNone; };
  for_each_piece(token, is_mark, [&](std::string_view piece) {
    if (shape_of(piece) == Shape::none) piece.remove_prefix(piece.find('@') + 1);
    if (shape_of(in_lower_case(piece)) != Shape::none && prefixed_ids_in(piece).empty()) return found.push_back(piece);
    if (shape_of(piece) != Shape::none || !address_in_host_name(piece).empty()) return found.push_back(piece);
    for (const std::string_view id : prefixed_ids_in(piece)) found.push_back(id);
  });
  return found;
}

std::vector<std::string_view> prefixed_ids_in(std::string_view text) {
  std::vector<std::string_view> ids;
  std::string_view before;
  for_each_piece(text, std::not_fn(is_letter_or_digit), [&](std::string_view word) {
    const bool is_joined = !before.empty() && before.end() + 1 == word.begin() && *before.end() == '-';
    const std::string_view id = is_joined ? std::string_view(before.begin(), word.end()) : std::string_view();
    // Eight digits are as often a hash that ends a name.
    if (word.size() > 8 && is_prefixed_id(id)) ids.push_back(id);
    before = word;
  });
  return ids;
}

std::string address_in_host_name(std::string_view host) {
  if (!host.starts_with("ip-") && !host.starts_with("ec2-")) return "";
  std::string address(field(host.substr(host.find('-') + 1), '.', 0));
  std::replace(address.begin(), address.end(), '-', '.');
  return shape_of_ip(address) == Shape::none ? "" : address;
}

std::string role_of_session(std::string_view arn) {
  const std::string_view resource = field(arn, ':', 5);
  if (!arn.starts_with("arn:") || !resource.starts_with("assumed-role/")) return "";
  return fmt::format("arn:{}:iam::{}:role/{}", field(arn, ':', 1), field(arn, ':', 4), field(resource, '/', 1));
}

std::string_view bucket_of_object(std::string_view object) {
  if (object.starts_with("s3://") || object.starts_with("gs://")) return field(object, '/', 2);
  const bool is_of_bucket =
      object.starts_with("arn:") && field(object, ':', 2) == "s3" && field(object, ':', 4).empty();
  return is_of_bucket && object.find('/') != kNone ? field(field(object, ':', 5), '/', 0) : std::string_view();
}

std::vector<std::string_view> enclosing_identifiers(std::string_view value) {
  const Shape shape = shape_of(value);
  std::vector<std::string_view> enclosing;
  if (shape != Shape::arn && shape != Shape::resource_path) return enclosing;
  for (std::size_t cut = value.find_last_of("/:"); cut != kNone; cut = value.find_last_of("/:")) {
    value = value.substr(0, cut);
    if (shape_of(value) != shape) break;
    enclosing.push_back(value);
  }
  return enclosing;
}

bool range_has(std::string_view range, std::string_view address) {
  const bool v6 = address.find(':') != kNone;
  IpBytes first{};
  IpBytes wanted{};
  const auto read = [&](std::string_view text, IpBytes& bytes) { return read_ip(field(text, '/', 0), v6, bytes); };
  const std::string_view length = field(range, '/', 1);
  std::size_t bits = 0;
  const bool has_length = std::from_chars(length.data(), length.data() + length.size(), bits).ec == std::errc();
  if (!has_length || bits > (v6 ? 128U : 32U) || !read(range, first) || !read(address, wanted)) return false;
  for (std::size_t bit = 0; bit < bits; ++bit) {
    if (((first[bit / 8] ^ wanted[bit / 8]) & (0x80 >> bit % 8)) != 0) return false;
  }
  return true;
}

std::string_view account_of(std::string_view value, Shape shape) {
  if (shape == Shape::arn) return field(value, ':', 4);
  if (shape != Shape::resource_path) return {};
  return value.starts_with("/subscriptions/") ? field(value, '/', 2) : field(google_path(value), '/', 1);
}

std::string_view location_of(std::string_view value, Shape shape) {
  if (shape == Shape::arn) return field(value, ':', 3);
  const std::string_view kind = field(google_path(value), '/', 2);
  return kind == "regions" || kind == "zones" || kind == "locations" ? field(google_path(value), '/', 3) : "";
}

bool is_address_range(std::string_view value) {
  const std::size_t slash = value.find('/');
  if (slash >= INET6_ADDRSTRLEN || value.size() > slash + 4 || !consists_of(value.substr(slash + 1), is_digit))
    return false;
  IpBytes bytes{};
  return read_ip(value.substr(0, slash), value.find(':') != kNone, bytes);
}

}  // namespace tfreach
