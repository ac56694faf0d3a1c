#include "query/why/why.hpp"

#include <fmt/core.h>

#include "cli/changes.hpp"
#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/terminal.hpp"
#include "cli/tree.hpp"
#include "query/cells.hpp"

namespace tfreach::cli {
namespace {

using query::Cell;
using query::Explained;
using Changes = std::vector<Explained>;

std::string symbol_for(const Explained& change) { return symbol_of_action(change.action, change.creates_first); }

std::string named(const Explained& change) {
  const std::string deposed = change.deposed.empty() ? "" : " (deposed object " + change.deposed + ')';
  return printable(change.workspace + ':' + change.address + deposed) + (change.applied ? " (already applied)" : "");
}

std::string cause_in_words(const Explained& change) {
  return (change.certain ? "" : "probably: ") + printable(change.cause);
}

std::vector<std::size_t> chain_from(const Changes& changes, std::size_t first) {
  std::vector<std::size_t> chain{first};
  while (changes[chain.back()].via) chain.push_back(*changes[chain.back()].via);
  return chain;
}

// For each change, the position of its root cause. Each chain is followed once.
std::vector<std::size_t> roots_of(const Changes& changes) {
  const std::size_t unknown = changes.size();
  std::vector<std::size_t> roots(changes.size(), unknown);
  std::vector<std::size_t> way;
  for (std::size_t first = 0; first < changes.size(); ++first) {
    std::size_t at = first;
    for (; roots[at] == unknown && changes[at].via; at = *changes[at].via) way.push_back(at);
    if (!changes[at].via) roots[at] = at;
    for (; !way.empty(); way.pop_back()) roots[way.back()] = roots[at];
  }
  return roots;
}

std::string render_chain(const Changes& changes) {
  std::string text;
  for (const std::size_t at : chain_from(changes, 0)) {
    const Explained& change = changes[at];
    text += fmt::format("{:>3} {}\n      {}{}\n", symbol_for(change), paint(Style::bold, named(change)),
                        change.via ? "" : "Root cause: ", cause_in_words(change));
  }
  return text;
}

std::string render_groups(const Changes& changes, std::size_t asked) {
  std::vector<TreeLine> lines;
  std::size_t roots = 0;
  for (const Explained& change : changes) {
    roots += change.via ? 0 : 1;
    lines.push_back({change.via, change.via ? named(change) : paint(Style::bold, named(change)),
                     paint(Style::dim, cause_in_words(change)), fmt::format("{:>3}", symbol_for(change))});
  }
  return fmt::format("{} with {}\n\n{}", counted(asked, "planned change"), counted(roots, "root cause"),
                     render_tree(lines));
}

query::Table table_of(const Changes& changes, const std::vector<std::size_t>& listed,
                      const std::vector<std::size_t>& roots) {
  query::Table table{{"workspace", "address", "action", "cause", "argument", "certainty", "applied", "via",
                      "via_workspace", "root", "root_workspace", "deposed"}};
  for (const std::size_t at : listed) {
    const Explained& change = changes[at];
    table.rows.push_back({change.workspace, change.address, change.action, change.cause,
                          query::text_or_null(change.argument), certainty_of(change.certain), change.applied,
                          change.via ? changes[*change.via].address : Cell(),
                          change.via ? changes[*change.via].workspace : Cell(), changes[roots[at]].address,
                          changes[roots[at]].workspace, change.deposed.empty() ? Cell() : change.deposed});
  }
  return table;
}

std::string nothing_planned(const std::optional<query::Subject>& subject, const query::Explanation& explanation) {
  if (!explanation.has_plan)
    return fmt::format("Cannot tell: no plan{} was ingested.", subject ? " of " + subject->workspace : "");
  const std::string moves = explanation.readdressed == 0 ? ""
                                                         : fmt::format(", apart from {} only moved or imported",
                                                                       counted(explanation.readdressed, "object"));
  if (!subject) return "No ingested plan has a change" + moves + '.';
  const std::string name = subject->address.empty() ? subject->workspace : to_string(*subject);
  if (explanation.is_partial)
    return fmt::format("Cannot tell: the ingested plan is partial, and lists no change for {}{}.", name, moves);
  return fmt::format("The ingested plan has no change for {}{}. `tfreach history` shows what has happened to it.", name,
                     moves);
}

Answer run_why(Invocation& invocation) {
  query::Session& session = invocation.session();
  std::optional<query::Subject> subject;
  if (const auto text = invocation.text("SUBJECT")) subject = query::resolve_subject(session, *text);
  query::Explanation explanation = query::explain_changes(session, subject);
  const Changes& changes = explanation.changes;

  const std::vector<std::size_t> roots = roots_of(changes);
  std::vector<std::size_t> all;
  std::vector<std::size_t> causes;
  std::vector<std::string> workspaces;
  for (std::size_t at = 0; at < changes.size(); ++at) {
    all.push_back(at);
    if (roots[at] == at) causes.push_back(at);
    if (subject) workspaces.push_back(changes[at].workspace);
  }
  if (subject) workspaces.push_back(subject->workspace);

  Answer answer;
  answer.findings = explanation.asked > 0;
  const auto chain = subject && answer.findings ? chain_from(changes, 0) : std::vector<std::size_t>();
  answer.csv = table_of(changes, all, roots);
  answer.add("chain", table_of(changes, chain, roots)).add("changes", *answer.csv);
  answer.add("root_causes", table_of(changes, causes, roots));
  add_coverage(answer, session, workspaces);
  const std::string nothing = printable(nothing_planned(subject, explanation)) + '\n';
  const bool is_chain = subject && explanation.asked == 1;
  answer.renderers["text"] = [nothing, is_chain, found = std::move(explanation)] {
    return found.asked == 0 ? nothing
           : is_chain       ? render_chain(found.changes)
                            : render_groups(found.changes, found.asked);
  };
  return answer;
}

}  // namespace

Command why_command() {
  return {
      .name = "why",
      .summary = "Trace a planned change back to its root cause",
      .details =
          "Follows the argument that forced it, the trigger that fired or the dependency that deferred a read, back "
          "to the change that nothing else explains, which may have been applied in another workspace. Several "
          "changes are grouped under their root causes.",
      .examples = {"tfreach why 'app:module.service[\"web\"].aws_instance.this'", "tfreach why app", "tfreach why"},
      .positionals = {{"SUBJECT", "[WORKSPACE:]ADDRESS, a cloud id or a workspace; without one, every plan",
                       Count::optional}},
      .run = run_why};
}

}  // namespace tfreach::cli
