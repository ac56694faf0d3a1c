#include "cli/graph/apply_loops.hpp"

#include <fmt/core.h>

#include <set>

#include "cli/shell_word.hpp"
#include "cli/terminal.hpp"
#include "query/json.hpp"

namespace tfreach::cli {
namespace {

using query::LoopStep;
using Loop = std::vector<LoopStep>;

const LoopStep& step_after(const Loop& loop, std::size_t hop) { return loop[(hop + 1) % loop.size()]; }

// A step that was read from an apply graph does not say whether it creates or updates.
bool creates_or_updates(const LoopStep& step) {
  return step.action == ApplyAction::update && step.reason == WaitReason::graph;
}

std::string_view action_name(const LoopStep& step) {
  return creates_or_updates(step) ? "create_or_update" : enum_name(step.action);
}

std::string title_of(const LoopStep& step) {
  const std::string_view verb = creates_or_updates(step)                      ? "create or update"
                                : step.action == ApplyAction::destroy_deposed ? "destroy the old"
                                                                              : enum_name(step.action);
  return fmt::format("{} {}", verb, printable(step.address));
}

bool is_destroying(const LoopStep& step) {
  return step.action == ApplyAction::destroy || step.action == ApplyAction::destroy_deposed;
}

// Only create_before_destroy makes destroying wait for creating.
bool is_turned_round(const LoopStep& step, const LoopStep& next) {
  using enum ApplyAction;
  return is_destroying(step) && (next.action == create || next.action == update || next.action == read);
}

std::string why_it_waits(const LoopStep& step, const LoopStep& next) {
  const std::string& dependent = (step.is_dependency ? next : step).address;
  const std::string& dependency = (step.is_dependency ? step : next).address;
  const std::string_view turned = is_turned_round(step, next) ? "create_before_destroy, and " : "";
  switch (step.reason) {
    case WaitReason::reference:
    case WaitReason::create_before_destroy: return fmt::format("{}{} depends on {}", turned, dependent, dependency);
    case WaitReason::old_dependency:
      return fmt::format("{}the state says that {} depended on {}", turned, dependent, dependency);
    case WaitReason::replacement: return turned.empty() ? "the old object goes first" : "create_before_destroy";
    case WaitReason::provider: return "it needs its provider";
    case WaitReason::graph: return turned.empty() ? "the apply graph says so" : "create_before_destroy";
  }
  return {};
}

std::string why_it_closes(const LoopStep& step, const LoopStep& next) {
  return why_it_waits(step, next) +
         (step.reason == WaitReason::old_dependency ? ", and the source no longer does" : "");
}

std::string render_loop(const Loop& loop) {
  std::string text = paint(Style::bold, fmt::format("Cycle at apply in {}", printable(loop.front().workspace))) +
                     ". Each step waits for the next:\n";
  std::string closing;
  for (std::size_t hop = 0; hop < loop.size(); ++hop) {
    const LoopStep& step = loop[hop];
    std::string reason = why_it_waits(step, step_after(loop, hop));
    if (step.file) reason += fmt::format(" ({}:{})", *step.file, step.line.value_or(0));
    text += fmt::format("  {}\n    {}\n", title_of(step),
                        paint(step.closes ? Style::yellow : Style::dim, "↓ " + printable(reason)));
    if (step.closes) closing = "What closes it: " + printable(why_it_closes(step, step_after(loop, hop))) + ".\n";
  }
  return text + fmt::format("  {}\n", title_of(loop.front())) + closing;
}

// `-target='t.a'`
std::string for_shell(const std::string& argument) {
  const std::size_t equals = argument.find('=');
  if (equals == std::string::npos) return argument;
  return argument.substr(0, equals + 1) + quote_for_shell(argument.substr(equals + 1));
}

std::string render_way_out(const query::ApplyLoops& found) {
  if (found.applies.empty()) {
    return "Way out: two applies. Change the dependencies in the first, and destroy or replace in the second. No "
           "targets were found that split it so; the search needs the plan with its state and source.\n";
  }
  std::string text =
      fmt::format("Way out: {} applies. Read each plan, since what one destroys may be in use until the next.\n",
                  found.applies.size());
  for (const std::vector<std::string>& arguments : found.applies) {
    text += "  terraform apply";
    for (const std::string& argument : arguments) text += ' ' + printable(for_shell(argument));
    text += '\n';
  }
  if (found.applies.front() == std::vector<std::string>{"-refresh-only"}) {
    text +=
        "The first only records the pending moves. If it fails on an object that is yet to be made, "
        "use `terraform state mv`.\n";
  }
  return text;
}

std::vector<std::pair<std::string, query::Cell>> wait_of(const Loop& loop, std::size_t hop) {
  const LoopStep& step = loop[hop];
  const LoopStep& next = step_after(loop, hop);
  return {{"dependent", step.address},
          {"dependency", next.address},
          {"labels", query::Cell::json("[]")},
          {"action", action_name(step)},
          {"dependency_action", action_name(next)},
          {"kind", step.reason},
          {"reason", step.closes ? why_it_closes(step, next) : why_it_waits(step, next)},
          {"file", step.file},
          {"line", step.line}};
}

}  // namespace

std::string render_loops(const query::ApplyLoops& found) {
  std::string text;
  for (const Loop& loop : found.loops) text += render_loop(loop) + '\n';
  return text + render_way_out(found) + '\n';
}

std::vector<query::Cell> row_of_loop(const query::ApplyLoops& found, const Loop& loop) {
  std::vector<std::string> path;
  std::vector<query::Cell> edges;
  query::Cell cut;
  for (std::size_t hop = 0; hop < loop.size(); ++hop) {
    path.push_back(loop[hop].address);
    auto members = wait_of(loop, hop);
    edges.push_back(query::json_object(members));
    if (!loop[hop].closes) continue;
    members.emplace_back("breaks_all", query::Cell());
    cut = query::json_object(members);
  }
  const std::set<std::string> members(path.begin(), path.end());
  std::vector<query::Cell> applies;
  applies.reserve(found.applies.size());
  for (const std::vector<std::string>& arguments : found.applies) applies.push_back(query::json_array(arguments));
  return {found.workspace,
          query::json_array(std::vector{found.workspace}),
          query::json_array(std::vector(members.begin(), members.end())),
          query::json_array(path),
          query::json_array(edges),
          cut,
          "apply",
          applies.empty() ? query::Cell() : query::json_array(applies)};
}

}  // namespace tfreach::cli
