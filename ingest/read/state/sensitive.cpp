#include "ingest/read/state/sensitive.hpp"

#include <algorithm>
#include <charconv>

namespace tfreach::ingest {
namespace {

void collect_marked(JsonCursor& mirror, AttributePath& path, std::vector<AttributePath>& marked) {
  const auto descend = [&](auto step, JsonCursor& part) {
    path.emplace_back(std::move(step));
    collect_marked(part, path, marked);
    path.pop_back();
  };
  if (mirror.kind() == Json::Kind::object) {
    mirror.each_member([&](std::string_view key, JsonCursor& part) { descend(std::string(key), part); });
  } else if (mirror.kind() == Json::Kind::array) {
    std::int64_t index = 0;
    mirror.each_item([&](JsonCursor& part) { descend(index++, part); });
  } else if (mirror.is_true()) {
    marked.push_back(path);
  }
}

Json value_at(Json value, const AttributePath& path) {
  for (const PathStep& step : path) {
    const auto* name = std::get_if<std::string>(&step);
    // A step that does not fit, such as a set's element, marks all of the collection.
    if (name != nullptr ? !value.is_object() : !value.is_array()) break;
    if (name != nullptr) {
      value = value[*name];
    } else {
      const auto index = static_cast<std::size_t>(std::get<std::int64_t>(step));
      value = index < value.items().size() ? value.items()[index] : Json();
    }
  }
  return value;
}

}  // namespace

std::vector<AttributePath> read_marked_paths(JsonCursor& mirror) {
  std::vector<AttributePath> marked;
  AttributePath path;
  collect_marked(mirror, path, marked);
  return marked;
}

PathStep to_step(const Json& step) {
  const std::string_view text = step.text();
  if (step.kind() != Json::Kind::number) return std::string(text);
  std::int64_t index = 0;
  std::from_chars(text.data(), text.data() + text.size(), index);
  return index;
}

void mark_values(const std::vector<AttributePath>& paths, const Json& value, const Address& origin,
                 Workspace& workspace) {
  for (const AttributePath& path : paths) {
    if (const Json marked = value_at(value, path); !marked.is_null())
      workspace.marked_values.push_back({marked, origin, path});
  }
}

void mark_sensitive(const std::vector<AttributePath>& paths, const Json& value, InstanceId instance,
                    Workspace& workspace) {
  mark_values(paths, value, workspace.instances[instance].address, workspace);
  std::vector<std::string>& known = workspace.values[instance].sensitive_paths;
  for (const AttributePath& path : paths) known.push_back(to_string(path));
  std::sort(known.begin(), known.end());
  known.erase(std::unique(known.begin(), known.end()), known.end());
}

}  // namespace tfreach::ingest
