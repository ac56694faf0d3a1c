#include "preview/estate_links.hpp"

#include <algorithm>
#include <numeric>

#include "ingest/workspace/state_location.hpp"
#include "schema/digraph.hpp"

namespace tfreach::preview {
namespace {

std::string only(const std::multimap<std::string, std::string>& workspaces, const std::string& key) {
  return workspaces.count(key) == 1 ? workspaces.find(key)->second : "";
}

}  // namespace

EstateLinks::EstateLinks(std::vector<StoredLink> links, const Trees& trees) : trees_(trees) {
  for (StoredLink& link : links) {
    if (link.producer != link.workspace) producers_[link.workspace].insert(link.producer);
    by_reader_[{link.workspace, link.reader}].push_back(std::move(link));
  }
  for (const auto& [name, twice] : trees.workspaces()) {
    const ingest::DefinedWorkspace& defined = twice.edited ? *twice.edited : twice.base.value();
    ingest::Backend backend = defined.backend.value_or(ingest::Backend{.type = "local"});
    if (!defined.cli_workspace.empty()) backend.settings[ingest::kWorkspaceSetting] = defined.cli_workspace;
    by_state_.emplace(to_string(locate_state(backend, defined.root)), name);
    by_root_.emplace(defined.root, name);
  }
}

std::span<const StoredLink> EstateLinks::of_reader(const std::string& workspace, const Address& reader) const {
  const auto found = by_reader_.find({workspace, to_string(reader)});
  return found != by_reader_.end() ? std::span(found->second) : std::span<const StoredLink>();
}

const std::set<std::string>& EstateLinks::producers_of(const std::string& workspace) const {
  static const std::set<std::string> kNone;
  const auto found = producers_.find(workspace);
  return found != producers_.end() ? found->second : kNone;
}

std::string EstateLinks::with_backend(const ingest::Backend& backend, const std::string& root) const {
  const std::string state = to_string(locate_state(backend, root));
  return ingest::is_unknown(state) ? "" : only(by_state_, state);
}

std::string EstateLinks::with_root(const std::string& root) const { return only(by_root_, root); }

std::vector<std::string> EstateLinks::reached_in_order() const {
  std::vector<std::string> names;
  for (const auto& [name, defined] : trees_.workspaces()) names.push_back(name);
  // One more vertex stands for the edit, which each edited workspace reads.
  const auto edit = static_cast<Vertex>(names.size());
  Digraph reads(names.size() + 1);
  for (Vertex vertex = 0; vertex < edit; ++vertex) {
    if (trees_.workspaces().at(names[vertex]).is_edited) reads[vertex].push_back(edit);
    for (const std::string& producer : producers_of(names[vertex])) {
      const auto found = std::ranges::lower_bound(names, producer);
      if (found != names.end() && *found == producer) reads[vertex].push_back(found - names.begin());
    }
  }
  std::vector<Vertex> reached = reachable(reversed(reads), edit, reads.size());
  std::erase(reached, edit);
  const Components components = strong_components(reads);
  std::ranges::stable_sort(reached, {}, [&](Vertex vertex) { return components.of[vertex]; });
  std::vector<std::string> ordered;
  ordered.reserve(reached.size());
  for (const Vertex vertex : reached) ordered.push_back(names[vertex]);
  return ordered;
}

}  // namespace tfreach::preview
