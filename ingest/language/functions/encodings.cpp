// Values to text and back: JSON, YAML, CSV, base64, URLs and other character sets.
#include <iconv.h>
#include <re2/re2.h>
#include <zlib.h>

#include <array>
#include <memory>
#include <vector>

#include "ingest/language/functions/json_text.hpp"
#include "ingest/language/functions/text_values.hpp"
#include "ingest/language/functions/yaml_text.hpp"
#include "ingest/language/text/bytes.hpp"
#include "ingest/language/text/csv.hpp"
#include "ingest/language/text/unicode.hpp"

namespace tfreach::ingest {
namespace {

Value base64decode(Arguments args) {
  std::string bytes = required(text::from_base64(args[0].text()));
  if (!text::is_utf8(bytes)) throw InvalidCall();
  return Value::string(std::move(bytes));
}

// OpenTofu's own decoders let any bytes into a string, which a Value cannot hold.
Value string_of_any_bytes(std::string bytes) {
  if (!text::is_utf8(bytes)) throw Unevaluable();
  return Value::string(std::move(bytes));
}

Value base64gunzip(Arguments args) {
  constexpr int kGzipOnly = 16 + MAX_WBITS;
  std::string packed = required(text::from_base64(args[0].text()));
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(packed.data()), .avail_in = static_cast<uInt>(packed.size())};
  if (inflateInit2(&stream, kGzipOnly) != Z_OK) throw Unevaluable();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
  std::string bytes;
  std::array<char, 1 << 14> buffer{};
  for (int status = Z_OK; status != Z_STREAM_END || stream.avail_in > 0;) {
    if (status == Z_STREAM_END) inflateReset(&stream);  // another member follows
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = buffer.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) throw InvalidCall();
    append_within_limit(bytes, {buffer.data(), buffer.size() - stream.avail_out});
  }
  return string_of_any_bytes(std::move(bytes));
}

Value csvdecode(Arguments args) {
  args.context().spend(args[0].text().size() / 4);
  const std::vector<text::CsvRow> rows = required(text::parse_csv(args[0].text()));
  if (rows.empty()) throw InvalidCall();
  const auto object_of = [&](const text::CsvRow& row) {
    if (row.size() != rows[0].size()) throw InvalidCall();
    Value::Members members;
    for (std::size_t column = 0; column < row.size(); ++column) {
      members.emplace_back(rows[0][column], Value::string(row[column]));
    }
    return Value::object(std::move(members));
  };
  const Value header = object_of(rows[0]);
  if (header.length() != rows[0].size()) throw InvalidCall();  // two columns have one name
  std::vector<Value> items;
  for (const text::CsvRow& row : std::span(rows).subspan(1)) items.push_back(object_of(row));
  return Value::list(header.type(), std::move(items));
}

// Only the character sets of which Go's tables and the C library's agree.
std::string charset_of(const Value& name) {
  static const RE2 kAlike(
      R"(UTF-8|UTF-16(BE|LE)?|US-ASCII|LATIN1|ISO-8859-1|WINDOWS-125[0-47]|KOI8-R|IBM(437|850|866))");
  std::string upper = text::to_upper(text::trim_space(name.text()));
  if (!RE2::FullMatch(upper, kAlike)) throw Unevaluable();
  return upper;
}

std::string transcoded(std::string bytes, const std::string& from, const std::string& to) {
  constexpr std::size_t kMostGrowth = 3;
  const iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw Unevaluable();
  std::string result(bytes.size() * kMostGrowth, '\0');
  char* in = bytes.data();
  char* out = result.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = result.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left != 0) throw InvalidCall();
  return result.erase(result.size() - out_left);
}

// For Go, UTF-16 is big-endian unless it starts with the mark of the other order. It writes a mark too.
Value textencodebase64(Arguments args) {
  const std::string charset = charset_of(args[1]);
  const bool marked = charset == "UTF-16";
  return Value::string(text::to_base64(marked ? transcoded("\uFEFF" + args[0].text(), "UTF-8", "UTF-16BE")
                                              : transcoded(args[0].text(), "UTF-8", charset)));
}

Value textdecodebase64(Arguments args) {
  std::string charset = charset_of(args[1]);
  std::string bytes = required(text::from_base64(args[0].text()));
  if (charset == "UTF-16") {
    charset = bytes.starts_with("\xFF\xFE") ? "UTF-16LE" : "UTF-16BE";
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) bytes.erase(0, 2);
  }
  std::string decoded = transcoded(std::move(bytes), charset, "UTF-8");
  if (decoded.find("\uFFFD") != std::string::npos) throw InvalidCall();
  return Value::string(std::move(decoded));
}

// A text of JSON is known to start as its value's type makes it start.
Refinement json_start(Arguments args, std::size_t /*unknown*/, const Refinement& left) {
  const Type type = args[0].type();
  if (!left.typed || !left.not_null) return Refinement::never_null();
  return {.not_null = true,
          .prefix = type.is(Type::Kind::string) ? "\""
                    : type.is_mapping()         ? "{"
                    : type.is_sequence()        ? "["
                                                : ""};
}

Function decoder(std::string_view name, Value (*compute)(Arguments)) {
  return {.name = name, .parameters = {text_parameter()}, .result = Type::any(), .compute = compute};
}

}  // namespace

std::span<const Function> encoding_functions() {
  using enum OnUnknown;
  static const Parameter kAnyValue{
      .type = Type::any(), .on_unknown = embeds, .allow_null = true, .allow_untyped = true};
  static const std::vector<Function> kTable{
      text_function("base64decode", 1, embeds, base64decode),
      text_function("base64encode", 1, embeds, [](Arguments a) { return Value::string(text::to_base64(a[0].text())); }),
      text_function("base64gunzip", 1, embeds, base64gunzip),
      // No library here compresses to the same bytes as Go does.
      text_function("base64gzip", 1, embeds, nullptr),
      decoder("csvdecode", csvdecode),
      decoder("jsondecode", [](Arguments a) { return decode_json(a[0].text()); }),
      {.name = "jsonencode",
       .parameters = {kAnyValue},
       .result = Type::string(),
       .compute = [](Arguments a) { return Value::string(encode_json(a[0])); },
       .refine = json_start},
      text_function("textdecodebase64", 2, embeds, textdecodebase64),
      text_function("textencodebase64", 2, embeds, textencodebase64),
      text_function("urldecode", 1, embeds,
                    [](Arguments a) { return string_of_any_bytes(required(text::from_query(a[0].text()))); }),
      text_function("urlencode", 1, embeds, [](Arguments a) { return Value::string(text::to_query(a[0].text())); }),
      decoder("yamldecode", [](Arguments a) { return decode_yaml(a[0].text()); }),
      {.name = "yamlencode",
       .parameters = {kAnyValue},
       .result = Type::string(),
       .compute = [](Arguments a) { return Value::string(encode_yaml(a[0])); },
       .never_null = false},
  };
  return kTable;
}

}  // namespace tfreach::ingest
