#include "ingest/pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ingest/analysis/conditions/conditions.hpp"
#include "ingest/analysis/flow/trace_flows.hpp"
#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/analysis/links/links.hpp"
#include "ingest/analysis/moves/audit.hpp"
#include "ingest/analysis/secrets/scrub.hpp"
#include "ingest/analysis/secrets/unmarked_secrets.hpp"
#include "ingest/read/plan/plan.hpp"
#include "ingest/read/source/recorded_backend.hpp"
#include "ingest/read/source/source.hpp"
#include "ingest/read/state/raw_state.hpp"
#include "ingest/read/state/state_json.hpp"
#include "ingest/workspace/draft.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

void add_input(Snapshot& snapshot, Origin origin) {
  const auto place = std::lower_bound(snapshot.inputs.begin(), snapshot.inputs.end(), origin);
  if (place == snapshot.inputs.end() || *place != origin) snapshot.inputs.insert(place, origin);
}

// Reads a workspace's files into its draft, one document in memory at a time.
class InputReader {
 public:
  InputReader(const WorkspaceFiles& files, const ReadOptions& options, std::vector<std::string>& notices, Draft& draft)
      : files_(files), options_(options), notices_(notices), draft_(draft), snapshot_(draft.snapshot) {
    digest_.add(options.keep_values ? "with values" : "without values");
  }

  const InputDigest& digest() const { return digest_; }

  // Loads what the three steps below do, in their order, only for the digest.
  void skim() {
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
    skim_source(source(), digest_);
  }

  void read_plan_and_state() {
    if (const InputFile* plan = only(DocumentKind::plan)) {
      read_plan(load(*plan), draft_);
      add_input(snapshot_, Origin::plan);
    }
    if (const InputFile* state = only(DocumentKind::state)) {
      const Document document = load(*state);
      read_state_json(document, draft_);
      snapshot_.empty_state = !document.has("values") && snapshot_.inputs.empty() && !only(DocumentKind::raw_state);
      add_input(snapshot_, Origin::state);
    }
    if (const InputFile* state = only(DocumentKind::raw_state)) {
      read_raw_state(load(*state), draft_);
      // `terraform state pull` makes up such a state where it finds none.
      snapshot_.empty_state = snapshot_.instances.empty() && !has_input(snapshot_, Origin::plan) &&
                              snapshot_.serial == 0 && snapshot_.lineage.empty();
      add_input(snapshot_, Origin::state);
    }
    if (const InputFile* saved = only(DocumentKind::saved_plan)) read_saved(*saved);
    if (snapshot_.empty_state) {
      draft_.warn("empty-state",
                  "the state is empty: Terraform prints this when it finds no state, "
                  "as when `terraform show -json` is given no plan file");
    }
  }

  void read_configuration() {
    read_source(source(), draft_, digest_);
    if (auto backend = saved_plan_ ? recorded_backend(saved_plan_->plan) : std::nullopt) {
      draft_.configuration.backend = std::move(backend);
    }
    if (has_input(snapshot_, Origin::plan) && draft_.configuration.modules.empty()) {
      draft_.warn("no-configuration",
                  "the plan has no `configuration`, so references between resources may be missing");
    }
    if (snapshot_.inputs == std::vector{Origin::state} && is_before(snapshot_.terraform_version, 0, 13, 0)) {
      draft_.warn("old-state",
                  "a state from before Terraform 0.13 omits some dependencies, so answers may be incomplete; add the "
                  "output of `terraform graph`");
    }
  }

  std::vector<StepGraph> read_graphs() {
    std::vector<StepGraph> graphs;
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
      add_input(snapshot_, Origin::dot);
    }
    return graphs;
  }

 private:
  SourceInput source() const {
    return {saved_plan_ ? &*saved_plan_ : nullptr, files_.source_directory, by_terraform_, files_.exports.empty()};
  }

  void load_saved(const InputFile& file, bool with_state) {
    saved_plan_ = read_saved_plan(file.path, load_bytes(file, options_.max_size), options_.max_size, with_state);
    digest_.add(with_state ? "saved plan with its state" : "saved plan");
    digest_.add(*saved_plan_);
  }

  // Its state is the fallback, since the plan JSON has the same one with the changes.
  void read_saved(const InputFile& file) {
    const bool has_plan = has_input(snapshot_, Origin::plan);
    load_saved(file, snapshot_.inputs.empty() || snapshot_.empty_state);
    if (!saved_plan_->state.empty()) {
      read_raw_state(find_document(std::move(saved_plan_->state), file.path + ": tfstate"), draft_);
      add_input(snapshot_, Origin::state);
      snapshot_.empty_state = false;
    }
    if (!has_plan) {
      draft_.warn("no-actions",
                  "only Terraform can read the changes in a saved plan; `terraform show -json` exports them");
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
  Draft& draft_;
  Snapshot& snapshot_;
  InputDigest digest_;
  std::optional<SavedPlan> saved_plan_;
  bool by_terraform_ = false;  // OpenTofu's plans do not say whether they can be applied
};

void require_no_problem(const WorkspaceFiles& files) {
  if (!files.problem.empty()) throw WorkspaceError(files.problem);
  for (const InputFile& file : files.exports) {
    if (!file.problem.empty()) throw WorkspaceError(file.problem);
  }
}

Reading analyse(const WorkspaceFiles& files, const ReadOptions& options, std::vector<std::string>& notices) {
  Draft draft;
  draft.snapshot.workspace = files.name;
  draft.keep_values = options.keep_values;

  InputReader inputs(files, options, notices, draft);
  inputs.read_plan_and_state();
  collect_unmarked_secrets(draft);
  const std::vector<StepGraph> graphs = inputs.read_graphs();
  inputs.read_configuration();

  add_order_edges(draft, declare_graph(draft, graphs), graphs);
  mark_cycles(draft);
  join_conditions(draft);
  extract_attributes(draft);
  const Settings settings = trace_flows(draft);
  declare_links(draft);
  note_settings_of_offers(draft.snapshot, settings);
  audit_moves(draft);
  list_handovers(draft);
  scrub(draft);
  const std::optional<Timestamp> captured_at = draft.snapshot.captured_at;
  return {std::move(draft.snapshot), inputs.digest().text(), captured_at};
}

}  // namespace

Reading read_unless_known(const WorkspaceFiles& files, const ReadOptions& options, const std::string& known_digest,
                          std::vector<std::string>& notices) {
  require_no_problem(files);
  const auto is_pipe = [](const InputFile& file) { return file.content != nullptr; };
  if (!known_digest.empty() && std::none_of(files.exports.begin(), files.exports.end(), is_pipe)) {
    Draft unused;
    std::vector<std::string> noticed;
    InputReader inputs(files, options, noticed, unused);
    inputs.skim();
    if (inputs.digest().text() == known_digest) {
      notices.insert(notices.end(), noticed.begin(), noticed.end());
      return {std::nullopt, known_digest, inputs.digest().timestamp()};
    }
  }
  return analyse(files, options, notices);
}

Snapshot read_workspace(const WorkspaceFiles& files, const ReadOptions& options, std::vector<std::string>& notices) {
  return *read_unless_known(files, options, "", notices).snapshot;
}

Snapshot read_workspace(const std::vector<std::string>& paths, const ReadOptions& options,
                        std::vector<std::string>& notices) {
  const Discovery found = discover(paths, {.max_size = options.max_size});
  if (found.workspaces.size() != 1) {
    throw Error(fmt::format("{}: expected the exports of one workspace, and found {}",
                            paths.empty() ? "" : paths.front(), found.workspaces.size()));
  }
  return read_workspace(found.workspaces.front(), options, notices);
}

}  // namespace tfreach::ingest
