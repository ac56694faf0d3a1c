#include "preview/trees.hpp"

#include "ingest/read/estate/estate.hpp"
#include "schema/error.hpp"

namespace tfreach::preview {
namespace {

void read_tree(const std::shared_ptr<const ingest::Estate>& estate,
               const std::optional<ingest::DefinedWorkspace>& defined, std::optional<ingest::Inputs>& inputs,
               std::string& problem) {
  try {
    if (defined) inputs.emplace(ingest::read_defined(estate, *defined));
  } catch (const WorkspaceError& error) {
    problem = error.what();
  }
}

}  // namespace

Trees::Trees(query::Session& session, const Request& request)
    : base_(std::make_shared<ingest::Estate>(ingest::read_estate(request.from))),
      edited_(std::make_shared<ingest::Estate>(ingest::read_estate(request.checkout))) {
  for (const ingest::DefinedWorkspace& defined : base_->workspaces) workspaces_[defined.name].base = defined;
  for (const ingest::DefinedWorkspace& defined : edited_->workspaces) workspaces_[defined.name].edited = defined;
  for (auto& [name, defined] : workspaces_) defined.is_edited = true;
  const query::Table stored = session.look_up("SELECT workspace, root FROM workspaces WHERE root NOT NULL");
  for (const query::Row row : stored) {
    if (workspaces_.contains(row["workspace"].text())) continue;
    const auto at_root = std::ranges::find_if(
        workspaces_, [&](const auto& one) { return one.second.base && one.second.base->root == row["root"].text(); });
    if (at_root == workspaces_.end()) continue;
    auto renamed = workspaces_.extract(at_root);
    renamed.key() = row["workspace"].text();
    workspaces_.insert(std::move(renamed));
  }
}

Sources Trees::read(const std::string& workspace) const {
  const DefinedTwice& defined = workspaces_.at(workspace);
  Sources sources;
  read_tree(base_, defined.base, sources.base, sources.base_problem);
  read_tree(edited_, defined.edited, sources.edited, sources.edited_problem);
  return sources;
}

}  // namespace tfreach::preview
