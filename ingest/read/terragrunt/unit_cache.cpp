#include "ingest/read/terragrunt/unit_cache.hpp"

#include <utility>
#include <vector>

#include "ingest/language/text/bytes.hpp"
#include "ingest/language/text/hashes.hpp"
#include "ingest/read/document/json_cursor.hpp"
#include "ingest/read/source/parse_file.hpp"

namespace tfreach::ingest {
namespace {

// A raw state has them at its top, `terraform show -json` under `values`, and a plan under `prior_state.values`.
void find_outputs(std::string_view key, JsonCursor& value, JsonArena& arena, Json& found) {
  if (key == "outputs") found = value.read(arena);
  if (key != "values" && key != "prior_state") return;
  value.each_member([&](std::string_view name, JsonCursor& inner) { find_outputs(name, inner, arena, found); });
}

void spell_for_digest(Json json, std::string& spelled) {
  spelled += std::to_string(static_cast<int>(json.kind())) + ' ' + std::to_string(json.text().size()) + ' ';
  spelled += json.text();
  for (const Json& item : json.items()) spell_for_digest(item, spelled);
  for (const auto& [key, member] : json.members()) {
    spelled.append(std::to_string(key.size())).append(":").append(key);
    spell_for_digest(member, spelled);
  }
  spelled += ';';
}

// A file that cannot be read gives none. Its own workspace reports that.
std::shared_ptr<const RecordedOutputs> read_recorded_outputs(const InputFile& file, std::size_t max_size) {
  const auto outputs = std::make_shared<RecordedOutputs>();
  Json found;
  try {
    if (file.content || !file.problem.empty() || file.kind == DocumentKind::saved_plan) return nullptr;
    JsonCursor::read_document(load_document(file, max_size), [&](std::string_view key, JsonCursor& value) {
      find_outputs(key, value, outputs->arena, found);
    });
  } catch (const WorkspaceError&) {
    return nullptr;
  }
  std::vector<JsonMember> members;
  for (const auto& [name, output] : found.members()) {
    members.push_back({name, output["value"]});
    if (output["sensitive"].is_true()) outputs->sensitive.emplace(name);
  }
  if (members.empty()) return nullptr;
  outputs->values = outputs->arena.object(members);
  std::string spelled;
  spell_for_digest(found, spelled);
  outputs->digest = text::to_hex(text::hash_of(text::Hash::sha256, spelled));
  return outputs;
}

}  // namespace

std::shared_ptr<const RecordedOutputs> UnitCache::outputs_of(const InputFile& plan_or_state, std::size_t max_size) {
  std::unique_lock lock(mutex_);
  Outputs& outputs = outputs_[plan_or_state.path];
  lock.unlock();
  const std::scoped_lock reading(outputs.mutex);
  if (!std::exchange(outputs.is_read, true)) outputs.recorded = read_recorded_outputs(plan_or_state, max_size);
  return outputs.recorded;
}

std::shared_ptr<const hcl::Body> UnitCache::body_of(const SourceFile& file) {
  const std::scoped_lock lock(mutex_);
  auto& body = bodies_[{file.name.ends_with(".json"), file.text}];
  if (!body) {
    SourceFile parsed{.name = file.name, .text = file.text};
    parse_file(parsed, hcl::parse_json_terragrunt);
    body = std::make_shared<const hcl::Body>(std::move(parsed.body));
  }
  return body;
}

}  // namespace tfreach::ingest
