#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/columns.hpp"
#include "query/session.hpp"
#include "schema/link.hpp"

namespace tfreach::query {

// A row of the `links` view.
struct Link {
  std::string workspace;
  std::string consumer;
  std::string argument;
  std::string producer_workspace;
  std::string producer;
  std::string attribute;
  LinkKind kind = LinkKind::remote_state;
  LinkEvidence evidence = LinkEvidence::backend;
  TFREACH_COLUMNS(workspace, consumer, argument, producer_workspace, producer, attribute, kind, evidence)
};

enum class NoLinkReason { unresolved, ambiguous, missing_output };
constexpr auto names_of(NoLinkReason) { return name_list("unresolved", "ambiguous", "missing-output"); }

// A row of the `unresolved_links` view.
struct UnresolvedLink {
  std::string workspace;
  std::string address;
  std::optional<std::string> argument;
  LinkKind kind = LinkKind::remote_state;
  NoLinkReason reason = NoLinkReason::unresolved;
  std::optional<std::string> target;
  Cell candidates;  // a JSON array of the names of workspaces
  TFREACH_COLUMNS(workspace, address, argument, kind, reason, target, candidates)
};

struct Stated {
  std::string workspace;
  std::optional<std::string> reader;  // none for mere order
  std::string producer_workspace;
  StatedBy evidence = StatedBy::user;
  bool in_effect = false;  // both ends are in the store
  TFREACH_COLUMNS(workspace, reader, producer_workspace, evidence, in_effect)
};

struct Links {
  std::vector<Link> links;
  std::vector<UnresolvedLink> unresolved;
  std::vector<Stated> stated;
};

// The links with either end in the workspace, or all links if none is given.
Links list_links(Session& session, std::optional<std::int64_t> workspace);

// The same, but only what was stated.
std::vector<Stated> stated_links(Session& session, std::optional<std::int64_t> workspace);

// The remote-state readers without a producer, as a JSON array.
Cell ids_of_unlinked_readers(Session& session);

struct SomeReaders {
  std::vector<std::string> first_few;  // as `WORKSPACE:ADDRESS`
  std::size_t total = 0;
};

// The remote-state readers without a producer, outside these workspaces.
SomeReaders unlinked_readers_outside(Session& session, const std::vector<std::string>& workspaces);

}  // namespace tfreach::query
