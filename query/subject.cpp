#include "query/subject.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "query/address_pattern.hpp"
#include "query/find.hpp"
#include "query/json.hpp"
#include "query/subject/moving.sql.hpp"
#include "query/subject/nodes.sql.hpp"
#include "query/subject/nodes_under.sql.hpp"
#include "query/subject/owners.sql.hpp"
#include "query/subject_split.hpp"
#include "query/unknown_subject.hpp"
#include "schema/address.hpp"
#include "schema/error.hpp"
#include "schema/quoting.hpp"
#include "store/ids.hpp"

namespace tfreach::query {
namespace {

// Node addresses have no keys, so a prefix that ends in a dot selects exactly a module's contents.
std::vector<std::int64_t> nodes_under(Session& session, std::int64_t workspace, const std::string& prefix) {
  const Parameters parameters{{"first", store::first_id(workspace)}, {"prefix", prefix}};
  return session.look_up(embedded::nodes_under_sql, parameters).integers("id");
}

Table instances_of(Session& session, const std::vector<std::int64_t>& nodes) {
  return session.look_up(
      "SELECT DISTINCT _instance.id, text FROM json_each(:nodes) CROSS JOIN _instance ON node = value"
      " CROSS JOIN address ON address.id = _instance.id ORDER BY _instance.id",
      {{"nodes", json_array(nodes)}});
}

std::vector<std::int64_t> matching_instances(Session& session, const Subject& subject, const Address& pattern) {
  if (has_key(pattern.key) && pattern.kind != NodeKind::module) {
    // One of 10,000 instances is found without reading the others.
    const Table exact = session.look_up(
        "SELECT DISTINCT id FROM address INDEXED BY address_by_text CROSS JOIN _instance USING (id)"
        " WHERE text = :address AND address.id BETWEEN :first AND :first + 0xffffffff",
        {{"address", subject.address}, {"first", store::first_id(subject.workspace_id)}});
    if (!exact.empty()) return exact.integers("id");
  }
  const Table all = instances_of(session, subject.nodes);
  if (pattern == without_keys(pattern)) return all.integers("id");
  std::vector<std::int64_t> matching;
  for (const Row row : all) {
    if (is_named_by(pattern, row["text"].text())) matching.push_back(row["id"].integer());
  }
  return matching;
}

Subject::Kind kind_of(const Address& address) {
  if (address.kind == NodeKind::module) return Subject::Kind::module;
  return address == without_keys(address) ? Subject::Kind::node : Subject::Kind::instance;
}

void find_by_address(Session& session, const SubjectSplit& split, std::vector<Subject>& found) {
  const std::optional<Address> address = parse_address(normalize(std::string(split.rest)));
  if (!address) return;
  const std::string node = to_string(without_keys(*address));
  const bool keyed = *address != without_keys(*address);
  const bool is_module = address->kind == NodeKind::module;
  const Table nodes = session.look_up(embedded::nodes_sql, {{"address", node}, {"workspace", split.workspace_id}});
  for (const Row row : nodes) {
    Subject subject{.kind = kind_of(*address),
                    .workspace = row["workspace"].text(),
                    .workspace_id = row["workspace_id"].integer(),
                    .address = to_string(*address)};
    if (is_module) subject.nodes = nodes_under(session, subject.workspace_id, node + '.');
    subject.nodes.insert(subject.nodes.begin(), row["id"].integer());
    subject.instances = matching_instances(session, subject, *address);
    // A key that no instance has is a mistake, unless the instances are unknown or such a block has none, as a local.
    const bool needs_instances =
        keyed && row["instances_unknown"].integer() == 0 &&
        (is_module ? !instances_of(session, subject.nodes).empty() : is_resource_kind(address->kind));
    if (!needs_instances || !subject.instances.empty()) found.push_back(std::move(subject));
  }
}

// While a move is pending, an address that it leaves empty still stands for the objects that the state has there.
void find_by_previous_address(Session& session, const SubjectSplit& split, std::vector<Subject>& found) {
  const std::optional<Address> address = parse_address(normalize(std::string(split.rest)));
  if (!address || (address->kind != NodeKind::resource && address->kind != NodeKind::module)) return;
  const Table moving =
      session.look_up(embedded::moving_sql, {{"name", address->name}, {"workspace", split.workspace_id}});
  for (const Row row : moving) {
    if (!is_named_by(*address, row["previous_address"].text())) continue;
    const std::int64_t workspace = row["workspace_id"].integer();
    auto subject =
        std::find_if(found.begin(), found.end(), [&](const Subject& one) { return one.workspace_id == workspace; });
    if (subject == found.end()) {
      subject = found.insert(subject, {.kind = kind_of(*address),
                                       .workspace = row["workspace"].text(),
                                       .workspace_id = workspace,
                                       .address = to_string(*address)});
    }
    subject->instances.push_back(row["id"].integer());
    if (std::count(subject->nodes.begin(), subject->nodes.end(), row["node"].integer()) == 0)
      subject->nodes.push_back(row["node"].integer());
  }
}

Subject owner_in(const OwnerId& row) {
  return {.kind = Subject::Kind::instance,
          .workspace = row.workspace,
          .workspace_id = store::workspace_of(row.id),
          .address = row.address,
          .nodes = {row.node},
          .instances = {row.id},
          .deposed = row.deposed};
}

// The owners that `find` would list, one for each address. A current object is preferred to a deposed one.
std::vector<Subject> listed_owners(Session& session, const SubjectSplit& split) {
  std::vector<Subject> owners;
  for (const OwnerId& row : owners_of(session, std::string(split.rest))) {
    Subject owner = owner_in(row);
    if (owner.workspace_id != split.workspace_id.value_or(owner.workspace_id)) continue;
    if (owners.empty() || owners.back().instances != owner.instances) owners.push_back(std::move(owner));
  }
  return owners;
}

void find_by_identifier(Session& session, const SubjectSplit& split, std::vector<Subject>& found) {
  // Several owners make it ambiguous, even if it is the id of one and only the name of the others.
  if (const std::vector<Subject> owners = listed_owners(session, split); owners.size() > 1) {
    found.insert(found.end(), owners.begin(), owners.end());
    return;
  }
  const Table best =
      session.look_up(embedded::owners_sql, {{"identifier", split.rest}, {"workspace", split.workspace_id}});
  for (const OwnerId& row : rows_as<OwnerId>(best)) found.push_back(owner_in(row));
}

std::vector<Subject> find_by_gone_identifier(Session& session, std::string_view text) {
  const SubjectSplit split = splits_of(session, text).back();
  std::vector<Subject> found;
  for (GoneId& gone : last_owners_of(session, std::string(split.rest), split.workspace_id)) {
    const Table now =
        session.look_up("SELECT id, node FROM _instance WHERE id = :id AND deposed = ''", {{"id", gone.id}});
    found.push_back({.kind = Subject::Kind::instance,
                     .workspace = gone.workspace,
                     .workspace_id = store::workspace_of(gone.id),
                     .address = gone.address,
                     .nodes = now.integers("node"),
                     .instances = now.integers("id")});
    found.back().gone = std::move(gone);
  }
  return found;
}

std::string what_became_of(const GoneId& gone) {
  return fmt::format("{} is gone: {}:{} had it until {}, and {}.", gone.value, gone.workspace, gone.address,
                     gone.gone_at, gone.replaced_by ? "then got " + *gone.replaced_by : "nothing took its place");
}

Subject whole_workspace(Session& session, std::string_view name, std::int64_t id) {
  Subject subject{.kind = Subject::Kind::workspace, .workspace = std::string(name), .workspace_id = id};
  subject.nodes = nodes_under(session, id, "");
  subject.instances = instances_of(session, subject.nodes).integers("id");
  return subject;
}

}  // namespace

std::string to_string(const Subject& subject) { return subject.workspace + ':' + subject.address; }

std::vector<Subject> find_subjects(Session& session, std::string_view text) {
  std::vector<Subject> found;
  const std::vector<SubjectSplit> splits = splits_of(session, text);
  for (const SubjectSplit& split : splits) {
    if (split.workspace_id && split.rest.empty()) {
      found.push_back(whole_workspace(session, split.workspace, *split.workspace_id));
    }
    find_by_address(session, split, found);
  }
  if (std::all_of(found.begin(), found.end(), [](const Subject& subject) { return subject.instances.empty(); })) {
    for (const SubjectSplit& split : splits) find_by_previous_address(session, split, found);
  }
  if (!found.empty()) return found;
  // A workspace comes before an object that happens to have its name: `WORKSPACE:NAME` still reaches that.
  if (const auto id = find_workspace(session, text)) return {whole_workspace(session, text, *id)};
  for (const SubjectSplit& split : splits) find_by_identifier(session, split, found);
  return found;
}

Subject resolve_subject(Session& session, std::string_view text) {
  Subject subject = resolve_even_if_gone(session, text);
  if (!subject.gone || !subject.instances.empty()) return subject;
  throw Error(ErrorCode::not_found,
              what_became_of(*subject.gone) + " Ask with an earlier --at, or see `tfreach history`.");
}

Subject resolve_even_if_gone(Session& session, std::string_view text) {
  if (text.empty()) throw Error(ErrorCode::usage, "the subject is empty. Give [WORKSPACE:]ADDRESS or a cloud id.");
  std::vector<Subject> found = find_subjects(session, text);
  // A data source that last read the object, or a policy that borrows its id, does not keep it alive.
  if (std::ranges::all_of(found, [](const Subject& one) { return one.kind == Subject::Kind::instance; })) {
    if (std::vector<Subject> gone = find_by_gone_identifier(session, text); !gone.empty()) found = std::move(gone);
  }
  if (found.empty()) throw unknown_subject(session, text);
  if (found.size() > 1) throw ambiguous_subject(text, found);
  if (const auto& gone = found[0].gone)
    session.gone_subjects().push_back(what_became_of(*gone) + " `tfreach find` shows who still holds it.");
  return std::move(found[0]);
}

Error ambiguous_subject(std::string_view text, const std::vector<Subject>& found) {
  constexpr std::size_t kMostListed = 20;
  std::string message = fmt::format("{} is ambiguous. Give one of these {}:", text, found.size());
  for (std::size_t i = 0; i < std::min(found.size(), kMostListed); ++i) message += "\n  " + to_string(found[i]);
  if (found.size() > kMostListed) message += fmt::format("\n  and {} more", found.size() - kMostListed);
  return Error(ErrorCode::ambiguous, message);
}

std::optional<Subject> resolve_if_given(Session& session, const std::optional<std::string>& text) {
  return text ? std::optional(resolve_subject(session, *text)) : std::nullopt;
}

std::vector<std::string> workspaces_of(const std::optional<Subject>& subject) {
  return subject ? std::vector{subject->workspace} : std::vector<std::string>();
}

SubjectName read_subject_name(Session& session, std::string_view text) {
  const SubjectSplit split = splits_of(session, text).back();
  const std::optional<Address> address = parse_address(split.rest);
  return {split.workspace_id ? std::optional<std::string>(split.workspace) : std::nullopt,
          address ? to_string(*address) : std::string(split.rest)};
}

std::int64_t resolve_workspace(Session& session, std::string_view name) {
  if (const auto id = find_workspace(session, name)) return *id;
  throw unknown_workspace(session, name);
}

}  // namespace tfreach::query
