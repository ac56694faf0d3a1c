#include "query/gaps/readers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "query/gaps/ambiguous_lookups.sql.hpp"
#include "query/gaps/doubtful_readers.sql.hpp"
#include "query/gaps/published_outputs.sql.hpp"
#include "query/gaps/unlinked_reads.sql.hpp"
#include "query/json.hpp"
#include "query/links/links.hpp"
#include "schema/link.hpp"

namespace tfreach::query {
namespace {

using Names = std::set<std::string>;

struct PublishedState {
  std::string location;  // empty unless its backend is known in full
  Names outputs;
  Names changed;  // the outputs that the change reaches
};

struct UnlinkedRead {
  std::string location;  // with a `?` for each part that is not known
  bool has_source = false;
  Names outputs;     // that it uses; without source, only some of them
  Names candidates;  // the workspaces that it fits
};

bool have_one_in_common(const Names& a, const Names& b) {
  return std::ranges::any_of(a, [&](const std::string& name) { return b.contains(name); });
}

// Whether the state that is read is surely not the one that is written. Only another bucket or another file name proves
// that: the path between the two varies with the Terraform workspace, and a local path with the directory.
bool is_elsewhere(std::string_view read, std::string_view written) {
  const std::size_t scheme = written.find("://");
  if (scheme == std::string_view::npos || read.empty() || read.find('?') != std::string_view::npos) return false;
  const std::string_view bucket = written.substr(0, written.find('/', scheme + 3));
  const std::string_view file = written.substr(written.rfind('/') + 1);
  return !read.starts_with(bucket) || read.find(file) == std::string_view::npos;
}

bool may_read_a_change(const UnlinkedRead& read, const std::string& workspace, const PublishedState& state) {
  if (read.candidates.empty() ? is_elsewhere(read.location, state.location) : !read.candidates.contains(workspace)) {
    return false;
  }
  const bool may_use_any = read.outputs.empty() || read.outputs.contains(kEveryOutput);
  return may_use_any || have_one_in_common(read.outputs, read.has_source ? state.changed : state.outputs);
}

// The states that have a changed output, by workspace.
std::map<std::string, PublishedState> changed_states(Session& session, const std::vector<std::string>& workspaces,
                                                     const NodeFilter& filter) {
  std::map<std::string, PublishedState> states;
  for (const Row row : session.look_up(embedded::published_outputs_sql, {{"workspaces", json_array(workspaces)}})) {
    PublishedState& state = states[row["workspace"].text()];
    state.location = row["backend"].text();
    state.outputs.insert(row["output"].text());
    if (!filter || filter(row["node"].integer())) state.changed.insert(row["output"].text());
  }
  std::erase_if(states, [](const auto& entry) { return entry.second.changed.empty(); });
  return states;
}

// By the reader's workspace and address.
std::map<std::pair<std::string, std::string>, UnlinkedRead> unlinked_reads(Session& session, const Cell& readers) {
  std::map<std::pair<std::string, std::string>, UnlinkedRead> reads;
  for (const Row row : session.look_up(embedded::unlinked_reads_sql, {{"readers", readers}})) {
    UnlinkedRead& read = reads[{row["workspace"].text(), row["address"].text()}];
    read.location = row["location"].text();
    read.has_source = row["has_source"].integer() != 0;
    if (!row["output"].text().empty()) read.outputs.insert(row["output"].text());
    if (!row["candidate"].text().empty()) read.candidates.insert(row["candidate"].text());
  }
  return reads;
}

}  // namespace

Gaps possible_readers(Session& session, const std::vector<std::string>& workspaces, const NodeFilter& filter) {
  const Cell readers = ids_of_unlinked_readers(session);
  if (readers.text() == "[]") return {};
  const std::map<std::string, PublishedState> states = changed_states(session, workspaces, filter);
  if (states.empty()) return {};
  Gaps gaps;
  for (const auto& [reader, read] : unlinked_reads(session, readers)) {
    const auto& [workspace, address] = reader;
    for (const auto& [producer, state] : states) {
      if (producer == workspace || !may_read_a_change(read, producer, state)) continue;
      const auto code = read.candidates.empty() ? Gap::Code::possible_reader : Gap::Code::ambiguous_reader;
      gaps.push_back({code, workspace, {fmt::format("{}:{}", workspace, address)}});
      break;
    }
  }
  return gaps;
}

Gaps ambiguous_lookups(Session& session, const std::vector<std::int64_t>& instances) {
  Gaps gaps;
  for (const Row row : session.look_up(embedded::ambiguous_lookups_sql, {{"instances", json_array(instances)}})) {
    const std::string workspace = row["workspace"].text();
    gaps.push_back({Gap::Code::ambiguous_reader, workspace, {workspace + ':' + row["address"].text()}});
  }
  return gaps;
}

DoubtfulReaders doubtful_readers(Session& session, const std::vector<std::string>& workspaces) {
  if (workspaces.empty()) return {};
  const Table rows = session.look_up(embedded::doubtful_readers_sql, {{"workspaces", json_array(workspaces)}});
  return {rows.integers("id"), rows.texts("workspace")};
}

}  // namespace tfreach::query
