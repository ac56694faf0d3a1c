#include "cli/lint/problems.hpp"

#include <fmt/format.h>

#include <array>

#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

// `a`, `a and b`, `a, b and c`, `a, b and 3 more`
std::string in_prose(const std::vector<std::string>& names) {
  if (names.size() == 1 || names.size() > 3) return some_of(names, 2);
  return fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

std::string message_of(const query::DanglingId& id) {
  constexpr std::array kAdvice{// by KeptBy
                               "No reference will mend it: correct it, or refer to the object.",
                               "No reference will mend it: correct the variable that gives it.",
                               "The state shows no reference that would mend it; a plan would tell for sure.",
                               "No plan will mend it, because ignore_changes covers it."};
  return fmt::format("{} holds {}, which {}:{} had until {}{}. {}", id.argument, id.value, id.owner_workspace, id.owner,
                     id.gone_at, id.replaced_by ? ", when " + *id.replaced_by + " took its place" : "",
                     kAdvice.at(static_cast<std::size_t>(id.kept_by)));
}

std::string message_of(const query::DuplicateOwner& object) {
  return fmt::format(
      "{} is also managed by {}, so one apply can undo another. Keep one, and give up the rest with `removed` blocks "
      "that do not destroy.",
      object.cloud_id, some_of(object.others));
}

std::string message_of(const query::HiddenDependency& hidden) {
  return fmt::format("{} hides a dependency on {} behind {} locals: {}", hidden.argument, in_prose(hidden.resources),
                     hidden.references.size() - 1, fmt::join(hidden.references, " → "));
}

std::string message_of(const query::IncidentalEdge& edge) {
  std::string reason = "its " + edge.argument;
  if (edge.kind == LabelKind::condition) reason = edge.in_postcondition ? "a postcondition" : "a precondition";
  if (edge.kind == LabelKind::reference && edge.argument != "description")
    reason = fmt::format("a {} ({})", edge.annotation == query::Annotation::tag ? "tag" : "description", edge.argument);
  return fmt::format("waits for {} only because of {}{}", in_prose(edge.resources), reason,
                     edge.by_way_of ? ", by way of " + *edge.by_way_of : "");
}

std::string message_of(const query::MissingOutput& output) {
  return fmt::format("It uses {}, which {} {}. Restore that output, or stop using it.", output.argument,
                     output.producer_workspace,
                     output.is_pending ? "no longer declares, and drops with its next apply" : "does not have");
}

std::string message_of(const query::ModuleDependsOn& call) {
  return fmt::format(
      "its depends_on defers {} until apply whenever {} has a change pending, which can replace what "
      "reads {}. Pass a value as an input instead",
      in_prose(call.data_sources), fmt::join(call.awaited, " or "), call.data_sources.size() == 1 ? "it" : "them");
}

std::string message_of(const query::RedundantDependsOn& item) {
  using enum query::RedundantDependsOn::ImpliedBy;
  return fmt::format("depends_on {} is redundant: {}", item.reference,
                     item.implied_by == argument ? item.argument + " already refers to it"
                     : item.implied_by == references
                         ? "references already lead to it"
                         : "everything in the module already waits for it through the inputs");
}

std::string message_of(const query::SlowOutput& output) {
  return fmt::format("{} makes it wait for {}a chain of {} resources, from {} to {}", output.reference,
                     output.awaits_whole_module ? "the whole module, which holds " : "", output.length, output.first,
                     output.last);
}

std::string message_of(const query::StaleWorkspace& stale) {
  return fmt::format("Its latest export is of {}{}. Export it again, or `tfreach forget` it if it is gone.",
                     stale.captured_at,
                     stale.days_behind ? fmt::format(", {} days behind the others", *stale.days_behind) : "");
}

}  // namespace

std::string_view summary_of(query::LintRule rule) {
  using enum query::LintRule;
  switch (rule) {
    case dangling_id: return "A held id that nobody manages any more, and that no reference will mend";
    case duplicate_owner: return "An object that two workspaces manage";
    case hidden_dependency: return "A dependency that shows only at the end of a chain of locals";
    case incidental_edge:
      return "A wait for a resource only because of a tag, a description, count, for_each or a condition";
    case missing_output: return "An output that another workspace reads and that no longer exists";
    case module_depends_on: return "A depends_on on a module call, which defers the module's data sources";
    case redundant_depends_on: return "A depends_on that references already imply";
    case slow_output: return "A module output that makes its reader wait for a long chain";
    case stale_workspace: return "A workspace whose latest export is two days or more behind the others";
  }
  return {};
}

std::string describe_problem(const query::Problem& problem) {
  return std::visit([](const auto& found) { return message_of(found); }, problem);
}

}  // namespace tfreach::cli
