#include <fmt/core.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/graph/wording.hpp"
#include "cli/terminal.hpp"
#include "query/graph/walk.hpp"

namespace tfreach::cli {
namespace {

using query::Subject;

std::string render_stops(const std::vector<query::PathStop>& stops) {
  const bool crosses = std::any_of(stops.begin(), stops.end(), [&](const query::PathStop& stop) {
    return stop.workspace != stops.front().workspace;
  });
  std::string text;
  for (const query::PathStop& stop : stops) {
    text += printable(crosses ? stop.workspace + ':' + stop.address : stop.address) + '\n';
    if (&stop != &stops.back()) text += paint(Style::dim, "  ↓ " + describe_with_places(stop.labels)) + '\n';
  }
  return text;
}

std::string why_no_path(const Subject& first, const Subject& second, bool thin) {
  const std::string both = to_string(first) + " and " + to_string(second);
  if (first.nodes == second.nodes)
    return both + " are the same block. Terraform orders blocks, and not their instances.";
  if (thin) return "Cannot tell: the inputs show no path between " + both + ", but they can leave edges out.";
  const bool together = first.workspace == second.workspace;
  return both + " are independent: neither depends on the other" +
         (together ? ", so Terraform can work on both at once." : ", by any link that is known.");
}

Answer run_path(Invocation& invocation) {
  query::Session& session = invocation.session();
  const Subject first = query::resolve_subject(session, *invocation.text("FROM"));
  const Subject second = query::resolve_subject(session, *invocation.text("TO"));
  const query::Path forward = query::find_path(session, first, second);
  const query::Path backward = query::find_path(session, second, first);
  const bool is_forward = !forward.stops.empty();
  const std::vector<query::PathStop>& stops = is_forward ? forward.stops : backward.stops;
  const bool related = !stops.empty();
  const std::string dependent = to_string(is_forward ? first : second);
  const std::string dependency = to_string(is_forward ? second : first);

  Answer answer;
  std::vector<std::string> workspaces = forward.workspaces;
  workspaces.insert(workspaces.end(), backward.workspaces.begin(), backward.workspaces.end());
  // Behind a reader lies another workspace, which cannot order two things in one.
  std::vector<std::string> readers;
  if (!related && first.workspace != second.workspace) {
    readers = forward.dead_ends;
    readers.insert(readers.end(), backward.dead_ends.begin(), backward.dead_ends.end());
  }
  const bool thin = add_graph_coverage(answer, session, workspaces, limits_of_readers(readers)) || !readers.empty();
  const std::string summary =
      related ? fmt::format("{} depends on {}{}.", dependent, dependency,
                            is_forward && !backward.stops.empty() ? ", and the reverse holds too" : "")
              : why_no_path(first, second, thin);

  query::Table path{{"workspace", "address", "labels"}};
  for (const query::PathStop& stop : stops) path.rows.push_back({stop.workspace, stop.address, to_cell(stop.labels)});
  answer.add("related", related).add("certain", related || !thin).add("summary", summary);
  answer.add("dependent", related ? query::Cell(dependent) : query::Cell()).add("path", std::move(path));
  answer.renderers["text"] = [summary, stops] {
    return printable(summary) + '\n' + (stops.empty() ? "" : '\n' + render_stops(stops));
  };
  return answer;
}

}  // namespace

Command path_command() {
  return {.name = "path",
          .summary = "Show why one thing depends on another, or that neither does",
          .details =
              "Looks in both directions, across workspaces, and prints a shortest chain from the dependent to its "
              "dependency, with the labels of each edge.",
          .examples = {"tfreach path app:module.service.aws_instance.this network:aws_vpc.main"},
          .positionals = {{"FROM", "[WORKSPACE:]ADDRESS, a cloud id or a workspace"}, {"TO", "Another such subject"}},
          .run = run_path};
}

}  // namespace tfreach::cli
