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

void add_once(std::multimap<std::string, std::string>& workspaces, const std::string& name, const std::string& before,
              const std::string& after) {
  workspaces.emplace(before, name);
  if (after != before) workspaces.emplace(after, name);
}

}  // namespace

EstateLinks::EstateLinks(std::vector<StoredLink> links, const Trees& trees) : trees_(trees) {
  for (StoredLink& link : links) {
    if (link.producer != link.workspace) producers_[link.workspace].insert(link.producer);
    by_reader_[{link.workspace, link.reader}].push_back(std::move(link));
  }
  for (const auto& [name, twice] : trees.workspaces()) {
    // A reader that the edit leaves alone still names the producer as the base has it.
    add_once(by_state_, name, state_of(twice.first()), state_of(twice.last()));
    add_once(by_root_, name, twice.first().root, twice.last().root);
    add_once(by_defined_name_, name, twice.first().name, twice.last().name);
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

std::string EstateLinks::with_name(const std::string& name) const {
  return by_defined_name_.contains(name) && !trees_.workspaces().contains(name) ? only(by_defined_name_, name) : name;
}

std::vector<std::string> EstateLinks::reached_in_order() const {
  std::vector<std::string> names;
  for (const auto& [name, defined] : trees_.workspaces()) names.push_back(name);
  // One more vertex stands for the edit, which each edited workspace reads.
  const auto edit = static_cast<Vertex>(names.size());
  Digraph reads(names.size() + 1);
  for (Vertex vertex = 0; vertex < edit; ++vertex) {
    const DefinedTwice& defined = trees_.workspaces().at(names[vertex]);
    if (defined.is_edited || defined.may_read_edit) reads[vertex].push_back(edit);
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
