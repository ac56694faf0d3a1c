#include "schema/value_tree.hpp"

#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <utility>

#include "schema/json_writer.hpp"

namespace tfreach {
namespace {

// Takes RapidJSON's events, whose names these are.
// NOLINTBEGIN(readability-identifier-naming)
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  bool Null() { return add({}); }
  bool Bool(bool value) { return add({ValueTree::Kind::literal, value ? "true" : "false"}); }
  bool RawNumber(const char* text, unsigned size, bool) { return add({ValueTree::Kind::literal, {text, size}}); }
  bool String(const char* text, unsigned size, bool) { return add({ValueTree::Kind::string, {text, size}}); }
  bool Key(const char* text, unsigned size, bool) {
    key_.assign(text, size);
    return true;
  }
  bool StartObject() { return open(ValueTree::Kind::object); }
  bool StartArray() { return open(ValueTree::Kind::list); }
  bool EndObject(unsigned) {
    std::ranges::stable_sort(open_.back().parts, {}, &ValueTree::key);
    return close();
  }
  bool EndArray(unsigned) { return close(); }

  ValueTree finish() { return std::move(open_.front().parts.front()); }

 private:
  static constexpr std::size_t kDeepest = 512;

  bool add(ValueTree value) {
    value.key = std::exchange(key_, {});
    open_.back().parts.push_back(std::move(value));
    return true;
  }
  bool open(ValueTree::Kind kind) {
    open_.push_back({.kind = kind, .key = std::exchange(key_, {})});
    return open_.size() <= kDeepest;
  }
  bool close() {
    open_[open_.size() - 2].parts.push_back(std::move(open_.back()));
    open_.pop_back();
    return true;
  }

  std::vector<ValueTree> open_{1};  // the first only holds the result
  std::string key_;
};
// NOLINTEND(readability-identifier-naming)

void write_tree(const ValueTree& value, EmptyMembers empty_members, JsonWriter& json) {
  switch (value.kind) {
    case ValueTree::Kind::null: json.raw("null"); break;
    case ValueTree::Kind::literal: json.raw(value.text); break;
    case ValueTree::Kind::string: json.string(value.text); break;
    case ValueTree::Kind::list:
      json.begin_array();
      for (const ValueTree& item : value.parts) write_tree(item, empty_members, json);
      json.end_array();
      break;
    case ValueTree::Kind::object:
      json.begin_object();
      for (const ValueTree& member : value.parts) {
        if (empty_members == EmptyMembers::written || !member.is_empty())
          write_tree(member, empty_members, json.string(member.key));
      }
      json.end_object();
      break;
  }
}

void turn_into(ValueTree& value, ValueTree::Kind kind) {
  if (value.kind != kind) value = {.kind = kind, .key = std::move(value.key)};
}

}  // namespace

ValueTree ValueTree::parse(std::string_view json) {
  rapidjson::MemoryStream stream(json.data(), json.size());
  TreeBuilder builder;
  const bool failed = rapidjson::Reader().Parse<rapidjson::kParseNumbersAsStringsFlag>(stream, builder).IsError();
  return failed ? ValueTree() : builder.finish();
}

const ValueTree* ValueTree::member(std::string_view name) const {
  const auto found = std::ranges::lower_bound(parts, name, {}, &ValueTree::key);
  return kind == Kind::object && found != parts.end() && found->key == name ? &*found : nullptr;
}

ValueTree& ValueTree::reach(const AttributePath& path) {
  ValueTree* value = this;
  for (const PathStep& step : path) {
    if (const auto* name = std::get_if<std::string>(&step)) {
      turn_into(*value, Kind::object);
      auto found = std::ranges::lower_bound(value->parts, *name, {}, &ValueTree::key);
      if (found == value->parts.end() || found->key != *name) found = value->parts.insert(found, {.key = *name});
      value = &*found;
    } else {
      const auto index = static_cast<std::size_t>(std::get<std::int64_t>(step));
      turn_into(*value, Kind::list);
      if (index >= value->parts.size()) value->parts.resize(index + 1);
      value = &value->parts[index];
    }
  }
  return *value;
}

std::string to_json(const ValueTree& value, EmptyMembers empty_members) {
  JsonWriter json;
  write_tree(value, empty_members, json);
  return json.take();
}

}  // namespace tfreach
