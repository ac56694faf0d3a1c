#include "cli/graph/walk_command.hpp"

#include <fmt/core.h>

#include <memory>
#include <set>
#include <unordered_map>

#include "cli/graph/wording.hpp"
#include "cli/terminal.hpp"
#include "cli/tree.hpp"
#include "query/graph/gaps.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

using query::Direction;
using query::Row;

struct Walked {
  query::Subject subject;
  query::WalkOptions options;
  query::Table reached;
  std::vector<query::HopLabels> labels;
  bool unsure = false;  // an edge may be missing
};

std::string nothing_found(const Walked& walked) {
  const std::string subject = printable(to_string(walked.subject));
  const char* what = walked.options.all ? "nothing" : "no resource or data source";
  const char* hedge = walked.unsure ? "Cannot tell for sure. As far as the inputs show" : "In this store";
  if (walked.options.direction == Direction::dependents)
    return fmt::format("{}, {} depends on {}.\n", hedge, what, subject);
  return fmt::format("{}, {} depends on {}.\n", hedge, subject, what);
}

std::size_t count_workspaces(const query::Table& reached) {
  const std::vector<std::string> names = reached.texts("workspace");
  return std::set<std::string>(names.begin(), names.end()).size();
}

std::string render(const Walked& walked) {
  if (walked.reached.empty()) return nothing_found(walked);
  std::vector<TreeLine> lines{{.text = paint(Style::bold, printable(to_string(walked.subject)))}};
  std::unordered_map<std::int64_t, std::size_t> line_of;
  if (walked.subject.nodes.size() == 1) line_of.emplace(walked.subject.nodes.front(), 0);
  for (const Row row : walked.reached) {
    // The parts of a module or a workspace are shown where a branch starts at them.
    const auto [via, is_part] = line_of.try_emplace(row["via_id"].integer(), lines.size());
    const std::size_t parent = via->second;
    if (is_part) lines.push_back({0, paint(Style::bold, printable(row["via"].text()))});
    const std::string workspace = row["workspace"].text();
    const std::string prefix =
        workspace == walked.subject.workspace ? "" : paint(Style::cyan, printable(workspace) + ':');
    line_of.emplace(row["id"].integer(), lines.size());
    lines.push_back({parent, prefix + printable(row["address"].text()),
                     paint(Style::dim, describe(walked.labels[row.index])), row["depth"].text()});
  }
  const std::size_t count = walked.reached.size();
  const bool dependents = walked.options.direction == Direction::dependents;
  return render_tree(lines) + fmt::format("\n{} {} in {}, to depth {}.\n", count,
                                          dependents ? (count == 1 ? "dependent" : "dependents")
                                                     : (count == 1 ? "dependency" : "dependencies"),
                                          counted(count_workspaces(walked.reached), "workspace"),
                                          walked.reached[count - 1]["depth"].text());
}

void add_limits(Answer& answer, query::Session& session, Walked& walked) {
  const std::vector<std::string> workspaces = workspaces_of(walked.subject, walked.reached);
  std::vector<std::string> limits;
  std::vector<std::string> holders;
  if (walked.options.direction == Direction::dependencies) {
    limits = limits_of_readers(query::dead_ends(session, walked.subject, walked.reached));
  } else {
    holders = query::pasted_holders(session, walked.subject);
    if (const auto readers = query::possible_readers(session, workspaces); !readers.empty()) {
      limits.push_back(fmt::format("Dependents may be missing: more than one workspace fits {}. See `tfreach link`.",
                                   some_of(readers)));
    }
  }
  walked.unsure = !limits.empty();
  if (!holders.empty()) {
    limits.push_back(fmt::format(
        "An identifier of the subject is pasted into {}. That makes no edge, but `tfreach blast` counts it.",
        some_of(holders)));
  }
  walked.unsure |= add_graph_coverage(answer, session, workspaces, std::move(limits));
}

}  // namespace

std::vector<Option> walk_options() {
  return {{"--depth", "N", "Stop after N hops between listed nodes"},
          {"--all", "", "Also list locals, variables, outputs, module calls, providers and checks"}};
}

Answer answer_walk(Invocation& invocation, Direction direction) {
  const query::WalkOptions options{direction, invocation.flag("--all"), invocation.number("--depth", 1)};
  query::Session& session = invocation.session();
  const auto walked = std::make_shared<Walked>();
  walked->subject = query::resolve_subject(session, *invocation.text("SUBJECT"));
  walked->options = options;
  walked->reached = query::walk(session, walked->subject.nodes, options);
  walked->labels = query::labels_of_walk(session, walked->reached, direction);

  Answer answer;
  answer.add("subject", to_string(walked->subject));
  if (invocation.format() != "text") {
    query::Table nodes = walked->reached.select({"workspace", "address", "kind", "depth", "via", "via_workspace"});
    nodes.columns.emplace_back("labels");
    for (std::size_t row = 0; row < nodes.size(); ++row) nodes.rows[row].push_back(to_cell(walked->labels[row]));
    answer.add("nodes", std::move(nodes));
  }
  add_limits(answer, session, *walked);
  answer.renderers["text"] = [walked] { return render(*walked); };
  return answer;
}

}  // namespace tfreach::cli
