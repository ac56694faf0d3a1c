#include "ingest/analysis/moves/identifiers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "schema/conventions.hpp"

namespace tfreach::ingest::moves {
namespace {

constexpr std::size_t kShortestIdentifier = 3;
constexpr std::size_t kShortestInsideText = 8;

// Whether the attribute repeats another, as the `output` of a `terraform_data` does. It then says what the object is
// like, and not which it is.
bool is_copy(const Json& object, std::string_view name) {
  const Json value = object[name];
  const auto members = object.members();
  return std::any_of(members.begin(), members.end(), [&](const auto& m) { return m.key != name && m.value == value; });
}

}  // namespace

Identifiers::Identifiers(const Workspace& workspace, const std::vector<Flow>& flows,
                         const std::vector<Summary>& summaries) {
  std::map<std::uint32_t, std::set<std::string_view>> computed;  // by type: other attributes that dependents read
  for (const Flow& flow : flows) {
    if (flow.producer.is_instance() && flow.set_by == SetBy::unset) {
      computed[summaries[flow.producer.instance()].type].insert(root_of(flow.attribute));
    }
  }
  for (InstanceId object{}; object < summaries.size(); ++object) {
    if (!summaries[object].is_object) continue;
    const Json& values = workspace.values[object].before;
    const auto add = [&](std::string_view name) {
      const Json value = values[name];
      if (!value.is_string() || value.text().size() < kShortestIdentifier) return;
      auto& owners = owners_[value.text()];
      if (owners.empty() || owners.back() != object) owners.push_back(object);
      if (name == "id" && value.text().size() >= kShortestInsideText) ids_.add(value.text());
    };
    for (const std::string_view name : names_under(Convention::identity)) add(name);
    for (const std::string_view name : computed[summaries[object].type]) {
      if (!is_copy(values, name)) add(name);
    }
  }
  for (auto& [text, owners] : owners_) {
    if (owners.size() == 1) continue;
    std::map<std::uint32_t, int> of_type;
    for (const InstanceId owner : owners) ++of_type[summaries[owner].type];
    std::erase_if(owners, [&](InstanceId owner) { return of_type[summaries[owner].type] > 1; });
  }
}

std::vector<Identifiers::Mention> Identifiers::find(std::string_view text) const {
  std::vector<Mention> mentions;
  const auto note = [&](std::size_t begin, std::size_t size) {
    const auto found = owners_.find(text.substr(begin, size));
    if (found == owners_.end() || found->second.empty()) return false;
    mentions.push_back({begin, size, found->second});
    return true;
  };
  if (note(0, text.size())) return mentions;
  std::size_t done = 0;
  for (const TextIndex::Occurrence& found : ids_.find_in(text)) {
    if (found.begin >= done && note(found.begin, found.value.size())) done = found.end;
  }
  return mentions;
}

}  // namespace tfreach::ingest::moves
