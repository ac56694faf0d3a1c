#include "query/subject_split.hpp"

namespace tfreach::query {

std::optional<std::int64_t> find_workspace(Session& session, std::string_view name) {
  const Table found = session.look_up(
      "SELECT workspace.id FROM workspace CROSS JOIN _export ON _export.id = workspace.id << 32 WHERE name = :name",
      {{"name", name}});
  return found.empty() ? std::nullopt : std::optional(found[0]["id"].integer());
}

std::vector<SubjectSplit> splits_of(Session& session, std::string_view text) {
  std::vector<SubjectSplit> splits{{.rest = text}};
  for (std::size_t colon = text.find(':'); colon != std::string_view::npos; colon = text.find(':', colon + 1)) {
    const std::string_view name = text.substr(0, colon);
    if (const auto id = find_workspace(session, name)) splits.push_back({id, name, text.substr(colon + 1)});
  }
  return splits;
}

}  // namespace tfreach::query
