#include "ingest/read/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "ingest/read/discovery/pairing.hpp"
#include "ingest/read/dot/steps.hpp"
#include "ingest/read/plan/plan.hpp"
#include "ingest/read/source/provider_versions.hpp"
#include "ingest/read/source/recorded_backend.hpp"
#include "ingest/read/source/source.hpp"
#include "ingest/read/source/var_files.hpp"
#include "ingest/read/source/workspace_name.hpp"
#include "ingest/read/state/raw_state.hpp"
#include "ingest/read/state/state_json.hpp"
#include "ingest/read/stated_inputs.hpp"
#include "ingest/read/terragrunt/unit_input.hpp"
#include "ingest/workspace/blocks.hpp"
#include "ingest/workspace/pending_moves.hpp"
#include "ingest/workspace/providers.hpp"
#include "schema/error.hpp"
#include "schema/json_writer.hpp"

namespace tfreach::ingest {
namespace {

void add_input(Workspace& workspace, Origin origin) {
  const auto place = std::lower_bound(workspace.inputs.begin(), workspace.inputs.end(), origin);
  if (place == workspace.inputs.end() || *place != origin) workspace.inputs.insert(place, origin);
}

// Reads a workspace's files, one document in memory at a time.
class InputReader {
 public:
  InputReader(const WorkspaceFiles& files, const ReadOptions& options, std::vector<std::string>& notices,
              Workspace& workspace)
      : files_(files), options_(options), notices_(notices), workspace_(workspace) {
    if (files.defined && files.defined->is_unit) {
      const UnitRequest request{.disk = disk(),
                                .checkout = files.estate->directory,
                                .root = files.defined->root,
                                .named_var_files = files.defined->var_files,
                                .exports_by_root = files.exports_by_root.get(),
                                .max_size = options.max_size,
                                .names_unknowns = options.is_compared};
      unit_.emplace(request, *options.unit_cache);
      digest_.add(unit_->observed());
    }
    digest_.add(enum_name(options.kept));
    describe_root();
    add_stated_inputs(files, options, workspace, digest_);
    workspace.may_be_unit = options.has_unit_graph;
    if (options.has_unit_graph) digest_.add("with a graph of units");
  }

  Inputs inputs() { return {std::move(workspace_), digest_, data_files_}; }

  // Gives the digest what `read_plan_and_state`, `read_graphs` and `read_configuration` would, in the same order, but
  // fills in no workspace. Whatever is added to those must be added here, or no input will ever count as unchanged.
  std::optional<Source> skim() {
    bool has_values = false;
    for (const DocumentKind kind : {DocumentKind::plan, DocumentKind::state, DocumentKind::raw_state}) {
      const InputFile* file = only(kind);
      if (file != nullptr) load(*file);
      has_values = has_values || file != nullptr;
    }
    if (const InputFile* saved = only(DocumentKind::saved_plan)) load_saved(*saved, !has_values);
    for (const InputFile& file : files_.exports) {
      if (file.kind == DocumentKind::graph) load(file);
    }
    std::optional<Source> parsed = parse_source(source());
    note_source(parsed);
    digest_.add(load_lock_file(source()));
    load_variables();
    workspace_of_state();
    return parsed;
  }

  void read_plan_and_state() {
    if (const InputFile* plan = only(DocumentKind::plan)) {
      read_plan(load(*plan), workspace_);
      add_input(workspace_, Origin::plan);
    }
    if (const InputFile* state = only(DocumentKind::state)) {
      const Document document = load(*state);
      read_state_json(document, workspace_);
      workspace_.empty_state = !document.has("values") && workspace_.inputs.empty() && !only(DocumentKind::raw_state);
      add_input(workspace_, Origin::state);
    }
    if (const InputFile* state = only(DocumentKind::raw_state)) {
      read_raw_state(load(*state), workspace_);
      // `terraform state pull` makes up such a state where it finds none.
      workspace_.empty_state = workspace_.instances.empty() && !has_input(workspace_, Origin::plan) &&
                               workspace_.serial == 0 && workspace_.lineage.empty();
      add_input(workspace_, Origin::state);
    }
    if (const InputFile* saved = only(DocumentKind::saved_plan)) read_saved(*saved);
    if (workspace_.empty_state) {
      workspace_.warn("empty-state",
                      "the state is empty: Terraform prints this when it finds no state, "
                      "as when `terraform show -json` is given no plan file");
    }
  }

  void read_configuration() {
    const std::optional<Source> read = read_source(source(), workspace_);
    note_source(read);
    read_providers(read);
    if (files_.defined) apply_backend(*files_.defined);
    if (auto backend = saved_plan_ ? recorded_backend(saved_plan_->plan) : std::nullopt) {
      workspace_.configuration.backend = std::move(backend);
    }
    if (unit_) {
      unit_->fill(workspace_, source());
    } else {
      assign_root_variables(load_variables(), workspace_, disk());
    }
    workspace_.terraform_workspace = selected_workspace(workspace_.configuration.backend, workspace_of_state());
    if (has_input(workspace_, Origin::plan) && workspace_.configuration.modules.empty()) {
      workspace_.warn("no-configuration",
                      "the plan has no `configuration`, so references between resources may be missing");
    }
    if (workspace_.inputs == std::vector{Origin::state} && is_before(workspace_.terraform_version, 0, 13, 0)) {
      workspace_.warn("old-state",
                      "a state from before Terraform 0.13 omits some dependencies, so answers may be incomplete; "
                      "add the output of `terraform graph`");
    }
  }

  void read_graphs() {
    std::vector<StepGraph>& graphs = workspace_.graphs;
    for (const InputFile& file : files_.exports) {
      if (file.kind != DocumentKind::graph) continue;
      const Document document = load(file);
      const DotGraph graph = parse_dot(document.text, document.name);
      if (graph.dialect == DotGraph::Dialect::foreign) {
        throw WorkspaceError(file.path +
                             ": this graph is not Terraform's; export one with `terraform graph -type=plan`");
      }
      graphs.push_back(read_steps(graph));
      const auto too_deep = [](const Step& step) { return step.address.module.size() > kMaxModuleDepth; };
      if (std::any_of(graphs.back().steps.begin(), graphs.back().steps.end(), too_deep)) {
        throw WorkspaceError(
            fmt::format("{}: modules are nested deeper than the limit of {} levels", file.path, kMaxModuleDepth));
      }
      add_input(workspace_, Origin::dot);
    }
  }

 private:
  const FileSystem& disk() const { return files_.estate ? *files_.estate->disk : whole_disk(); }

  SourceInput source() const {
    const SourceInput input{.saved_plan = saved_plan_ ? &*saved_plan_ : nullptr,
                            .directory = files_.source_directory,
                            .by_terraform = by_terraform_,
                            .is_only_input = files_.exports.empty(),
                            .searched_directory = files_.searched_directory,
                            .disk = &disk(),
                            .installed_by = options_.is_compared ? InstalledBy::source : InstalledBy::call,
                            .left_out = options_.left_out};
    return unit_ ? unit_->with_module(input) : input;
  }

  // What the checkout says of the workspace. Its revision is left out, as that alone changes no snapshot.
  void describe_root() {
    if (const std::optional<DefinedWorkspace>& defined = files_.defined) {
      workspace_.root = defined->root;
      workspace_.owner = defined->owner;
      workspace_.repository = files_.estate->repository;
      workspace_.backend_config = defined->backend_config;
      workspace_.named_var_files = defined->var_files;
      workspace_.cli_workspace = defined->cli_workspace;
      if (defined->backend) digest_.add(*defined->backend);
    } else if (!files_.source_directory.empty()) {
      std::error_code error;
      const std::string root = std::filesystem::relative(files_.source_directory, files_.searched_directory, error);
      workspace_.root = root.empty() || files_.searched_directory.empty() ? "." : root;
    }
    digest_.add(json_strings({workspace_.root, workspace_.owner, workspace_.repository, workspace_.cli_workspace,
                              json_strings(workspace_.backend_config), json_strings(workspace_.named_var_files)}));
  }

  void apply_backend(const DefinedWorkspace& defined) {
    if (!defined.backend) return;
    Backend& backend = workspace_.configuration.backend.emplace(*defined.backend);
    if (!defined.cli_workspace.empty()) backend.settings[kWorkspaceSetting] = defined.cli_workspace;
  }

  void read_providers(const std::optional<Source>& read) {
    if (read) read_provider_constraints(read->modules, workspace_);
    std::string lock_file = load_lock_file(source());
    digest_.add(lock_file);
    read_lock_file(std::move(lock_file), workspace_);
    std::set<std::string_view> sources;
    for (const RecordedInstance& instance : workspace_.instances) sources.insert(instance.provider);
    sources.erase("");
    for (const std::string_view one : sources) provider_entry(workspace_.providers, one);
    add_implied_providers(workspace_);
  }

  void note_source(const std::optional<Source>& read) {
    if (!read) return digest_.spoil();
    digest_.add(read->modules);
    data_files_ = read->data_files;
  }

  // A plan holds the values that it was made with, so then the files play no part. A unit finds its own.
  std::vector<VarFile> load_variables() {
    if (only(DocumentKind::plan) != nullptr || unit_) return {};
    std::vector<VarFile> loaded = load_var_files(files_.source_directory, files_.var_files, disk());
    for (const auto& [file, problem] : loaded) {
      digest_.add(file.name);
      digest_.add(file.text);
      digest_.add(problem);
    }
    return loaded;
  }

  std::string workspace_of_state() {
    const InputFile* state = only(DocumentKind::raw_state);
    std::string name = state == nullptr || state->content ? "" : workspace_in_path(state->path);
    if (!workspace_.cli_workspace.empty()) name = workspace_.cli_workspace;
    digest_.add(name);
    return name;
  }

  void load_saved(const InputFile& file, bool with_state) {
    saved_plan_ = read_saved_plan(file.path, load_bytes(file, options_.max_size), options_.max_size, with_state);
    digest_.add(with_state ? "saved plan with its state" : "saved plan");
    digest_.add(*saved_plan_);
  }

  // The state in a saved plan is read only if there is no other, since the plan JSON has the same one.
  void read_saved(const InputFile& file) {
    const bool has_plan = has_input(workspace_, Origin::plan);
    load_saved(file, workspace_.inputs.empty() || workspace_.empty_state);
    if (!saved_plan_->state.empty()) {
      read_raw_state(find_document(std::move(saved_plan_->state), file.path + ": tfstate"), workspace_);
      add_input(workspace_, Origin::state);
      workspace_.empty_state = false;
    }
    if (has_plan && !workspace_.serial) read_saved_flags(file);
    if (!has_plan) {
      workspace_.warn("no-actions",
                      "only Terraform can read the changes in a saved plan; `terraform show -json` exports them");
    }
  }

  // The order of an apply depends on whether an object to delete has create_before_destroy. The plan JSON leaves that
  // out, but the state in the saved plan has it.
  void read_saved_flags(const InputFile& file) {
    const auto is_deleted = [](const RecordedInstance& one) { return one.action() == Action::destroy; };
    if (std::ranges::none_of(workspace_.instances, is_deleted)) return;
    Workspace saved;
    try {
      SavedPlan plan = read_saved_plan(file.path, load_bytes(file, options_.max_size), options_.max_size, true);
      read_raw_state(find_document(std::move(plan.state), file.path + ": tfstate"), saved);
    } catch (const WorkspaceError&) {
      return;  // Nothing else needs this state, and `cycles` has a gap where the flags matter.
    }
    workspace_.has_saved_flags = true;
    for (RecordedInstance& instance : workspace_.instances) {
      if (!is_deleted(instance) || !instance.deposed.empty()) continue;
      const std::optional<InstanceId> same = saved.find_instance(instance.address);
      instance.create_before_destroy = same && saved.instances[*same].create_before_destroy;
      workspace_.has_saved_flags = workspace_.has_saved_flags && same;
    }
  }

  const InputFile* only(DocumentKind kind) const {
    const InputFile* found = nullptr;
    for (const InputFile& file : files_.exports) {
      if (file.kind != kind) continue;
      if (found != nullptr) {
        throw WorkspaceError(fmt::format(
            "{} and {} are exports of the same kind for one workspace; remove or rename one", found->path, file.path));
      }
      found = &file;
    }
    return found;
  }

  Document load(const InputFile& file) {
    Document document = load_document(file, options_.max_size);
    if (document.kind != file.kind) {
      throw WorkspaceError(is_export(document.kind) && document.kind != DocumentKind::fragment
                               ? file.path + ": changed while it was being read; ingest it again once it is written"
                               : fmt::format("{}: {}", file.path, explain(document.kind)));
    }
    notices_.insert(notices_.end(), document.notices.begin(), document.notices.end());
    if (document.kind == DocumentKind::plan) by_terraform_ = document.has("applyable");
    digest_.add(document);
    return document;
  }

  const WorkspaceFiles& files_;
  const ReadOptions& options_;
  std::vector<std::string>& notices_;
  Workspace& workspace_;
  InputDigest digest_;
  std::optional<UnitInput> unit_;
  std::optional<SavedPlan> saved_plan_;
  std::shared_ptr<CheckoutFiles> data_files_;
  bool by_terraform_ = false;  // OpenTofu's plans do not say whether they can be applied
};

void require_no_problem(const WorkspaceFiles& files) {
  if (!files.problem.empty()) throw WorkspaceError(files.problem);
  for (const InputFile& file : files.exports) {
    if (!file.problem.empty()) throw WorkspaceError(file.problem);
  }
}

}  // namespace

InputDigest Inputs::digest() const {
  InputDigest all = before_analysis;
  if (data_files) all.add(*data_files);
  return all;
}

Inputs read_inputs(const WorkspaceFiles& files, const ReadOptions& options, std::vector<std::string>& notices) {
  require_no_problem(files);
  Workspace workspace;
  workspace.name = files.name;
  InputReader reader(files, options, notices, workspace);
  reader.read_plan_and_state();
  reader.read_graphs();
  reader.read_configuration();
  make_pending_moves(workspace);
  index_blocks(workspace);
  return reader.inputs();
}

Inputs read_defined(const std::shared_ptr<const Estate>& estate, const DefinedWorkspace& defined,
                    const ReadOptions& options) {
  WorkspaceFiles files{.name = defined.name};
  attach_root(files, estate, defined);
  std::vector<std::string> notices;  // only a plan or a state has any
  return read_inputs(files, options, notices);
}

DefinedSource skim_defined(const std::shared_ptr<const Estate>& estate, const DefinedWorkspace& defined,
                           const ReadOptions& options) {
  WorkspaceFiles files{.name = defined.name};
  attach_root(files, estate, defined);
  std::vector<std::string> notices;
  Workspace unused;
  InputReader reader(files, options, notices, unused);
  std::optional<Source> source = reader.skim();
  return {reader.inputs().before_analysis, source ? std::optional(std::move(source->modules)) : std::nullopt};
}

InputDigest digest_inputs(const WorkspaceFiles& files, const ReadOptions& options, const std::string& earlier,
                          std::vector<std::string>& notices) {
  require_no_problem(files);
  Workspace unused;
  InputReader reader(files, options, notices, unused);
  reader.skim();
  const Inputs inputs = reader.inputs();
  if (inputs.data_files) inputs.data_files->replay(InputDigest::journal_in(earlier));
  return inputs.digest();
}

}  // namespace tfreach::ingest
