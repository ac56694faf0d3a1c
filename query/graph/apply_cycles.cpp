#include "query/graph/apply_cycles.hpp"

#include <algorithm>
#include <utility>

#include "query/address_pattern.hpp"
#include "query/graph/apply_arguments.sql.hpp"
#include "query/graph/apply_doubts.sql.hpp"
#include "query/graph/apply_steps.sql.hpp"

namespace tfreach::query {
namespace {

bool is_about(const LoopStep& step, const Subject& subject) {
  if (subject.kind == Subject::Kind::workspace) return true;
  const std::optional<Address> named = parse_address(subject.address);
  return named && is_named_by(without_keys(*named), step.address);
}

std::vector<std::vector<std::string>> applies_of(Session& session, const std::string& workspace) {
  std::vector<std::vector<std::string>> applies;
  std::int64_t last = -1;
  for (const Row row : session.ask(embedded::apply_arguments_sql, {{"workspace", workspace}})) {
    if (std::exchange(last, row["apply"].integer()) != row["apply"].integer()) applies.emplace_back();
    applies.back().push_back(row["argument"].text());
  }
  if (!applies.empty()) applies.emplace_back();
  return applies;
}

std::string_view message_for(ApplyDoubt doubt) {
  switch (doubt) {
    case ApplyDoubt::no_dependencies:
      return "The plan destroys or replaces objects, and has no `prior_state` with their dependencies, so the order "
             "of the apply is unknown. Ingest the state too.";
    case ApplyDoubt::no_source:
      return "The plan destroys or replaces objects, and without the source the order of the apply is known only in "
             "part. Ingest the .tf files or the saved plan too.";
    case ApplyDoubt::no_raw_state:
      return "An object to delete may have create_before_destroy in the state, which could add or undo a cycle at "
             "apply. The JSON of a plan does not say. Ingest the saved plan too, or the output of `terraform state "
             "pull`.";
    case ApplyDoubt::other_rules:
      return "From 1.16, Terraform spreads create_before_destroy further than tfreach does, which could add or undo a "
             "cycle here. Trust `terraform plan`.";
  }
  return {};
}

std::string_view message_for(const std::string& doubt) {
  if (const auto stored = parse_enum<ApplyDoubt>(doubt)) return message_for(*stored);
  if (doubt == "no_actions") {
    return "Only Terraform can read the changes in a saved plan, so the order of the apply is unknown. Ingest the "
           "output of `terraform show -json` too.";
  }
  return "An earlier release of tfreach ingested this plan, and did not work out the order of the apply. Ingest it "
         "again.";
}

}  // namespace

std::vector<ApplyLoops> find_apply_loops(Session& session, const std::optional<Subject>& subject) {
  const Table steps = session.ask(embedded::apply_steps_sql, {{"workspace", subject ? subject->workspace_id : Cell()}});
  std::vector<ApplyLoops> found;
  for (LoopStep& step : rows_as<LoopStep>(steps)) {
    if (found.empty() || found.back().workspace != step.workspace) found.push_back({step.workspace});
    std::vector<std::vector<LoopStep>>& loops = found.back().loops;
    if (loops.empty() || loops.back().back().cycle != step.cycle) loops.emplace_back();
    loops.back().push_back(std::move(step));
  }
  for (ApplyLoops& one : found) {
    one.applies = applies_of(session, one.workspace);
    if (!subject) continue;
    std::erase_if(one.loops, [&](const std::vector<LoopStep>& loop) {
      return std::ranges::none_of(loop, [&](const LoopStep& step) { return is_about(step, *subject); });
    });
  }
  std::erase_if(found, [](const ApplyLoops& one) { return one.loops.empty(); });
  return found;
}

Gaps apply_order_gaps(Session& session, const std::vector<std::string>& workspaces) {
  Gaps gaps;
  for (const Row row : session.look_up(embedded::apply_doubts_sql, {{"workspaces", json_array(workspaces)}})) {
    gaps.push_back({.workspace = row["workspace"].text(),
                    .warning = "apply-order",
                    .message = std::string(message_for(row["doubt"].text()))});
  }
  return gaps;
}

}  // namespace tfreach::query
