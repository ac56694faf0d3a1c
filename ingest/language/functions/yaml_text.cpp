#include "ingest/language/functions/yaml_text.hpp"

#include <re2/re2.h>
#include <yaml.h>

#include <map>
#include <new>
#include <set>
#include <vector>

#include "ingest/language/functions/text_values.hpp"
#include "ingest/language/text/bytes.hpp"
#include "ingest/language/text/times.hpp"

namespace tfreach::ingest {
namespace {

class YamlWriter {
 public:
  YamlWriter() {
    if (yaml_emitter_initialize(&emitter_) == 0) throw std::bad_alloc();
    yaml_emitter_set_unicode(&emitter_, 1);
    yaml_emitter_set_output(&emitter_, take_output, &out_);
  }
  YamlWriter(const YamlWriter&) = delete;
  ~YamlWriter() { yaml_emitter_delete(&emitter_); }

  std::string document(const Value& value) && {
    emit(yaml_stream_start_event_initialize, YAML_UTF8_ENCODING);
    emit(yaml_document_start_event_initialize, nullptr, nullptr, nullptr, 1);
    write(value);
    emit(yaml_document_end_event_initialize, 1);
    // The older libyaml that Terraform follows ends a document so only if it is one unquoted scalar.
    return value.is_collection() || value.is(Value::Kind::string) ? std::move(out_) : out_ + "...\n";
  }

 private:
  static int take_output(void* out, unsigned char* bytes, std::size_t size) {
    return static_cast<std::string*>(out)->append(bytes, bytes + size).size() <= kMaxTextSize ? 1 : 0;
  }

  template <typename Initialize, typename... Settings>
  void emit(Initialize initialize, Settings... settings) {
    yaml_event_t event;
    if (initialize(&event, settings...) == 0 || yaml_emitter_emit(&emitter_, &event) == 0) throw TooMuchWork();
  }

  void scalar(std::string bytes, yaml_scalar_style_t style) {
    emit(yaml_scalar_event_initialize, nullptr, nullptr, reinterpret_cast<yaml_char_t*>(bytes.data()),
         static_cast<int>(bytes.size()), 1, 1, style);
  }

  void string(std::string_view bytes) {
    const bool has_lines = bytes.find('\n') != std::string_view::npos;
    scalar(std::string(bytes), has_lines ? YAML_LITERAL_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE);
  }

  void write(const Value& value) {
    if (value.is(Value::Kind::string)) {
      string(value.text());
    } else if (value.is_sequence()) {
      emit(yaml_sequence_start_event_initialize, nullptr, nullptr, 1, YAML_BLOCK_SEQUENCE_STYLE);
      for (const Value& item : value.bare().items()) write(item);
      emit(yaml_sequence_end_event_initialize);
    } else if (value.is_collection()) {
      emit(yaml_mapping_start_event_initialize, nullptr, nullptr, 1, YAML_BLOCK_MAPPING_STYLE);
      for (const auto& [key, member] : value.bare().members()) {
        string(key);
        write(member);
      }
      emit(yaml_mapping_end_event_initialize);
    } else {
      scalar(value.is(Value::Kind::null) ? "null" : as_text(value), YAML_PLAIN_SCALAR_STYLE);
    }
  }

  yaml_emitter_t emitter_{};
  std::string out_;
};

// What the reader needs of one of libyaml's events.
struct YamlEvent {
  yaml_event_type_t type = YAML_NO_EVENT;
  std::string anchor;  // that it defines, or that an alias names
  std::string tag;     // a standard one is written as `!!int`
  std::string text;
  yaml_scalar_style_t style = YAML_PLAIN_SCALAR_STYLE;
};

// The words of YAML 1.1, so `no` and `off` are false.
std::optional<Value> yaml_word(const std::string& word) {
  static const std::set<std::string_view> kTrue{"y",    "Y",    "yes", "Yes", "YES", "true",
                                                "True", "TRUE", "on",  "On",  "ON"};
  static const std::set<std::string_view> kFalse{"n",     "N",     "no",  "No",  "NO", "false",
                                                 "False", "FALSE", "off", "Off", "OFF"};
  if (kTrue.contains(word) || kFalse.contains(word)) return Value::boolean(kTrue.contains(word));
  if (word.empty() || word == "~" || word == "null" || word == "Null" || word == "NULL") return Value();
  return std::nullopt;
}

// Unlike YAML 1.1, it takes `010` for ten, and `1_000` for a string.
std::optional<Value> yaml_number(const std::string& word) {
  static const RE2 kDecimal(R"([-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?|\.\d+[pP][-+]?\d+)");
  static const RE2 kPrefixed("0o[0-7]+|0x[0-9a-fA-F]+");
  static const RE2 kInfinity(R"([-+]?\.(inf|Inf|INF))");
  if (word.find_first_of("+-.0123456789") != 0) return std::nullopt;
  if (RE2::FullMatch(word, kDecimal)) return Value::number(required(Number::parse(word)));
  if (RE2::FullMatch(word, kInfinity)) return Value::number(required(Number::parse(word[0] == '-' ? "-Inf" : "Inf")));
  if (word == ".nan" || word == ".NaN" || word == ".NAN") throw InvalidCall();
  if (!RE2::FullMatch(word, kPrefixed)) return std::nullopt;
  const Number number = required(Number::parse_integer(word.substr(2), word[1] == 'o' ? 8 : 16));
  if (number.integer_text(2).size() > 64) throw InvalidCall();
  return Value::number(number);
}

Value yaml_scalar(const YamlEvent& scalar) {
  static const std::set<std::string_view> kTags{"", "!!bool", "!!int", "!!float", "!!null", "!!timestamp"};
  const std::string& word = scalar.text;
  if (scalar.tag == "!!binary") required(text::from_base64(word));
  if (scalar.tag == "!!str" || scalar.tag == "!!binary") return Value::string(word);
  if (!kTags.contains(scalar.tag)) throw InvalidCall();
  const bool quoted =
      scalar.style == YAML_SINGLE_QUOTED_SCALAR_STYLE || scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE;
  if (quoted && scalar.tag.empty()) return Value::string(word);
  if (quoted) throw Unevaluable();  // whether the quotes or the tag win turns on the first letter
  if (auto value = yaml_word(word)) return std::move(*value);
  if (word.size() > 4 && word[4] == '-' && (scalar.tag.empty() || scalar.tag == "!!timestamp")) {
    if (const auto time = text::parse_yaml_time(word)) return Value::string(text::format_rfc3339(*time));
  }
  if (auto value = yaml_number(word)) return std::move(*value);
  if (scalar.tag.empty()) return Value::string(word);
  if (scalar.tag == "!!null") return {};
  if (scalar.tag == "!!int" || scalar.tag == "!!float") throw Unevaluable();  // Go knows further ways to write one
  throw InvalidCall();
}

class YamlReader {
 public:
  explicit YamlReader(const std::string& source) : may_escape_slash_(source.find("\\/") != std::string::npos) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(source.data()), source.size());
  }
  YamlReader(const YamlReader&) = delete;
  ~YamlReader() { yaml_parser_delete(&parser_); }

  // The text must hold exactly one document.
  Value document() {
    expect(YAML_STREAM_START_EVENT);
    expect(YAML_DOCUMENT_START_EVENT);
    Value value = node(next(), 0);
    expect(YAML_DOCUMENT_END_EVENT);
    expect(YAML_STREAM_END_EVENT);
    return value;
  }

 private:
  YamlEvent next() {
    constexpr std::string_view kStandard = "tag:yaml.org,2002:";
    const auto text_at = [](const yaml_char_t* bytes) {
      return std::string(bytes == nullptr ? "" : reinterpret_cast<const char*>(bytes));
    };
    yaml_event_t raw;
    if (++events_ > 2 * kMaxValueSize) throw TooMuchWork();
    if (yaml_parser_parse(&parser_, &raw) == 0) throw InvalidCall();
    YamlEvent event{raw.type};
    const auto& data = raw.data;
    if (raw.type == YAML_ALIAS_EVENT) {
      event.anchor = text_at(data.alias.anchor);
    } else if (raw.type == YAML_SEQUENCE_START_EVENT) {
      event = {raw.type, text_at(data.sequence_start.anchor), text_at(data.sequence_start.tag)};
    } else if (raw.type == YAML_MAPPING_START_EVENT) {
      event = {raw.type, text_at(data.mapping_start.anchor), text_at(data.mapping_start.tag)};
    } else if (raw.type == YAML_SCALAR_EVENT) {
      event = {raw.type, text_at(data.scalar.anchor), text_at(data.scalar.tag),
               std::string(data.scalar.value, data.scalar.value + data.scalar.length), data.scalar.style};
    }
    const bool opens_flow =
        (raw.type == YAML_SEQUENCE_START_EVENT && data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE) ||
        (raw.type == YAML_MAPPING_START_EVENT && data.mapping_start.style == YAML_FLOW_MAPPING_STYLE);
    if (opens_flow) ++flow_depth_;
    if (flow_depth_ > 0 && (raw.type == YAML_SEQUENCE_END_EVENT || raw.type == YAML_MAPPING_END_EVENT)) --flow_depth_;
    yaml_event_delete(&raw);
    if (is_newer_syntax(event)) throw Unevaluable();
    if (event.tag.starts_with(kStandard)) event.tag.replace(0, kStandard.size(), "!!");
    return event;
  }

  // Terraform's parser is older than ours, and may refuse `[a?b]` and `"\/"`.
  bool is_newer_syntax(const YamlEvent& event) const {
    if (event.style == YAML_PLAIN_SCALAR_STYLE) return flow_depth_ > 0 && event.text.find('?') != std::string::npos;
    return may_escape_slash_ && event.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE &&
           event.text.find('/') != std::string::npos;
  }

  void expect(yaml_event_type_t type) {
    if (next().type != type) throw InvalidCall();
  }

  Value node(const YamlEvent& event, int depth) {
    if (depth > kMaxValueDepth) throw TooMuchWork();
    if (event.type == YAML_ALIAS_EVENT) return required(anchors_[event.anchor]);
    if (!event.anchor.empty()) anchors_[event.anchor].reset();
    Value value = event.type == YAML_SEQUENCE_START_EVENT  ? sequence(event, depth)
                  : event.type == YAML_MAPPING_START_EVENT ? mapping(event, depth)
                                                           : scalar(event);
    // Aliases of aliases make a huge value of a short text.
    if (value.size() > kMaxValueSize) throw TooMuchWork();
    if (!event.anchor.empty()) anchors_[event.anchor] = value;
    return value;
  }

  // Terraform makes a string of what it finds in a `|` or `>` block, but only after reading it as any other scalar.
  static Value scalar(const YamlEvent& event) {
    Value value = yaml_scalar(event);
    if (!event.tag.empty() || event.style == YAML_PLAIN_SCALAR_STYLE) return value;
    return as_type(value, Type::string());
  }

  Value sequence(const YamlEvent& start, int depth) {
    if (!start.tag.empty() && start.tag != "!!seq") throw InvalidCall();
    std::vector<Value> items;
    for (YamlEvent item = next(); item.type != YAML_SEQUENCE_END_EVENT; item = next()) {
      items.push_back(node(item, depth + 1));
    }
    return Value::tuple(std::move(items));
  }

  // What comes later wins, whether it is written out or merged in by `<<`.
  Value mapping(const YamlEvent& start, int depth) {
    if (!start.tag.empty() && start.tag != "!!map") throw InvalidCall();
    Value::Members members;
    for (YamlEvent key = next(); key.type != YAML_MAPPING_END_EVENT; key = next()) {
      if (key.type != YAML_SCALAR_EVENT) throw InvalidCall();
      const Value value = node(next(), depth + 1);
      if (key.tag != "!!merge" && (!key.tag.empty() || key.text != "<<")) {
        members.emplace_back(as_text(yaml_scalar(key)), value);
        continue;
      }
      if (value.is_sequence()) throw Unevaluable();  // only the newest releases merge several
      if ((events_ += as_map(value).length()) > 2 * kMaxValueSize) throw TooMuchWork();
      for (auto& member : value.members()) members.push_back(std::move(member));
    }
    return Value::object(std::move(members));
  }

  yaml_parser_t parser_{};
  bool may_escape_slash_;
  int flow_depth_ = 0;                                   // in `[` and `{`
  std::map<std::string, std::optional<Value>> anchors_;  // with no value while their node is being read
  std::size_t events_ = 0;                               // a merged member counts as one
};

}  // namespace

std::string encode_yaml(const Value& value) { return YamlWriter().document(value); }

Value decode_yaml(const std::string& source) { return YamlReader(source).document(); }

}  // namespace tfreach::ingest
