#include "schema/json_writer.hpp"

#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

#include <optional>

namespace tfreach {

struct JsonWriter::State {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer> compact{buffer};
  std::optional<rapidjson::PrettyWriter<rapidjson::StringBuffer>> indented;
};

// RapidJSON's two writers have the same methods, but none is virtual.
template <typename Write>
JsonWriter& JsonWriter::apply(Write write) {
  state_->indented ? write(*state_->indented) : write(state_->compact);
  return *this;
}

JsonWriter::JsonWriter(Layout layout) : state_(std::make_unique<State>()) {
  if (layout == Layout::indented) state_->indented.emplace(state_->buffer).SetIndent(' ', 2);
}

JsonWriter::~JsonWriter() = default;

JsonWriter& JsonWriter::begin_object() {
  return apply([](auto& out) { out.StartObject(); });
}

JsonWriter& JsonWriter::end_object() {
  return apply([](auto& out) { out.EndObject(); });
}

JsonWriter& JsonWriter::begin_array() {
  return apply([](auto& out) { out.StartArray(); });
}

JsonWriter& JsonWriter::end_array() {
  return apply([](auto& out) { out.EndArray(); });
}

JsonWriter& JsonWriter::string(std::string_view text) {
  const auto size = static_cast<rapidjson::SizeType>(text.size());
  return apply([&](auto& out) { out.String(size == 0 ? "" : text.data(), size); });
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  // The type only tells a key from a value.
  return apply([&](auto& out) { out.RawValue(json.data(), json.size(), rapidjson::kObjectType); });
}

std::string JsonWriter::take() {
  std::string written(state_->buffer.GetString(), state_->buffer.GetSize());
  state_->buffer.Clear();
  return written;
}

std::string json_strings(const std::vector<std::string>& texts) {
  JsonWriter json;
  json.begin_array();
  for (const std::string& text : texts) json.string(text);
  return json.end_array().take();
}

}  // namespace tfreach
