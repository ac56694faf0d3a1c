#include "query/graph/path.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/graph/wording.hpp"
#include "cli/terminal.hpp"

namespace tfreach::cli {
namespace {

using query::Relation;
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

std::string summary_of(const query::Path& path, const Subject& first, const Subject& second) {
  const std::string one = to_string(first);
  const std::string other = to_string(second);
  switch (path.relation) {
    case Relation::first_depends: return fmt::format("{} depends on {}.", one, other);
    case Relation::second_depends: return fmt::format("{} depends on {}.", other, one);
    case Relation::each_depends: return fmt::format("{} depends on {}, and the reverse holds too.", one, other);
    case Relation::same_block:
      return fmt::format("{} and {} are the same block. Terraform orders blocks, and not their instances.", one, other);
    case Relation::independent: break;
  }
  if (hide_something(path.gaps.all)) {
    return fmt::format("Cannot tell: the inputs show no path between {} and {}, but they can leave edges out.", one,
                       other);
  }
  return fmt::format(
      "{} and {} are independent: neither depends on the other, {}.", one, other,
      first.workspace == second.workspace ? "so Terraform can work on both at once" : "by any link that is known");
}

Answer run_path(Invocation& invocation) {
  query::Session& session = invocation.session();
  const Subject first = query::resolve_subject(session, *invocation.text("FROM"));
  const Subject second = query::resolve_subject(session, *invocation.text("TO"));
  const query::Path path = query::find_path(session, first, second);
  const bool related = !path.stops.empty();
  const std::string summary = summary_of(path, first, second);
  const std::string dependent = to_string(path.relation == Relation::second_depends ? second : first);
  query::Table stops{{"workspace", "address", "labels"}};
  for (const query::PathStop& stop : path.stops)
    stops.rows.push_back({stop.workspace, stop.address, to_cell(stop.labels)});

  Answer answer;
  answer.add("related", related).add("certain", related || !hide_something(path.gaps.all)).add("summary", summary);
  answer.add("dependent", related ? query::Cell(dependent) : query::Cell()).add("path", std::move(stops));
  add_coverage(answer, session, path.gaps.workspaces, path.gaps.all);
  answer.renderers["text"] = [=] {
    return printable(summary) + '\n' + (related ? '\n' + render_stops(path.stops) : "");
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
