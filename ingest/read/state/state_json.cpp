#include "ingest/read/state/state_json.hpp"

#include <iterator>

#include "ingest/read/state/checks.hpp"
#include "ingest/read/state/sensitive.hpp"

namespace tfreach::ingest {
namespace {

class StateReader {
 public:
  StateReader(const KnownAddresses& known, JsonArena& arena) : known_(known), arena_(arena) {}

  void read_member(std::string_view key, JsonCursor& value) {
    if (key == "terraform_version") state_.terraform_version = value.text();
    if (key == "values") read_values(value);
    if (key == "checks") state_.checks = read_checks(value.read(arena_));
  }

  void read_values(JsonCursor& values) {
    values.each_member([&](std::string_view key, JsonCursor& value) {
      if (key == "outputs") state_.outputs = value.read(arena_);
      if (key == "root_module") state_.objects = read_module(value, true);
    });
  }

  State finish() {
    const bool relative = is_before(state_.terraform_version, 0, 12, 14);
    for (StateObject& object : state_.objects) object.relative_dependencies = relative;
    return std::move(state_);
  }

 private:
  using Objects = std::vector<StateObject>;

  static void append(Objects more, Objects& objects) {
    objects.insert(objects.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
  }

  Objects read_module(JsonCursor& module, bool is_root) {
    Objects own;
    Objects below;
    ModulePath path;
    module.each_member([&](std::string_view key, JsonCursor& value) {
      if (key == "address") {
        path = resolve_module(value.text(), module);
      } else if (key == "resources") {
        own.clear();
        value.each_item([&](JsonCursor& entry) { own.push_back(read_object(entry, is_root)); });
      } else if (key == "child_modules") {
        below.clear();
        value.each_item([&](JsonCursor& child) { append(read_module(child, false), below); });
      }
    });
    for (StateObject& object : own) {
      if (object.address.module.empty()) object.address.module = path;
    }
    append(std::move(below), own);
    return own;
  }

  StateObject read_object(JsonCursor& entry, bool in_root) {
    StateObject object;
    AddressFields fields;
    entry.each_member([&](std::string_view key, JsonCursor& value) {
      if (fields.read(key, value)) return;
      if (key == "values") {
        const bool absolute = in_root || fields.address.starts_with("module.");
        if (!absolute || !known_.contains(fields.address)) object.values = value.read(arena_);
      }
      if (key == "sensitive_values") object.sensitive = read_marked_paths(value);
      if (key == "provider_name") object.provider = provider_source(value.text());
      if (key == "depends_on") object.dependencies = state_.dependencies.read_list(value);
      if (key == "deposed_key") object.deposed = value.text();
      if (key == "tainted") object.tainted = value.is_true();
    });
    object.address = fields.resolve(entry);
    return object;
  }

  const KnownAddresses& known_;
  JsonArena& arena_;
  State state_;
};

}  // namespace

State read_prior_state(JsonCursor& prior_state, const KnownAddresses& known, JsonArena& arena) {
  StateReader reader(known, arena);
  prior_state.each_member([&](std::string_view key, JsonCursor& value) { reader.read_member(key, value); });
  return reader.finish();
}

State read_planned_values(JsonCursor& values, JsonArena& arena) {
  const KnownAddresses none;
  StateReader reader(none, arena);
  reader.read_values(values);
  return reader.finish();
}

void read_state_json(const Document& document, Workspace& workspace) {
  const KnownAddresses none;
  StateReader reader(none, workspace.arena);
  JsonCursor::read_document(document, [&](std::string_view key, JsonCursor& value) { reader.read_member(key, value); });
  add_state(reader.finish(), Origin::state, workspace);
}

}  // namespace tfreach::ingest
