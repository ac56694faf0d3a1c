// `format` and `formatlist`.
#include <re2/re2.h>

#include <algorithm>
#include <vector>

#include "ingest/language/functions/json_text.hpp"
#include "ingest/language/functions/text_values.hpp"
#include "ingest/language/text/unicode.hpp"

namespace tfreach::ingest {
namespace {

// One `%-08.2[1]f`.
struct Verb {
  std::string flags;
  std::size_t width = 0;
  std::optional<std::size_t> precision;
  std::size_t argument = 0;  // from 1
  char letter = 0;

  bool has(char flag) const { return flags.find(flag) != std::string::npos; }
  std::size_t room_beside(std::size_t used) const { return width - std::min(width, used); }
};

std::size_t count_in_verb(const std::string& digits) {
  constexpr std::size_t kMostDigits = 6;  // past these Go writes a complaint into the text
  if (digits.size() > kMostDigits) throw Unevaluable();
  return std::stoul('0' + digits);
}

Verb take_verb(re2::StringPiece& rest, std::size_t next_argument) {
  static const RE2 kVerb(R"(%([-+# 0]*)([1-9]\d*)?(\.\d*)?(?:\[([1-9]\d*)\])?([a-zA-Z]))");
  Verb verb;
  std::string width;
  std::string precision;
  std::string index;
  if (!RE2::Consume(&rest, kVerb, &verb.flags, &width, &precision, &index, &verb.letter)) throw InvalidCall();
  verb.width = count_in_verb(width);
  if (!precision.empty()) verb.precision = count_in_verb(precision.substr(1));
  verb.argument = index.empty() ? next_argument : count_in_verb(index);
  return verb;
}

std::string padded_text(const Verb& verb, const std::string& plain) {
  if (verb.width == 0) return plain;
  const std::string padding(verb.room_beside(text::graphemes(plain).size()), verb.has('0') ? '0' : ' ');
  return verb.has('-') ? plain + padding : padding + plain;
}

// Zeros go between the sign and the digits.
std::string padded_number(const Verb& verb, const std::string& sign, const std::string& digits, bool with_zeros) {
  const std::size_t room = verb.room_beside(sign.size() + digits.size());
  if (with_zeros) return sign + std::string(room, '0') + digits;
  return verb.has('-') ? sign + digits + std::string(room, ' ') : std::string(room, ' ') + sign + digits;
}

std::string sign_for(const Verb& verb, bool negative) {
  return negative ? "-" : verb.has('+') ? "+" : verb.has(' ') ? " " : "";
}

std::string integer_by(const Verb& verb, const Number& number) {
  if (number.is_infinite() || !number.is_integer()) throw InvalidCall();
  const int base = verb.letter == 'b' ? 2 : verb.letter == 'o' ? 8 : verb.letter == 'd' ? 10 : 16;
  if (number.sign() == 0 && verb.precision == 0U) return "";
  std::string digits = number.sign() == 0 ? "0" : (number.sign() < 0 ? -number : number).integer_text(base);
  if (verb.precision > digits.size()) digits.insert(0, *verb.precision - digits.size(), '0');
  std::string sign = sign_for(verb, number.sign() < 0);
  if (verb.has('#') && base != 10) sign += base == 8 ? "0" : std::string{'0', verb.letter};
  return padded_number(verb, sign, verb.letter == 'X' ? text::to_upper(digits) : digits,
                       verb.has('0') && !verb.has('-') && !verb.precision);
}

std::string fraction_by(const Verb& verb, const Number& number) {
  constexpr int kUsualPrecision = 6;
  const bool is_general = verb.letter == 'g' || verb.letter == 'G';
  const int precision = verb.precision ? static_cast<int>(*verb.precision) : is_general ? -1 : kUsualPrecision;
  std::string digits = number.text(verb.letter, precision);
  std::string sign = digits.starts_with('+') ? (verb.has(' ') ? " " : "+") : sign_for(verb, digits.starts_with('-'));
  if (digits.starts_with('+') || digits.starts_with('-')) digits.erase(0, 1);
  return padded_number(verb, sign, digits, verb.has('0') && !number.is_infinite());
}

// A precision of 0 cuts nothing.
std::string text_by(const Verb& verb, std::string plain) {
  if (verb.precision > 0U) {
    const std::vector<std::string_view> characters = text::graphemes(plain);
    if (characters.size() > verb.precision) plain.resize(characters[*verb.precision].data() - plain.data());
  }
  return padded_text(verb, verb.letter == 'q' ? encode_json(Value::string(plain)) : plain);
}

std::string value_by(const Verb& verb, const Value& value) {
  if (!verb.has('#') && value.is(Value::Kind::string)) return padded_text(verb, value.text());
  if (!verb.has('#') && value.is(Value::Kind::number)) return padded_text(verb, value.number().text('g', -1));
  return padded_text(verb, encode_json(value));
}

std::string formatted_by(const Verb& verb, const Value& value) {
  const auto is_one_of = [&](std::string_view letters) { return letters.find(verb.letter) != std::string_view::npos; };
  if (is_one_of("v")) return value_by(verb, value);
  if (is_one_of("t")) return as_truth(value) ? "true" : "false";
  if (is_one_of("sq")) return text_by(verb, as_text(value));
  if (is_one_of("bdoxX")) return integer_by(verb, as_number(value));
  if (is_one_of("eEfgG")) return fraction_by(verb, as_number(value));
  throw InvalidCall();
}

Value format(Arguments args) {
  re2::StringPiece rest(args[0].text());
  std::string out;
  std::size_t last = 0;
  std::size_t highest = 0;
  while (!rest.empty()) {
    if (rest[0] != '%' || rest.starts_with("%%")) {
      out += rest[0];
      rest.remove_prefix(rest[0] == '%' ? 2 : 1);
      continue;
    }
    const Verb verb = take_verb(rest, last + 1);
    last = verb.argument;
    highest = std::max(highest, last);
    if (last >= args.size()) throw InvalidCall();
    append_within_limit(out, formatted_by(verb, args[last]));
  }
  if (highest + 1 < args.size()) throw InvalidCall();
  return Value::string(std::move(out));
}

Refinement text_before_verbs(Arguments args, std::size_t unknown, const Refinement& /*left*/) {
  if (unknown == 0 || !args[0].is(Value::Kind::string)) return Refinement::never_null();
  const std::size_t verb = args[0].text().find('%');
  return Refinement::starting_with(args[0].text().substr(0, verb == std::string::npos ? 0 : verb));
}

// One unknown element leaves only its own line unknown.
Value formatlist(Arguments args) {
  std::optional<std::size_t> lines;
  Trace shape;
  for (const Value& argument : args.subspan(1)) {
    const Type type = argument.type();
    if (argument.is(Value::Kind::opaque) && !type.is_primitive() && !type.is_mapping()) throw Unevaluable();
    if (!argument.is_sequence()) continue;
    if (lines && lines != argument.length()) throw InvalidCall();
    lines = argument.length();
    shape |= argument.shape();
  }
  std::vector<Value> items;
  for (std::size_t line = 0; line < lines.value_or(1); ++line) {
    std::vector<Value> row{args[0].bare()};
    for (const Value& argument : args.subspan(1)) {
      row.push_back(argument.is_sequence() ? argument.bare().at(line) : argument);
    }
    const Value item = call(find_function("format"), row, args.context());
    if (item.is(Value::Kind::error)) throw InvalidCall();
    args.context().spend(item.size());
    // Unlike `format`, it does not tell how an unknown line starts.
    items.push_back(item.is(Value::Kind::opaque) ? item : item.bare().with(item.added(), Refinement::never_null()));
  }
  return Value::list(Type::string(), std::move(items)).with(shape, Refinement::never_null());
}

}  // namespace

std::span<const Function> format_functions() {
  using enum OnUnknown;
  static const std::vector<Function> kTable{
      {.name = "format",
       .parameters = {text_parameter(embeds)},
       .variadic = Parameter{.type = Type::any(), .on_unknown = embeds, .allow_null = true, .allow_untyped = true},
       .result = Type::string(),
       .compute = format,
       .refine = text_before_verbs},
      {.name = "formatlist",
       .parameters = {text_parameter(embeds)},
       .variadic = Parameter{.type = Type::any(), .on_unknown = handled, .allow_null = true, .allow_untyped = true},
       .result = Type::list(Type::string()),
       .compute = formatlist},
  };
  return kTable;
}

}  // namespace tfreach::ingest
