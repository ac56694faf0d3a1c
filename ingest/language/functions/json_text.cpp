#include "ingest/language/functions/json_text.hpp"

#include <fmt/core.h>
#include <rapidjson/reader.h>

#include <map>
#include <vector>

#include "ingest/language/functions/text_values.hpp"

namespace tfreach::ingest {
namespace {

void write_json_string(std::string& out, std::string_view rest) {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
  require_room(out.size() + rest.size());
  out += '"';
  for (; !rest.empty(); rest.remove_prefix(1)) {
    const auto byte = static_cast<unsigned char>(rest.front());
    if (const std::size_t escape = kEscaped.find(rest.front()); escape != std::string_view::npos) {
      out += {'\\', "\"\\bfnrt"[escape]};
    } else if (byte < ' ' || byte == '<' || byte == '>' || byte == '&') {
      out += fmt::format("\\u{:04x}", byte);
    } else if (rest.starts_with("\u2028") || rest.starts_with("\u2029")) {
      out += rest.starts_with("\u2028") ? "\\u2028" : "\\u2029";
      rest.remove_prefix(2);
    } else {
      out += rest.front();
    }
  }
  out += '"';
}

void write_json(std::string& out, const Value& value) {
  if (value.is(Value::Kind::string)) return write_json_string(out, value.text());
  if (value.is(Value::Kind::number) && value.number().is_infinite()) throw InvalidCall();
  if (!value.is_collection()) return append_within_limit(out, value.is(Value::Kind::null) ? "null" : as_text(value));
  out += value.is_sequence() ? '[' : '{';
  for (std::size_t index = 0; index < value.length(); ++index) {
    if (index > 0) out += ',';
    if (!value.is_sequence()) {
      write_json_string(out, value.key(index));
      out += ':';
    }
    write_json(out, value.at(index).bare());
  }
  out += value.is_sequence() ? ']' : '}';
}

// Takes RapidJSON's events. An object's keys and values wait on the stack in turn, until it ends.
class JsonValueBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonValueBuilder> {
 public:
  bool Null() { return push({}); }
  bool Bool(bool truth) { return push(Value::boolean(truth)); }
  bool RawNumber(const char* digits, std::size_t size, bool /*copy*/) {
    return push(Value::number(required(Number::parse({digits, size}))));
  }
  bool String(const char* bytes, std::size_t size, bool /*copy*/) { return push(Value::string({bytes, size})); }
  bool StartArray() { return open(); }
  bool StartObject() { return open(); }
  bool EndArray(std::size_t count) { return push(Value::tuple(close(count))); }

  // A key may come twice, if its values are of one type.
  bool EndObject(std::size_t count) {
    const std::vector<Value> parts = close(2 * count);
    std::map<std::string, Value> members;
    for (std::size_t index = 0; index < parts.size(); index += 2) {
      const auto [member, is_new] = members.try_emplace(parts[index].text());
      if (!is_new && member->second.type() != parts[index + 1].type()) throw InvalidCall();
      member->second = parts[index + 1];
    }
    return push(Value::object({members.begin(), members.end()}));
  }

  const Value& result() const { return stack_.back(); }

 private:
  bool push(Value value) {
    if (++parts_ > kMaxValueSize) throw TooMuchWork();
    stack_.push_back(std::move(value));
    return true;
  }

  bool open() {
    if (++depth_ > kMaxValueDepth) throw TooMuchWork();
    return true;
  }

  std::vector<Value> close(std::size_t count) {
    --depth_;
    std::vector<Value> parts(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return parts;
  }

  std::vector<Value> stack_;
  std::size_t parts_ = 0;
  int depth_ = 0;
};

}  // namespace

std::string encode_json(const Value& value) {
  std::string out;
  write_json(out, value.bare());
  return out;
}

Value decode_json(const std::string& source) {
  constexpr unsigned kFlags = rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseStopWhenDoneFlag;
  JsonValueBuilder builder;
  rapidjson::StringStream stream(source.c_str());
  const rapidjson::ParseErrorCode error = rapidjson::Reader().Parse<kFlags>(stream, builder).Code();
  // Go takes both of these.
  if (error == rapidjson::kParseErrorNumberTooBig || error == rapidjson::kParseErrorStringUnicodeSurrogateInvalid) {
    throw Unevaluable();
  }
  if (error != rapidjson::kParseErrorNone) throw InvalidCall();
  // Terraform overlooks all that follows a stray closing bracket.
  const std::size_t next = source.find_first_not_of(" \t\r\n", stream.Tell());
  if (next != std::string::npos && source[next] != ']' && source[next] != '}') throw InvalidCall();
  return builder.result();
}

}  // namespace tfreach::ingest
