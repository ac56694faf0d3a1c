#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/columns.hpp"
#include "query/gaps.hpp"
#include "query/session.hpp"

namespace tfreach::query {

// A place where an object has, or had, what was searched for.
struct Occurrence {
  std::string workspace;
  std::string address;
  std::string attribute;
  std::string value;
  std::optional<std::string> owner;  // whom to ask about the object
  std::string term;                  // that was searched for
};

struct Owner : Occurrence {
  std::optional<std::string> deposed;
  Action action;
  bool in_state = false;  // false for an object that is only planned
  TFREACH_COLUMNS(workspace, address, attribute, value, deposed, action, in_state, owner, term)
};

struct Holder : Occurrence {
  std::optional<std::string> deposed;
  Action action;
  bool pasted = false;  // no reference keeps it up to date
  TFREACH_COLUMNS(workspace, address, attribute, value, deposed, action, pasted, owner, term)
};

struct FormerOwner : Occurrence {
  std::optional<std::string> last_seen_at;
  std::string gone_at;                     // the first capture without it
  std::optional<std::string> replaced_by;  // the next value at that address
  TFREACH_COLUMNS(workspace, address, attribute, value, last_seen_at, gone_at, replaced_by, owner, term)
};

// How a value is like a term that it does not equal.
enum class NearMatch {
  letter_case,
  prefix,  // the term is its beginning, as with an id that was cut off
  part,
  address,  // the term is a part of the instance's address
  assumed_role,
  bucket_object,
  host_name,  // `ip-10-0-1-4`
  within,     // the value is a part of the term, as a function's ARN is of its version's
  subnet,     // the term is an IP address in its range
  network,    // the same, where the address is in no subnet
};
constexpr auto names_of(NearMatch) {
  return name_list("case", "prefix", "part", "address", "assumed_role", "bucket_object", "host_name", "within",
                   "subnet", "network");
}

struct Near : Occurrence {
  NearMatch match{};
  std::optional<std::string> gone_at;  // if the object no longer has the value
  TFREACH_COLUMNS(workspace, address, attribute, value, match, owner, term, gone_at)
};

struct FindRequest {
  std::vector<std::string> terms;  // each an id, an ARN, a name, an IP address, a host name or `TAG=VALUE`
  std::string text;                // an alert or log lines, as text or JSON, whose identifiers are further terms
};

// Where an identifier, a name or a tag stands in the estate.
struct FoundTerm {
  std::string term;
  std::vector<Owner> owners;
  std::vector<Holder> holders;
  std::vector<FormerOwner> former_owners;
  std::vector<Near> near;  // the best few, where nothing has or had the term as its own
  std::size_t near_left_out = 0;

  bool is_owned() const { return !owners.empty() || !former_owners.empty(); }
  bool is_exact() const { return is_owned() || !holders.empty(); }
  bool is_unmatched() const { return !is_exact() && near.empty(); }
};

struct Found {
  std::vector<FoundTerm> terms;  // each once, as they were given; none if the text has no identifier
  Gaps gaps;
};

inline constexpr std::size_t kLongestAlert = 8 << 20;
inline constexpr std::size_t kMostTerms = 1000;

// Throws an Error for a request that is empty or exceeds one of those limits.
Found find(Session& session, const FindRequest& request);

// A term of the form `TAG=VALUE`.
struct TagTerm {
  std::string step;  // how the tag's path ends: `.Team` or `["cost centre"]`
  std::string value;
};
std::optional<TagTerm> as_tag(const std::string& term);

// The exact matches of one term.
FoundTerm find_exactly(Session& session, const std::string& term);

// An owner with its ids in the store, for the questions that start from an identifier.
struct OwnerId {
  std::int64_t id = 0;
  std::int64_t node = 0;
  std::string workspace;
  std::string address;
  std::string deposed;
  TFREACH_COLUMNS(id, node, workspace, address, deposed)
};

// Just the owners that `find` lists.
std::vector<OwnerId> owners_of(Session& session, const std::string& term);

// The identifiers of an instance that no other object has.
std::vector<std::string> aliases_of(Session& session, std::int64_t instance, const std::string& deposed = "");

// A holder with the id of its instance.
struct HolderId : Holder {
  std::int64_t id = 0;
  TFREACH_COLUMNS(workspace, address, attribute, value, deposed, action, pasted, owner, id)
};

// Each place that holds one of these identifiers.
std::vector<HolderId> holders_of(Session& session, const std::vector<std::string>& identifiers);

// An identifier that an object had, and that none has now.
struct GoneId : FormerOwner {
  std::int64_t id = 0;  // of the address, at which there may be another object or none
  Timestamp valid_to = 0;
  std::vector<std::string> identifiers;  // the value, and the others that went with it
  TFREACH_COLUMNS(workspace, address, attribute, value, last_seen_at, gone_at, replaced_by, owner, term, id, valid_to)
};

// The last objects that had the identifier, in that workspace if one is given. None if an object still has it.
std::vector<GoneId> last_owners_of(Session& session, const std::string& term, std::optional<std::int64_t> workspace);

}  // namespace tfreach::query
