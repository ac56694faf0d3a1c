// Cutting, joining and changing the case of text. A character is a grapheme, as it is for Terraform.
#include <algorithm>
#include <vector>

#include "ingest/language/functions/patterns.hpp"
#include "ingest/language/functions/text_values.hpp"
#include "ingest/language/operators.hpp"
#include "ingest/language/text/unicode.hpp"

namespace tfreach::ingest {
namespace {

Value string_of(std::string_view text) { return Value::string(std::string(text)); }

// An empty separator cuts between code points.
std::vector<std::string_view> pieces_of(std::string_view whole, std::string_view separator) {
  if (separator.empty()) return text::code_points(whole);
  std::vector<std::string_view> pieces;
  for (std::size_t begin = 0, end = 0; begin <= whole.size(); begin = end + separator.size()) {
    end = std::min(whole.find(separator, begin), whole.size());
    pieces.push_back(whole.substr(begin, end - begin));
  }
  return pieces;
}

Value joined_by(const std::vector<std::string_view>& pieces, std::string_view separator) {
  std::string whole;
  for (const std::string_view& piece : pieces) {
    if (&piece != pieces.data()) append_within_limit(whole, separator);
    append_within_limit(whole, piece);
  }
  return Value::string(std::move(whole));
}

Value chomp(Arguments args) {
  return Value::string(args[0].text().substr(0, args[0].text().find_last_not_of("\r\n") + 1));
}

Value indent(Arguments args) {
  const std::int64_t spaces = as_integer(args[0]);
  if (spaces < 0) throw InvalidCall();
  require_room(spaces);
  return joined_by(pieces_of(args[1].text(), "\n"), '\n' + std::string(spaces, ' '));
}

Value join(Arguments args) {
  if (args.size() < 2) throw InvalidCall();
  std::vector<std::string> texts;
  for (const Value& list : args.subspan(1)) {
    for (const Value& item : list.bare().items()) texts.push_back(as_text(item));
  }
  return joined_by({texts.begin(), texts.end()}, args[0].text());
}

Value replace(Arguments args) {
  const std::string& old = args[1].text();
  if (old.size() > 1 && old.starts_with('/') && old.ends_with('/')) {
    return Value::string(replace_matches(old.substr(1, old.size() - 2), args[0].text(), args[2].text()));
  }
  std::vector<std::string_view> pieces = pieces_of(args[0].text(), old);
  if (old.empty()) {  // which is found at either end too
    pieces.insert(pieces.begin(), "");
    pieces.emplace_back();
  }
  return joined_by(pieces, args[2].text());
}

Value split(Arguments args) {
  const std::vector<std::string_view> pieces = pieces_of(args[1].text(), args[0].text());
  if (pieces.size() > kMaxValueSize) throw TooMuchWork();
  std::vector<Value> items(pieces.size());
  std::transform(pieces.begin(), pieces.end(), items.begin(), string_of);
  return Value::list(Type::string(), std::move(items));
}

Value strrev(Arguments args) {
  const std::vector<std::string_view> characters = text::graphemes(args[0].text());
  return joined_by({characters.rbegin(), characters.rend()}, "");
}

Value substr(Arguments args) {
  const std::vector<std::string_view> characters = text::graphemes(args[0].text());
  const auto size = static_cast<std::int64_t>(characters.size());
  const std::int64_t offset = as_integer(args[1]);
  const std::int64_t length = as_integer(args[2]);
  const std::int64_t begin = std::clamp<std::int64_t>(offset < 0 ? offset + size : offset, 0, size);
  // After an offset from the end, Terraform takes a length of 0 for "the rest" too.
  const bool to_end = length < 0 || (length == 0 && offset < 0);
  const std::int64_t end = to_end ? size : begin + std::min(length, size - begin);
  return joined_by({characters.begin() + begin, characters.begin() + end}, "");
}

Value trimprefix(Arguments args) {
  const std::string& whole = args[0].text();
  return Value::string(whole.substr(whole.starts_with(args[1].text()) ? args[1].text().size() : 0));
}

Value trimsuffix(Arguments args) {
  const std::string& whole = args[0].text();
  return Value::string(whole.substr(0, whole.size() - (whole.ends_with(args[1].text()) ? args[1].text().size() : 0)));
}

}  // namespace

std::span<const Function> string_functions() {
  using enum OnUnknown;
  static const std::vector<Function> kTable{
      text_function("chomp", 1, derives, chomp),
      {.name = "endswith",
       .parameters = {text_parameter(), text_parameter()},
       .result = Type::boolean(),
       .compute = [](Arguments a) { return Value::boolean(a[0].text().ends_with(a[1].text())); }},
      {.name = "indent",
       .parameters = {number_parameter(), text_parameter(embeds)},
       .result = Type::string(),
       .compute = indent},
      {.name = "join",
       .parameters = {text_parameter(embeds)},
       .variadic = Parameter{Type::list(Type::string()), embeds},
       .result = Type::string(),
       .compute = join},
      text_function("lower", 1, derives, [](Arguments a) { return Value::string(text::to_lower(a[0].text())); }),
      text_function("replace", 3, derives, replace),
      {.name = "split",
       .parameters = {text_parameter(), text_parameter()},
       .result = Type::list(Type::string()),
       .compute = split},
      {.name = "startswith",
       .parameters = {text_parameter(handled), text_parameter(handled)},
       .result = Type::boolean(),
       .compute = [](Arguments a) { return starts_with(a[0], a[1], a.dialect()); }},
      {.name = "strcontains",
       .parameters = {text_parameter(), text_parameter()},
       .result = Type::boolean(),
       .compute = [](Arguments a) { return Value::boolean(a[0].text().find(a[1].text()) != std::string::npos); },
       .never_null = false},
      text_function("strrev", 1, embeds, strrev),
      {.name = "substr",
       .parameters = {text_parameter(), number_parameter(), number_parameter()},
       .result = Type::string(),
       .compute = substr},
      text_function("title", 1, derives, [](Arguments a) { return Value::string(text::to_title(a[0].text())); }),
      text_function("trim", 2, derives, [](Arguments a) { return string_of(text::trim(a[0].text(), a[1].text())); }),
      text_function("trimprefix", 2, derives, trimprefix),
      text_function("trimspace", 1, derives, [](Arguments a) { return string_of(text::trim_space(a[0].text())); }),
      text_function("trimsuffix", 2, derives, trimsuffix),
      text_function("upper", 1, derives, [](Arguments a) { return Value::string(text::to_upper(a[0].text())); }),
  };
  return kTable;
}

}  // namespace tfreach::ingest
