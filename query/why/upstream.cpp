#include "query/why/upstream.hpp"

#include <set>
#include <tuple>

#include "query/why/upstream_objects.sql.hpp"
#include "query/why/upstream_steps.sql.hpp"
#include "schema/attribute_path.hpp"
#include "store/ids.hpp"

namespace tfreach::query {
namespace {

// Workspaces that read each other's outputs in a ring can lengthen a path for ever.
constexpr std::size_t kLongestPath = 1000;

struct UpstreamObject {
  std::int64_t id = 0;
  std::string workspace, address, attribute, through, cloud_id, changed_at;
  std::optional<std::string> value, former_value, former_id;
  bool is_held = false;        // the reader has its present value
  bool holds_unowned = false;  // the reader has an identifier that no object has
  std::optional<LinkEvidence> guess;
  TFREACH_COLUMNS(id, workspace, address, attribute, through, cloud_id, changed_at, value, former_value, former_id,
                  is_held, holds_unowned, guess)
};

std::optional<CandidateCause> as_candidate(const UpstreamObject& object) {
  using Proof = AppliedUpstream::Proof;
  ExplainedChange change{object.workspace, object.address, Action::replace};
  if (object.former_value) {
    if (!object.former_id) change.action = Action::update;
    change.cause =
        AppliedUpstream{Proof::former_value, object.attribute, *object.former_value, object.value, object.changed_at};
  } else if (!object.is_held && object.former_id) {
    change.cause = AppliedUpstream{Proof::former_id, "id", *object.former_id, object.cloud_id, object.changed_at};
  } else if (!object.is_held && object.value && object.holds_unowned) {
    change.cause = AppliedUpstream{Proof::no_owner, object.attribute, "", object.value};
    change.certainty = Certainty::possible;
  } else {
    return std::nullopt;
  }
  return CandidateCause{.id = object.id,
                        .attribute = object.attribute,
                        .certain = object.former_value && !object.guess,
                        .through = object.through,
                        .applied = std::move(change),
                        .guess = object.guess};
}

}  // namespace

// The attributes in other workspaces that the flow leads back to. Each is [instance, path, the first output or data
// source on the way, the evidence of a guessed link on the way].
std::vector<std::vector<Cell>> Upstream::attributes_behind(const Inflow& read) {
  using Reached = std::tuple<std::int64_t, std::string, std::string, std::optional<LinkEvidence>>;
  std::vector<Reached> queue{
      {read.producer, read.attribute.substr(0, read.attribute.rfind(kShapeStep)), "", std::nullopt}};
  std::set<Reached> seen;
  std::vector<std::vector<Cell>> attributes;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const auto [id, path, through, guess] = queue[next];
    if (!seen.insert(queue[next]).second || path.size() >= kLongestPath) continue;
    if (store::workspace_of(id) != store::workspace_of(read.consumer)) attributes.push_back({id, path, through, guess});
    const auto [steps, is_new] = steps_.try_emplace(id);
    if (is_new) steps->second = rows_as<Step>(session_.ask(embedded::upstream_steps_sql, {{"consumer", id}}));
    for (const Step& step : steps->second) {
      if (step.argument.empty() ? !path.empty() : !overlaps(path, step.argument)) continue;
      const std::string part =
          step.keeps_path && is_within(path, step.argument) ? path.substr(step.argument.size()) : "";
      queue.emplace_back(step.producer, step.attribute + part, through.empty() ? step.through : through,
                         guess ? guess : step.guess);
    }
  }
  return attributes;
}

std::optional<CandidateCause> Upstream::change_behind(const Inflow& read, const Inflow& destination) {
  const std::vector<std::vector<Cell>> attributes = attributes_behind(read);
  if (attributes.empty()) return std::nullopt;
  std::vector<std::string> held;
  for (const Row row :
       session_.ask("SELECT path, value FROM _attribute WHERE instance = :id AND deposed = '' AND role <> 'own'",
                    {{"id", destination.consumer}})) {
    if (root_of(row["path"].text()) == root_of(destination.argument)) held.push_back(row["value"].text());
  }
  const Parameters parameters{{"attributes", cell_from(attributes)}, {"held", json_array(held)}};
  std::optional<CandidateCause> first;
  for (const UpstreamObject& object :
       rows_as<UpstreamObject>(session_.ask(embedded::upstream_objects_sql, parameters))) {
    if (object.former_value) return as_candidate(object);
    if (!first) first = as_candidate(object);
  }
  return first;
}

}  // namespace tfreach::query
