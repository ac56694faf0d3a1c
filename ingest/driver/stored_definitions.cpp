#include "ingest/driver/stored_definitions.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "ingest/workspace/state_location.hpp"
#include "schema/json_writer.hpp"
#include "store/rename.hpp"
#include "store/same_state.hpp"
#include "store/writer.hpp"

namespace tfreach::ingest {
namespace {

// A workspace of a checkout, in the terms in which the store keeps it.
class StoredForm {
 public:
  explicit StoredForm(const WorkspaceFiles& files)
      : defined_(*files.defined),
        repository_(files.estate->repository),
        backend_config_(json_strings(defined_.backend_config)),
        var_files_(json_strings(defined_.var_files)) {
    if (defined_.backend) identity_.backend = stored_backend(locate_state(*defined_.backend, ""));
  }

  bool is(const store::StoredWorkspace& stored) const {
    if (identity_.differs(stored.identity)) return false;
    const bool has_backend = identity_.has_backend_of(stored.identity);
    if (stored.root.empty()) return stored.name == defined_.name;
    const auto selected = [](const std::string& name) { return name == "default" ? std::string() : name; };
    if (selected(stored.cli_workspace) != selected(defined_.cli_workspace)) return false;
    // Any two checkouts may have a root of one path.
    return has_backend || (stored.root == defined_.root && stored.backend_config == backend_config_ &&
                           stored.var_files == var_files_ && stored.repository == repository_ &&
                           (!repository_.empty() || stored.name == defined_.name));
  }

 private:
  const DefinedWorkspace& defined_;
  std::string repository_;
  std::string backend_config_;
  std::string var_files_;
  store::StateIdentity identity_;
};

}  // namespace

void follow_definitions(store::Writer& writer, std::vector<WorkspaceFiles>& workspaces) {
  if (std::none_of(workspaces.begin(), workspaces.end(), [](const auto& files) { return files.defined.has_value(); }))
    return;
  std::vector<store::StoredWorkspace> stored = store::StateComparer(writer.database()).workspaces();
  std::set<std::string> known;
  for (const store::StoredWorkspace& one : stored) known.insert(one.name);
  std::set<std::string> in_run;
  for (const WorkspaceFiles& files : workspaces) in_run.insert(files.name);
  std::erase_if(stored, [&](const store::StoredWorkspace& one) { return in_run.contains(one.name); });
  for (WorkspaceFiles& files : workspaces) {
    if (!files.defined || files.has_root_alone || known.contains(files.name)) continue;
    const auto is_same = [form = StoredForm(files)](const store::StoredWorkspace& one) { return form.is(one); };
    if (std::count_if(stored.begin(), stored.end(), is_same) != 1) continue;
    const auto same = std::find_if(stored.begin(), stored.end(), is_same);
    const auto is_state = [](const InputFile& file) { return file.kind == DocumentKind::raw_state; };
    const bool has_state = std::any_of(files.exports.begin(), files.exports.end(), is_state);
    if (!same->inputs.show_instances() && (has_state || files.is_left_over)) {
      store::rename_workspace(writer.database(), same->name, files.name, false);
      files.notices.push_back("renamed from " + same->name +
                              ", the name that its source alone had; its history is kept");
    } else if (!has_state && (files.exports.empty() || !same->inputs.plan || same->name == files.defined->name)) {
      // Another plan of the same root, under a name of its own, may be that of another CLI workspace.
      files.name = same->name;
    }
    stored.erase(same);
  }
}

void spare_stored_states(store::Writer& writer, Discovery& found) {
  const auto is_left_over = [](const WorkspaceFiles& files) { return files.is_left_over; };
  if (std::none_of(found.workspaces.begin(), found.workspaces.end(), is_left_over)) return;
  const store::StateComparer states(writer.database());
  std::set<std::string> with_state;
  for (const store::StoredWorkspace& one : states.workspaces()) {
    if (one.inputs.show_instances()) with_state.insert(one.name);
  }
  const auto is_spared = [&](const WorkspaceFiles& files) {
    return files.is_left_over && with_state.contains(files.name);
  };
  for (const WorkspaceFiles& files : found.workspaces) {
    if (!is_spared(files)) continue;
    found.unstored.push_back(
        {files.name, files.defined->root,
         "there is no plan or state, so the snapshot in the store, which has one, is kept. Run `tfreach ingest STATES "
         "--source CHECKOUT`, or pass --force to do without its instances"});
  }
  std::erase_if(found.workspaces, is_spared);
}

}  // namespace tfreach::ingest
