#include "preview/workspace_gaps.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <set>

#include "ingest/read/terragrunt/generated.hpp"
#include "ingest/workspace/module_versions.hpp"
#include "schema/requirement.hpp"

namespace tfreach::preview {
namespace {

using ingest::Workspace;

constexpr std::size_t kMaxComparedVersions = 100;

// The readers begin an error with `FILE:LINE:`, and perhaps a column.
PredictedFailure failure_of_source(const std::string& problem) {
  static const RE2 kPlaced(R"((?s)([^:\n]+):(\d+)(?::\d+)?: (.*))");
  PredictedFailure placed;
  if (RE2::FullMatch(problem, kPlaced, &placed.place.file, &placed.place.line, &placed.detail)) return placed;
  return {.detail = problem};
}

// Whether the problem comes from the confinement or the limits of a preview. A real plan would read the file, so that
// is a gap and no failure.
bool is_about_reading(const std::string& problem) {
  const std::array<std::string_view, 5> phrases{kOutsideTree, "cannot read the file", "the limit", "past a limit",
                                                "inside the checkout"};
  return std::ranges::any_of(phrases,
                             [&](std::string_view phrase) { return problem.find(phrase) != std::string::npos; });
}

bool has_no_module(const std::optional<ingest::Inputs>& inputs) {
  return inputs && inputs->workspace.configuration.modules.empty();
}

// Whether the constraints differ on a version at or next to one that either names.
bool admit_different_versions(const std::string& a, const std::string& b) {
  static const RE2 kVersion(R"((\d{1,6})(?:\.(\d{1,6}))?(?:\.(\d{1,6}))?)");
  if (a == b) return false;
  const std::string both = a + ", " + b;
  re2::StringPiece rest(both);
  std::array<std::string, 3> parts;
  for (std::size_t count = 0; RE2::FindAndConsume(&rest, kVersion, parts.data(), &parts[1], &parts[2]); ++count) {
    if (count == kMaxComparedVersions) return true;
    const int major = std::stoi(parts[0]);
    const int minor = std::stoi('0' + parts[1]);
    const int patch = std::stoi('0' + parts[2]);
    const std::array<std::array<int, 3>, 5> near{
        {{0, 0, 1}, {major, minor, patch}, {major, minor, patch + 1}, {major, minor + 1, 0}, {major + 1, 0, 0}}};
    for (const auto& one : near) {
      const std::string version = fmt::format("{}.{}.{}", one[0], one[1], one[2]);
      if (Requirement{"", a}.admits(version) != Requirement{"", b}.admits(version)) return true;
    }
  }
  return false;
}

// The version that the store's objects were last planned with. Empty if it is not known.
std::string stored_version(const ingest::StoredWorkspace& stored, const std::string& source) {
  for (const auto& [type, text] : stored.requirements) {
    const Requirement requirement = Requirement::parse(text);
    if (requirement.source == source) return std::string(ingest::pinned_version(requirement.constraints));
  }
  return "";
}

// As `from 5.1.0 to 6.0.0`. Empty if `init` would choose as before.
std::string change_of_version(const UsedProvider& before, const UsedProvider& after, const std::string& stored) {
  const auto shown = [](const UsedProvider& one) {
    return !one.version.empty() ? one.version : one.constraint.empty() ? "any version" : '"' + one.constraint + '"';
  };
  if (after.version.empty()) {
    const bool differs = !before.version.empty() || admit_different_versions(before.constraint, after.constraint);
    return differs ? fmt::format("from {} to {}", shown(before), shown(after)) : "";
  }
  // A lock file that is not committed is in the checkout alone.
  const std::string& former = before.version.empty() ? stored : before.version;
  if (!former.empty() && former != after.version) return fmt::format("from {} to {}", former, after.version);
  if (before.constraint != after.constraint && !Requirement{"", after.constraint}.admits(after.version))
    return fmt::format("from {} to \"{}\"", after.version, after.constraint);
  return former.empty() && admit_different_versions(before.constraint, after.constraint)
             ? fmt::format("from {} to {}", shown(before), after.version)
             : "";
}

void add_provider_gaps(PredictedPlan& plan, const Workspace& base, const Workspace& edited,
                       const ingest::StoredWorkspace& stored) {
  const auto type_of = [](const UsedProvider& one) { return one.source.substr(one.source.rfind('/') + 1); };
  for (const UsedProvider& after : edited.providers) {
    auto before = std::ranges::find(base.providers, after.source, &UsedProvider::source);
    if (before == base.providers.end()) before = std::ranges::find(base.providers, type_of(after), type_of);
    if (before == base.providers.end()) continue;
    const std::string change = before->source != after.source
                                   ? "in the place of " + before->source
                                   : change_of_version(*before, after, stored_version(stored, after.source));
    if (change.empty()) continue;
    plan.gaps.push_back({"provider-version", fmt::format("the edit takes the provider {} {}, and another release may "
                                                         "plan any of its objects differently. Plan it",
                                                         after.source, change)});
  }
}

void add_backend_gap(PredictedPlan& plan, const DefinedTwice& defined) {
  ingest::DefinedWorkspace moved = defined.edited.value();
  moved.root = defined.base.value().root;  // a local state moves with its directory
  if (state_of(moved) == state_of(defined.base.value())) return;
  plan.gaps.push_back({"backend-changed",
                       "the edit gives it another backend or state path. This prediction takes the state to move "
                       "along; if it does not, every object is created again. Run `terraform init -migrate-state`, and "
                       "update what reads its state"});
}

void add_module_gaps(PredictedPlan& plan, const Sources& sources) {
  const Workspace& edited = sources.edited.value().workspace;
  for (const ModulePath& path : sources.left_out) {
    const ingest::Declaration* declared = declaration_of(edited, call_of_module(path));
    if (declared == nullptr) continue;
    const std::string place = fmt::format("{}:{}: ", declared->place.file, declared->place.line);
    std::erase_if(plan.gaps, [&](const Warning& gap) {
      return gap.code == "module-not-installed" && gap.message.starts_with(place);
    });
    plan.gaps.push_back({"module-not-installed",
                         fmt::format("{}{} is installed for only one of the two trees, so what changes in it is not "
                                     "known. Check the base out into a directory, run `tfreach-export --modules` in "
                                     "both, and use --from",
                                     place, to_string(path))});
  }
}

// A var file that could not be read may hide any edit of the variables, so it is always a gap. A warning about
// Terragrunt or the lock file is a gap only if the base does not have it too.
void add_warnings_of_readers(PredictedPlan& plan, const Sources& sources) {
  const auto without_lines = [](std::string message) {
    static const RE2 kLine(R"(:\d+)");
    RE2::GlobalReplace(&message, kLine, "");
    return message;
  };
  std::set<std::string> former;
  for (const auto* tree : {&sources.base, &sources.edited}) {
    if (!*tree) continue;
    for (const ingest::ReadWarning& warning : (*tree)->workspace.warnings) {
      const bool is_new = former.insert(without_lines(warning.message)).second;
      const bool is_brought =
          tree == &sources.edited && (warning.code == "terragrunt-unknown" || warning.code == "lock-file-error");
      if (is_new && (is_brought || warning.code == "var-file-error"))
        plan.gaps.push_back({warning.code, warning.message});
    }
  }
}

// A part that only the edited tree has needs no gap here: it brings a new warning, or an unknown value to compare.
void add_gaps_of_unevaluated_parts(PredictedPlan& plan, const Workspace& base, const Workspace& edited) {
  std::set<std::string> changed;
  for (const auto& part : base.unevaluated_parts) {
    if (!edited.unevaluated_parts.contains(part)) changed.insert(part.first);
  }
  for (const std::string& what : changed) {
    plan.gaps.push_back(
        {"terragrunt-unknown", "the edit changes what only Terragrunt can evaluate: " + what + ". Plan it"});
  }
}

bool has_no_stored_block(const Workspace& base, const ingest::StoredWorkspace& stored) {
  bool has_any = false;
  for (const Instance& instance : stored.instances) {
    if (instance.address.kind != NodeKind::resource) continue;
    const ModulePath& module = instance.address.module;
    const Address outermost = module.empty() ? instance.address : call_of_module({{module.front().name}});
    if (declaration_of(base, outermost) != nullptr) return false;
    has_any = true;
  }
  return has_any;
}

}  // namespace

bool can_be_compared(const DefinedTwice& defined, const Sources& sources) {
  const bool lacks_unit_module =
      defined.last().is_unit && (has_no_module(sources.base) || has_no_module(sources.edited));
  return sources.edited && sources.base_problem.empty() && !lacks_unit_module;
}

void add_gaps_of_trees(PredictedPlan& plan, const DefinedTwice& defined, const Sources& sources,
                       const ingest::StoredWorkspace& stored) {
  if (!sources.base_problem.empty()) {
    plan.gaps.push_back(
        {"base-unread", "its base tree cannot be read, so nothing is compared: " + sources.base_problem + ". Plan it"});
  } else if (is_about_reading(sources.edited_problem)) {
    plan.gaps.push_back({"edit-unread", "its edited tree cannot be read, so nothing is compared: " +
                                            sources.edited_problem + ". Review that before you plan it"});
  } else if (!sources.edited_problem.empty()) {
    plan.failures.push_back(failure_of_source(sources.edited_problem));
  } else if (!defined.edited) {
    plan.gaps.push_back({"workspace-removed",
                         "the edit takes its root module away. No plan will destroy its objects, and what reads its "
                         "state goes on reading it. Destroy it first, if its objects are to go"});
  } else if (!can_be_compared(defined, sources)) {
    plan.gaps.push_back({"module-not-installed",
                         "the unit's source is not at hand in both trees, so what changes in it is not known. Check "
                         "the base out into a directory, run `terragrunt init` in both, and use --from"});
  }
  if (!sources.edited || !plan.is_edited) return;
  add_warnings_of_readers(plan, sources);
  if (defined.is_guessed_root) {
    plan.gaps.push_back({"workspace-removed",
                         "after the edit its directory is no longer taken for a root module, and it is predicted as "
                         "if it still were. If it is one, give it a `workspace` block in tfreach.hcl"});
  }
  if (!sources.base) return;
  add_backend_gap(plan, defined);
  add_module_gaps(plan, sources);
  add_gaps_of_unevaluated_parts(plan, sources.base->workspace, sources.edited->workspace);
  if (can_be_compared(defined, sources))
    add_provider_gaps(plan, sources.base->workspace, sources.edited->workspace, stored);
}

void add_gaps_of_written_outputs(PredictedPlan& plan, const Sources& sources) {
  if (!sources.edited) return;
  for (const ingest::ReadWarning& warning : sources.edited->workspace.warnings) {
    // A generated var file that holds an output is not used at all.
    const bool may_hide =
        warning.code == "var-file-error" || warning.message.find(ingest::kOutputIsWritten) != std::string::npos;
    if (may_hide && std::ranges::count(plan.gaps, warning.message, &Warning::message) == 0)
      plan.gaps.push_back({warning.code, warning.message});
  }
}

void add_gap_of_large_files(PredictedPlan& plan, std::size_t count) {
  if (count == 0) return;
  // The message names no path, since a path may be made of a secret.
  plan.gaps.push_back(
      {"unread-file", fmt::format("the edit changes {} of the files and directories that it reads and that are too "
                                  "large to evaluate, so what comes of that is not known. Plan it",
                                  count)});
}

void add_gaps_of_store(PredictedPlan& plan, const DefinedTwice& defined, const Sources& sources,
                       const ingest::StoredWorkspace& stored) {
  if (!sources.base || (plan.instances.empty() && plan.outputs.empty())) return;
  constexpr const char* kWithoutState =
      ", so the base is taken to have been applied as it is written. Run `tfreach ingest STATES --source CHECKOUT`";
  const auto is_doubted = [](const PredictedInstance& one) { return one.doubt.has_value(); };
  if (defined.stored == nullptr) {
    plan.gaps.push_back({"not-in-store", std::string("the store does not have it") + kWithoutState});
  } else if (!stored.has_state) {
    plan.gaps.push_back({"no-plan-or-state", std::string("the store has no plan or state of it") + kWithoutState});
  } else if (has_no_stored_block(sources.base->workspace, stored)) {
    plan.gaps.push_back(
        {"other-source", fmt::format("{} declares none of the objects that the store has for it, so the "
                                     "two may not be one workspace. Name its root in tfreach.hcl",
                                     defined.first().root)});
  } else if (!defined.stored->has_settings && std::ranges::any_of(plan.instances, is_doubted)) {
    plan.gaps.push_back({"settings-not-kept",
                         "the store has none of its settings, so more is in doubt than need be. Ingest "
                         "it again without --no-settings"});
  }
}

}  // namespace tfreach::preview
