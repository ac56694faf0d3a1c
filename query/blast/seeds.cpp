#include "query/blast/seeds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "query/blast/fact.sql.hpp"
#include "query/blast/objects.sql.hpp"
#include "query/json.hpp"
#include "query/nearest.hpp"
#include "schema/address.hpp"
#include "schema/attribute_path.hpp"
#include "schema/error.hpp"

namespace tfreach::query {
namespace {

[[noreturn]] void refuse_empty(Session& session, const Subject& subject) {
  const std::string name = subject.address.empty() ? subject.workspace : to_string(subject);
  const Table inputs = session.look_up(
      "SELECT 1 FROM _export AS export, json_each(inputs) WHERE export.id = :id << 32 AND value IN ('plan', 'state')",
      {{"id", subject.workspace_id}});
  const std::optional<Address> address = parse_address(subject.address);
  const bool has_objects = subject.kind != Subject::Kind::node || !address || is_resource_kind(address->kind);
  const char* why = !has_objects ? "is not a resource, a data source, a module or a root output"
                    : inputs.empty()
                        ? "has no instances that are known, since no plan or state of its workspace was ingested"
                        : "has no instances";
  throw Error(fmt::format("{} {}. `tfreach dependents` shows what refers to it.", name, why));
}

std::optional<Hit> output_seed(const Subject& subject) {
  const std::optional<Address> address = parse_address(subject.address);
  if (!address || address->kind != NodeKind::output || !address->module.empty()) return std::nullopt;
  return Hit{.id = subject.nodes.front(),
             .argument = with_name("outputs", address->name),
             .effect = "relay",
             .unknown = false,
             .fate = Fate::differs};
}

[[noreturn]] void refuse_argument(Session& session, const std::string& type, const std::string& argument,
                                  bool is_computed) {
  const std::vector<std::string> names =
      session.look_up("SELECT path FROM fact WHERE type = :type AND role <> 'computed'", {{"type", type}})
          .texts("path");
  std::string hint;
  for (const std::size_t near : is_computed ? std::vector<std::size_t>() : nearest(argument, names))
    hint += (hint.empty() ? " Nearest: " : ", ") + names[near];
  throw Error(fmt::format("{} is {} {}.{}{} `tfreach catalogue {}` lists its arguments.", argument,
                          is_computed ? "set by the provider, and is no argument of" : "no known argument of", type,
                          hint, hint.empty() ? "" : ".", type));
}

// What a new known value of one argument does to an object of this type.
Hit argument_seed(Session& session, const std::string& type, const std::string& argument) {
  const Table facts = session.look_up(embedded::fact_sql, {{"type", type}, {"path", schema_path(argument)}});
  Hit seed{.argument = argument, .effect = "replace?", .kind = "value", .unknown = false, .fate = Fate::differs};
  if (facts.empty()) return seed;
  const Row fact = facts[0];
  const bool is_computed = fact["role"].text() == "computed";
  if (is_computed || (!fact["provider"].is_null() && fact["path"].is_null()))
    refuse_argument(session, type, argument, is_computed);
  if (!fact["on_change"].is_null()) seed.effect = fact["on_change"].text();
  if (seed.effect == "none") seed.effect = "update?";
  seed.side_effects = fact["side_effects"].text();
  return seed;
}

}  // namespace

Seeds replacing(Session& session, const std::vector<Subject>& subjects) {
  Seeds seeds;
  for (const Subject& subject : subjects) {
    if (!subject.deposed.empty()) {
      throw Error(
          fmt::format("that id is of a deposed object of {}, which its next apply destroys. `tfreach find` shows who "
                      "holds the id. For the current object, give the address.",
                      to_string(subject)));
    }
    const std::size_t before = seeds.hits.size();
    seeds.workspaces.push_back(subject.workspace);
    if (auto output = output_seed(subject)) seeds.hits.push_back(std::move(*output));
    const bool is_named = subject.kind == Subject::Kind::node || subject.kind == Subject::Kind::instance;
    for (const Row object : session.look_up(embedded::objects_sql, {{"instances", json_array(subject.instances)}})) {
      const bool is_managed = object["kind"].text() == "resource";
      if (!is_managed && !is_named) continue;
      seeds.hits.push_back({.id = object["id"].integer(), .effect = is_managed ? "replace" : "reread"});
      seeds.nodes.push_back(object["node"].integer());
    }
    if (seeds.hits.size() == before) refuse_empty(session, subject);
  }
  return seeds;
}

Seeds changing(Session& session, const std::vector<Subject>& subjects, const std::vector<std::string>& arguments) {
  Seeds seeds = replacing(session, subjects);
  std::vector<std::int64_t> instances;
  for (const Hit& hit : std::exchange(seeds.hits, {})) {
    if (hit.effect != "replace") throw Error("--attribute takes an argument of a managed resource.");
    instances.push_back(hit.id);
  }
  std::map<std::string, std::vector<std::int64_t>> by_type;
  for (const Row object : session.look_up(embedded::objects_sql, {{"instances", json_array(instances)}}))
    by_type[object["type"].text()].push_back(object["id"].integer());
  for (const std::string& written : arguments) {
    const std::string argument = tfreach::to_string(parse_attribute_path(written));
    if (argument.empty()) throw Error("--attribute takes the name of an argument, such as ami or tags.Name.");
    for (const auto& [type, ids] : by_type) {
      const Hit seed = argument_seed(session, type, argument);
      for (const std::int64_t id : ids) seeds.hits.emplace_back(seed).id = id;
    }
  }
  if (!std::all_of(seeds.hits.begin(), seeds.hits.end(), [](const Hit& hit) { return hit.effect == "replace"; })) {
    seeds.limits.emplace_back(
        "An update can change attributes that its plan keeps, such as an endpoint after a new name. "
        "What reads those changes in a later plan, which this answer leaves out.");
  }
  return seeds;
}

}  // namespace tfreach::query
