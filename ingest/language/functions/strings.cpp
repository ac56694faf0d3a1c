#include <re2/re2.h>

#include <algorithm>
#include <cctype>

#include "ingest/language/functions/function.hpp"
#include "ingest/language/operators.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kMaxText = kMaxTextSize;

void append(std::string& text, std::string_view more) {
  if (text.size() + more.size() > kMaxText) throw TooMuchWork();
  text += more;
}

// For functions that count or map characters, which we do only where a character is a byte.
std::string as_ascii(const Value& value) {
  std::string text = as_text(value);
  if (std::any_of(text.begin(), text.end(), [](char c) { return (c & 0x80) != 0; })) throw Unevaluable();
  return text;
}

Value mapped(const Value& value, int (*map)(int)) {
  std::string text = as_ascii(value);
  for (char& c : text) c = static_cast<char>(map(c));
  return Value::string(std::move(text));
}

Value trimmed(const std::string& text, std::string_view cutset) {
  const std::size_t begin = text.find_first_not_of(cutset);
  return Value::string(begin == std::string::npos ? "" : text.substr(begin, text.find_last_not_of(cutset) + 1 - begin));
}

Value trimprefix(Arguments args) {
  const std::string text = as_text(args[0]);
  const std::string prefix = as_text(args[1]);
  return Value::string(text.starts_with(prefix) ? text.substr(prefix.size()) : text);
}

Value trimsuffix(Arguments args) {
  const std::string text = as_text(args[0]);
  const std::string suffix = as_text(args[1]);
  return Value::string(text.ends_with(suffix) ? text.substr(0, text.size() - suffix.size()) : text);
}

Value substr(Arguments args) {
  const std::string text = as_ascii(args[0]);
  const auto size = static_cast<std::int64_t>(text.size());
  const std::int64_t offset = as_integer(args[1]);
  const std::int64_t length = as_integer(args[2]);
  return Value::string(
      text.substr(std::clamp<std::int64_t>(offset < 0 ? offset + size : offset, 0, size), length < 0 ? size : length));
}

Value join(Arguments args) {
  const std::string separator = as_text(args[0]);
  std::string text;
  bool first = true;
  for (const Value& list : args.subspan(1)) {
    for (const Value& item : as_sequence(list).bare().items()) {
      if (!std::exchange(first, false)) append(text, separator);
      append(text, as_text(item));
    }
  }
  return Value::string(std::move(text));
}

Value split(Arguments args) {
  const std::string separator = as_text(args[0]);
  const std::string text = as_text(args[1]);
  if (separator.empty()) throw Unevaluable();
  std::vector<Value> pieces;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    if (pieces.size() > kMaxValueSize) throw TooMuchWork();
    pieces.push_back(Value::string(text.substr(begin, end - begin)));
    begin = end + separator.size();
  }
  return Value::list(Type::string(), std::move(pieces));
}

// Only the plain verbs, and zero-padded integers: enough to work out names and keys.
Value format(Arguments args) {
  static const RE2 kVerb(R"(([^%]*)%(?:0([1-9]))?([%svd]))");
  const std::string pattern = as_text(args[0]);
  re2::StringPiece rest(pattern);
  std::string text;
  std::string literal;
  std::string width;
  std::string verb;
  for (std::size_t next = 1; RE2::Consume(&rest, kVerb, &literal, &width, &verb);) {
    if (verb != "%" && (next == args.size() || !text_of(args[next]))) throw Unevaluable();
    const std::string piece = verb == "%" ? verb : as_text(args[next++]);
    const std::size_t padded = width.empty() ? 0 : width[0] - '0';
    append(text, literal + std::string(padded - std::min(padded, piece.size()), '0').append(piece));
  }
  if (rest.find('%') != re2::StringPiece::npos) throw Unevaluable();
  return Value::string(text.append(rest.data(), rest.size()));
}

// One unknown element leaves only its own line unknown.
Value formatlist(Arguments args) {
  if (args[0].is_sequence()) throw InvalidCall();
  std::optional<std::size_t> lines;
  Trace shape = args[0].deep();
  for (const Value& argument : args.subspan(1)) {
    if (argument.is(Value::Kind::opaque)) throw Unevaluable();
    if (!argument.is_sequence()) continue;
    if (lines && lines != argument.length()) throw InvalidCall();
    lines = argument.length();
    shape |= argument.shape();
  }
  std::vector<Value> items;
  for (std::size_t line = 0; line < lines.value_or(1); ++line) {
    std::vector<Value> row;
    for (const Value& argument : args) row.push_back(argument.is_sequence() ? argument.bare().at(line) : argument);
    items.push_back(call(find_function("format"), row, args.context()));
  }
  return Value::list(Type::string(), std::move(items)).with(shape, Refinement::never_null());
}

// Calls `visit` with the groups of each match, until it returns false.
template <typename Visit>
void each_match(const std::string& pattern, const std::string& text, Visit visit) {
  const RE2 regex(pattern, RE2::Quiet);
  if (!regex.ok()) throw Unevaluable();
  std::vector<re2::StringPiece> groups(1 + regex.NumberOfCapturingGroups());
  const auto count = static_cast<int>(groups.size());
  for (std::size_t at = 0;
       at <= text.size() && regex.Match(text, at, text.size(), RE2::UNANCHORED, groups.data(), count);) {
    if (!visit(regex, groups)) return;
    at = groups[0].end() - text.data() + (groups[0].empty() ? 1 : 0);
  }
}

Value matches(Arguments args, std::size_t most) {
  std::vector<Value> found;
  each_match(as_text(args[0]), as_text(args[1]), [&](const RE2& regex, const std::vector<re2::StringPiece>& groups) {
    std::vector<Value> texts;
    texts.reserve(groups.size());
    for (const auto& group : groups)
      texts.push_back(group.data() == nullptr ? Value() : Value::string(std::string(group)));
    Value::Members named;
    for (const auto& [name, index] : regex.NamedCapturingGroups()) named.emplace_back(name, texts[index]);
    found.push_back(!named.empty()      ? Value::object(named)
                    : texts.size() == 1 ? texts[0]
                                        : Value::tuple({texts.begin() + 1, texts.end()}));
    return found.size() < most;
  });
  return Value::list(found.empty() ? Type::unsure() : found[0].type(), found);
}

Value regex(Arguments args) {
  const Value found = matches(args, 1);
  if (found.length() == 0) throw InvalidCall();
  return found.at(0);
}

Value replace(Arguments args) {
  const std::string text = as_text(args[0]);
  const std::string old = as_text(args[1]);
  const std::string replacement = as_text(args[2]);
  const bool is_pattern = old.size() > 1 && old.starts_with('/') && old.ends_with('/');
  if (old.empty() || (is_pattern && replacement.find('$') != std::string::npos)) throw Unevaluable();
  std::string out;
  std::size_t copied = 0;
  const auto swap = [&](std::size_t at, std::size_t size) {
    append(out, text.substr(copied, at - copied).append(replacement));
    copied = at + size;
  };
  if (is_pattern) {
    each_match(old.substr(1, old.size() - 2), text, [&](const RE2&, const std::vector<re2::StringPiece>& groups) {
      if (groups[0].empty()) throw Unevaluable();
      swap(groups[0].data() - text.data(), groups[0].size());
      return true;
    });
  } else {
    for (std::size_t at = 0; (at = text.find(old, copied)) != std::string::npos;) swap(at, old.size());
  }
  return Value::string(out.append(text, copied));
}

constexpr std::string_view kSpace = " \t\n\r\v\f";

}  // namespace

std::span<const Function> string_functions() {
  static const auto kFunctions = [] {
    const Parameter text{Type::string()};
    const Parameter whole{Type::string(), OnUnknown::embeds};
    const Parameter number{Type::number()};
    const Parameter anything{.on_unknown = OnUnknown::embeds, .allow_null = true, .allow_untyped = true};
    return std::vector<Function>{
        {.name = "abspath", .parameters = {text}, .result = Type::string()},
        {.name = "basename", .parameters = {text}, .result = Type::string()},
        {.name = "chomp", .parameters = {text}, .result = Type::string()},
        {.name = "dirname", .parameters = {text}, .result = Type::string()},
        {.name = "pathexpand", .parameters = {text}, .result = Type::string()},
        {.name = "strrev", .parameters = {text}, .result = Type::string()},
        {.name = "title", .parameters = {text}, .result = Type::string()},
        {.name = "endswith",
         .parameters = {text, text},
         .result = Type::boolean(),
         .compute = [](Arguments a) { return Value::boolean(as_text(a[0]).ends_with(as_text(a[1]))); }},
        {.name = "format", .parameters = {whole}, .variadic = anything, .result = Type::string(), .compute = format},
        {.name = "formatlist",
         .parameters = {{Type::string(), OnUnknown::handled}},
         .variadic = Parameter{.on_unknown = OnUnknown::handled, .allow_null = true},
         .result = Type::list(Type::string()),
         .compute = formatlist},
        {.name = "formatdate", .parameters = {text, text}, .result = Type::string()},
        {.name = "indent", .parameters = {number, whole}, .result = Type::string()},
        {.name = "join",
         .parameters = {whole},
         .variadic = Parameter{Type::list(Type::string()), OnUnknown::embeds},
         .result = Type::string(),
         .compute = join},
        {.name = "lower",
         .parameters = {text},
         .result = Type::string(),
         .compute = [](Arguments a) { return mapped(a[0], [](int c) { return std::tolower(c); }); }},
        {.name = "upper",
         .parameters = {text},
         .result = Type::string(),
         .compute = [](Arguments a) { return mapped(a[0], [](int c) { return std::toupper(c); }); }},
        {.name = "regex", .parameters = {text, text}, .result = Type::unsure(), .compute = regex},
        {.name = "regexall",
         .parameters = {text, text},
         .result = Type::list(Type::any()),
         .compute = [](Arguments a) { return matches(a, kMaxValueSize); }},
        {.name = "replace", .parameters = {text, text, text}, .result = Type::string(), .compute = replace},
        {.name = "split", .parameters = {text, text}, .result = Type::list(Type::string()), .compute = split},
        {.name = "startswith",
         .parameters = {{Type::string(), OnUnknown::handled}, {Type::string(), OnUnknown::handled}},
         .result = Type::boolean(),
         .compute = [](Arguments a) { return starts_with(a[0], a[1], a.dialect()); }},
        {.name = "strcontains",
         .parameters = {text, text},
         .result = Type::boolean(),
         .compute = [](Arguments a) { return Value::boolean(as_text(a[0]).find(as_text(a[1])) != std::string::npos); }},
        {.name = "substr", .parameters = {text, number, number}, .result = Type::string(), .compute = substr},
        {.name = "timeadd", .parameters = {text, text}, .result = Type::string()},
        {.name = "timecmp", .parameters = {text, text}, .result = Type::number()},
        {.name = "timestamp", .parameters = {}, .result = Type::string(), .impure = true},
        {.name = "uuid", .parameters = {}, .result = Type::string(), .impure = true},
        {.name = "trim",
         .parameters = {text, text},
         .result = Type::string(),
         .compute = [](Arguments a) { return trimmed(as_text(a[0]), as_ascii(a[1])); }},
        {.name = "trimprefix", .parameters = {text, text}, .result = Type::string(), .compute = trimprefix},
        {.name = "trimspace",
         .parameters = {text},
         .result = Type::string(),
         .compute = [](Arguments a) { return trimmed(as_text(a[0]), kSpace); }},
        {.name = "trimsuffix", .parameters = {text, text}, .result = Type::string(), .compute = trimsuffix},
    };
  }();
  return kFunctions;
}

}  // namespace tfreach::ingest
