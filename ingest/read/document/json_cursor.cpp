#include "ingest/read/document/json_cursor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "ingest/read/document/json_parser.hpp"
#include "schema/ascii.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

namespace ondemand = simdjson::ondemand;

// Well below the depth at which simdjson aborts, and above what the deepest module tree needs.
constexpr int kMaxJsonDepth = 512;

constexpr std::string_view kMalformed = "the JSON is malformed here; export it again";

// Numbers stay text, because simdjson misreads long decimals and rejects integers past 2^64.
bool is_number(std::string_view token) {
  const char* at = token.data();
  const char* const end = at + token.size();
  const auto take = [&](char a, char b) {
    const bool found = at < end && (*at == a || *at == b);
    if (found) ++at;
    return found;
  };
  const auto take_digits = [&] {
    const char* const start = at;
    while (at < end && is_digit(*at)) ++at;
    return at > start;
  };
  take('-', '-');
  if (!take('0', '0') && !take_digits()) return false;
  if (take('.', '.') && !take_digits()) return false;
  if (take('e', 'E')) {
    take('+', '-');
    if (!take_digits()) return false;
  }
  return at == end;
}

// simdjson's first pass reports a fault without its position, so this searches the text for it.
[[noreturn]] void fail_first_pass(const Document& document, simdjson::error_code error) {
  const std::string& text = document.text;
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error == simdjson::CAPACITY) throw WorkspaceError(document.name + ": JSON of 4 GiB or more cannot be read");
  const bool encoding = error == simdjson::UTF8_ERROR;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (encoding && byte >= 0x80) {
      const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
      const auto length = static_cast<std::size_t>(std::find_if(&text[at], &text[text.size()], is_ascii) - &text[at]);
      if (!simdjson::validate_utf8(&text[at], length))
        document.fail(at, "not UTF-8; export it again as UTF-8 or UTF-16");
      at += length - 1;
    } else if (in_string && byte < 0x20) {
      document.fail(at, kMalformed);
    } else if (byte == '"') {
      in_string = !in_string;
    } else if (byte == '\\') {
      ++at;
    }
  }
  document.fail(text.size(), kMalformed);
}

}  // namespace

struct JsonCursor::Value {
  ondemand::value json;
};

struct JsonCursor::Reader {
  const Document& document;
  JsonParser parser;
  ondemand::document root;
  const char* last_token = document.text.data();

  // The unfinished arrays and objects of read(), as stacks.
  std::vector<Json> items;
  std::vector<JsonMember> members;

  [[noreturn]] void fail(const char* at, std::string_view problem) const {
    document.fail(static_cast<std::size_t>(at - document.text.data()), problem);
  }

  void check(simdjson::error_code error) {
    if (error == simdjson::SUCCESS) return;
    const char* at = nullptr;
    fail(root.current_location().get(at) == simdjson::SUCCESS ? at : last_token, kMalformed);
  }

  // Unescaping copies into a buffer as large as the document, so text without escapes is left where it is.
  std::string_view key_of(ondemand::field& field) {
    const char* const start = field.key().raw();
    const char* end = start;
    while (*end != '"' && *end != '\\') ++end;
    std::string_view key(start, end);
    if (*end == '\\') check(field.unescaped_key().get(key));
    return key;
  }
};

JsonCursor::JsonCursor(Reader& reader, Value& value, int depth)
    : reader_(reader), value_(value), depth_(depth), token_(value.json.raw_json_token()) {
  reader.last_token = token_.data();
  while (!token_.empty() && static_cast<unsigned char>(token_.back()) <= ' ' && token_.back() != '\0') {
    token_.remove_suffix(1);
  }
  if (token_.empty()) fail(kMalformed);
  if (depth > kMaxJsonDepth && is_nested())
    fail(fmt::format("nested deeper than the limit of {} levels", kMaxJsonDepth));
}

void JsonCursor::walk_document(const Document& document, Visitor visitor) {
  Reader reader{document};
  const std::string& text = document.text;
  const auto error = reader.parser.start(text, 0, reader.root);
  if (error != simdjson::SUCCESS) fail_first_pass(document, error);
  if (text.back() != '}') document.fail(text.size() - 1, kMalformed);
  Value root;
  reader.check(reader.root.get_value().get(root.json));
  JsonCursor(reader, root, 1).walk_object(visitor);
}

Json::Kind JsonCursor::kind() const {
  switch (token_.front()) {
    case '{': return Json::Kind::object;
    case '[': return Json::Kind::array;
    case '"': return Json::Kind::string;
    case 't':
    case 'f': return Json::Kind::boolean;
    case 'n': return Json::Kind::null;
    default: return Json::Kind::number;
  }
}

void JsonCursor::fail(std::string_view problem) const { reader_.fail(token_.data(), problem); }

void JsonCursor::walk_object(Visitor visitor) {
  if (kind() == Json::Kind::null) return;
  if (kind() != Json::Kind::object) fail("expected an object here, as Terraform writes; export it again");
  ondemand::object object;
  reader_.check(value_.json.get_object().get(object));
  for (auto entry : object) {
    ondemand::field field;
    reader_.check(std::move(entry).get(field));
    const std::string_view key = reader_.key_of(field);
    Value value{field.value()};
    JsonCursor member(reader_, value, depth_ + 1);
    visitor.call(visitor.closure, key, member);
    member.finish();
  }
}

void JsonCursor::walk_array(Visitor visitor) {
  if (kind() == Json::Kind::null) return;
  if (kind() != Json::Kind::array) fail("expected an array here, as Terraform writes; export it again");
  ondemand::array array;
  reader_.check(value_.json.get_array().get(array));
  for (auto entry : array) {
    Value value;
    reader_.check(entry.get(value.json));
    JsonCursor item(reader_, value, depth_ + 1);
    visitor.call(visitor.closure, {}, item);
    item.finish();
  }
}

std::string_view JsonCursor::text() {
  consumed_ = true;
  switch (kind()) {
    case Json::Kind::string: {
      std::string_view content = token_.substr(1, token_.size() - 2);
      if (token_.size() < 2 || token_.back() != '"') fail(kMalformed);
      if (content.find('\\') != std::string_view::npos && value_.json.get_string().get(content) != simdjson::SUCCESS) {
        fail(kMalformed);
      }
      return content;
    }
    case Json::Kind::null:
      if (token_ == "null") return {};
      break;
    case Json::Kind::boolean:
      if (token_ == "true" || token_ == "false") return token_;
      break;
    case Json::Kind::number:
      if (is_number(token_)) return token_;
      break;
    default: fail("expected a string here, as Terraform writes; export it again");
  }
  fail(kMalformed);
}

std::vector<std::string> JsonCursor::texts() {
  std::vector<std::string> all;
  each_item([&](JsonCursor& item) { all.emplace_back(item.text()); });
  return all;
}

// simdjson skips an unread value without checking it. Reading a scalar here refuses a stray word in its place.
void JsonCursor::finish() {
  if (!consumed_ && !is_nested()) text();
}

Json JsonCursor::read(JsonArena& arena) {
  switch (kind()) {
    case Json::Kind::object: {
      const std::size_t first = reader_.members.size();
      each_member([&](std::string_view key, JsonCursor& member) {
        reader_.members.push_back({key, member.read(arena)});
      });
      const Json object = arena.object(std::span(reader_.members).subspan(first));
      reader_.members.resize(first);
      return object;
    }
    case Json::Kind::array: {
      const std::size_t first = reader_.items.size();
      each_item([&](JsonCursor& item) { reader_.items.push_back(item.read(arena)); });
      const Json array = arena.array(std::span(reader_.items).subspan(first));
      reader_.items.resize(first);
      return array;
    }
    case Json::Kind::string: return arena.string(text());
    case Json::Kind::number: return arena.number(text());
    case Json::Kind::boolean: return Json::boolean(is_true());
    default: return {};  // the caller's walk checks its spelling
  }
}

}  // namespace tfreach::ingest
