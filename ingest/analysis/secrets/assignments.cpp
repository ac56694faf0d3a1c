#include "ingest/analysis/secrets/assignments.hpp"

#include <algorithm>
#include <optional>

#include "ingest/analysis/secrets/secret_names.hpp"
#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kLongestAssignedName = 80;
constexpr std::size_t kMostPadding = 40;

// What stands before a `=`, `:` or `>`.
struct AssignedName {
  std::string_view name;
  std::string_view before;  // all the text up to it
  bool is_quoted = false;
  bool is_spaced = false;
};

// Takes at most `most` characters that pass the test off the end of the text.
template <typename Test>
std::string_view take_last(std::string_view& text, std::size_t most, Test test) {
  std::size_t size = 0;
  while (size < most && size < text.size() && test(text[text.size() - size - 1])) ++size;
  const std::string_view taken = text.substr(text.size() - size);
  text.remove_suffix(size);
  return taken;
}

bool is_quote_or_escape(char c) { return c == '"' || c == '\'' || c == '\\'; }

AssignedName name_before(std::string_view text) {
  AssignedName assigned;
  assigned.is_spaced = !take_last(text, kMostPadding, [](char c) { return c == ' '; }).empty();
  assigned.is_quoted = !take_last(text, kMostPadding, is_quote_or_escape).empty();
  assigned.name = take_last(text, kLongestAssignedName,
                            [](char c) { return is_letter_or_digit(c) || c == '_' || c == '-' || c == '.'; });
  assigned.before = text;
  return assigned;
}

// `sig` is that of an Azure SAS.
bool names_credential(std::string_view name) {
  return name.size() >= 2 &&
         (is_secret_name(name) || name == "sig" || name.ends_with("signature") || name.ends_with("Signature"));
}

std::string_view up_to(std::string_view text, std::string_view ends) {
  return text.substr(0, text.find_first_of(ends));
}

// The inside of the string that the text starts with. Its quotes may be escaped, as in JSON within JSON.
std::optional<std::string_view> quoted_value(std::string_view text) {
  const std::size_t escapes = text.find_first_not_of('\\');
  if (escapes == std::string_view::npos || !is_quote_or_escape(text[escapes])) return std::nullopt;
  const std::string_view inside = text.substr(escapes + 1);
  std::size_t backslashes = 0;
  for (std::size_t i = 0; i < inside.size(); ++i) {
    if (inside[i] == text[escapes] && backslashes % (2 * escapes + 2) == escapes) return inside.substr(0, i - escapes);
    backslashes = inside[i] == '\\' ? backslashes + 1 : 0;
  }
  return inside;
}

std::string_view value_after_equals(const AssignedName& assigned, std::string_view rest, TextKind kind) {
  if (rest.starts_with('=') || (assigned.is_spaced ? kind == TextKind::code : rest.starts_with(' '))) return {};
  rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
  // In code, the quote after `"password="` ends a string.
  const bool ends_string = kind == TextKind::code && rest.starts_with('"');
  if (const auto quoted = quoted_value(rest)) return ends_string ? std::string_view() : *quoted;
  if (rest.starts_with('{') && !rest.starts_with("{{")) return up_to(rest.substr(1), "}\n");  // ODBC's quotes
  // ADO.NET ends a value only at a semicolon.
  return up_to(rest, assigned.before.ends_with(';') ? ";\"\r\n" : " \t\r\n\"'&;");
}

std::string_view value_after_colon(AssignedName assigned, std::string_view rest, TextKind kind) {
  const bool has_space = rest.starts_with(' ');
  rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
  if (assigned.is_quoted) return quoted_value(rest).value_or("");
  if (!has_space || kind == TextKind::code) return {};
  if (!assigned.before.empty() && is_quote_or_escape(assigned.before.back()))
    return up_to(rest, "\"'\r\n");  // a header
  take_last(assigned.before, kMostPadding, [](char c) { return c == ' ' || c == '\t' || c == '-'; });
  if (!assigned.before.empty() && !assigned.before.ends_with('\n')) return {};
  if (const auto quoted = quoted_value(rest)) return *quoted;
  const std::string_view line = up_to(rest, "\r\n");
  if (line.starts_with('|') || line.starts_with('>')) return up_to(trimmed(rest.substr(line.size())), "\r\n");
  // `Password: must be longer` is a sentence.
  return assigned.before.empty() && line.find(' ') != std::string_view::npos ? std::string_view() : line;
}

}  // namespace

std::vector<std::string_view> find_assigned_secrets(std::string_view text, TextKind kind) {
  std::vector<std::string_view> values;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char sign = text[at];
    if (sign != '=' && sign != ':' && sign != '>') continue;
    const std::string_view rest = text.substr(at + 1);
    // The colons of an ARN are by far the most common, and their names need no look-up.
    if (rest.empty() || (sign == ':' && rest.front() != ' ' && !is_quote_or_escape(rest.front()))) continue;
    const AssignedName assigned = name_before(text.substr(0, at));
    if ((sign == '>' && !assigned.before.ends_with('<')) || !names_credential(assigned.name)) continue;
    const std::string_view value = sign == '='   ? value_after_equals(assigned, rest, kind)
                                   : sign == ':' ? value_after_colon(assigned, rest, kind)
                                                 : trimmed(up_to(rest, "<"));
    if (value.empty()) continue;
    values.push_back(value);
    at = static_cast<std::size_t>(value.end() - text.begin()) - 1;
  }
  return values;
}

}  // namespace tfreach::ingest
