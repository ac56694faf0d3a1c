#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/changes.hpp"
#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/markdown.hpp"
#include "cli/markdown_page.hpp"
#include "cli/questions.hpp"
#include "cli/terminal.hpp"
#include "cli/tree.hpp"
#include "cli/why/causes.hpp"
#include "query/cells.hpp"

namespace tfreach::cli {
namespace {

using query::ExplainedChange;
using ExplainedChanges = std::vector<ExplainedChange>;

std::string margin_of(const ExplainedChange& change) {
  return fmt::format("{:>3}", symbol_of_action(change.action, change.creates_first));
}

std::string title_of(const ExplainedChange& change) {
  const std::string deposed = change.deposed.empty() ? "" : " (deposed object " + change.deposed + ')';
  return printable(change.workspace + ':' + change.address + deposed) +
         (change.is_applied() ? " (already applied)" : "");
}

std::string cause_line(const ExplainedChange& change, const ExplainedChanges& changes) {
  return (change.certainty == Certainty::certain ? "" : "probably: ") + printable(describe_cause(change, changes));
}

// From the first change to its root cause.
std::vector<std::size_t> first_chain(const ExplainedChanges& changes) {
  std::vector<std::size_t> chain;
  for (std::optional<std::size_t> at = 0; at; at = changes[*at].via) chain.push_back(*at);
  return chain;
}

std::string render_cause_chain(const ExplainedChanges& changes) {
  std::string text;
  for (const std::size_t at : first_chain(changes)) {
    const ExplainedChange& change = changes[at];
    text += fmt::format("{} {}\n      {}{}\n", margin_of(change), paint(Style::bold, title_of(change)),
                        change.via ? "" : "Root cause: ", cause_line(change, changes));
  }
  return text;
}

// The trees also have the changes that lead to those asked about.
std::string why_headline(const ExplainedChanges& changes, std::size_t asked) {
  const auto roots = std::ranges::count_if(changes, [](const ExplainedChange& change) { return !change.via; });
  const std::size_t others = changes.size() - asked;
  return fmt::format(
      "{}{} with {}", counted(asked, "planned change"),
      others > 0 ? fmt::format(", and {} behind {},", counted(others, "other"), asked == 1 ? "it" : "them") : "",
      counted(static_cast<std::size_t>(roots), "root cause"));
}

std::string render_cause_trees(const ExplainedChanges& changes, std::size_t asked) {
  std::vector<TreeLine> lines;
  for (const ExplainedChange& change : changes) {
    lines.push_back({change.via, change.via ? title_of(change) : paint(Style::bold, title_of(change)),
                     paint(Style::dim, cause_line(change, changes)), margin_of(change)});
  }
  return fmt::format("{}\n\n{}", why_headline(changes, asked), render_tree(lines));
}

// `escape` makes a name safe to print.
template <typename Escape>
std::string nothing_planned(const query::Explanation& explanation, GapCount gaps, Escape escape) {
  const std::optional<query::Subject>& subject = explanation.subject;
  if (!explanation.has_plan)
    return fmt::format("Cannot tell: no plan{} was ingested.\n", subject ? " of " + escape(subject->workspace) : "");
  std::string moves;
  if (explanation.only_moved > 0)
    moves = fmt::format(", apart from {} only moved or imported", counted(explanation.only_moved, "object"));
  if (!subject) return gaps.unless_any("No ingested plan has a change" + moves + '.', "whether a change is pending");
  const std::string name = escape(subject->address.empty() ? subject->workspace : to_string(*subject));
  if (explanation.is_partial)
    return fmt::format("Cannot tell: the ingested plan is partial, and lists no change for {}{}.\n", name, moves);
  return gaps.unless_any(
      fmt::format("The ingested plan has no change for {}{}. `tfreach history` shows what has happened to it.", name,
                  moves),
      "whether a change is pending for " + name);
}

std::string render_explanation(const query::Explanation& explanation, GapCount gaps) {
  if (explanation.asked == 0) return nothing_planned(explanation, gaps, printable);
  if (explanation.subject && explanation.asked == 1) return render_cause_chain(explanation.changes);
  return render_cause_trees(explanation.changes, explanation.asked);
}

// Each root cause, and under it what follows from it.
std::string explanation_as_markdown(const query::Explanation& explanation, GapCount gaps,
                                    const std::vector<std::string>& notes) {
  const ExplainedChanges& changes = explanation.changes;
  const auto escape = [](const std::string& name) { return code(name); };
  MarkdownPage page(
      explanation.asked == 0 ? nothing_planned(explanation, gaps, escape) : why_headline(changes, explanation.asked),
      notes);
  std::vector<std::vector<std::size_t>> followers(changes.size());
  std::vector<std::size_t> waiting;
  for (std::size_t at = changes.size(); at-- > 0;) {
    const std::optional<std::size_t> via = changes[at].via;
    (via ? followers[*via] : waiting).push_back(at);
  }
  for (const char* start = "\n"; !waiting.empty(); start = "") {
    const std::size_t at = waiting.back();
    waiting.pop_back();
    waiting.insert(waiting.end(), followers[at].begin(), followers[at].end());
    const ExplainedChange& change = changes[at];
    page.add(fmt::format("{}{} {} {}: {}\n", start, change.via ? "  -" : "- **Root cause:**",
                         code(change.action.word()), code(title_of(change)), code(cause_line(change, changes))));
  }
  return page.finish("change");
}

}  // namespace

Answer answer_to(query::Session& session, const query::WhyRequest& request) {
  query::Explanation explanation = query::explain_changes(session, request);
  const ExplainedChanges& changes = explanation.changes;
  query::Table all{{"workspace", "address", "action", "cause", "argument", "certainty", "applied", "via",
                    "via_workspace", "root", "root_workspace", "deposed"}};
  query::Table chain = all;
  query::Table root_causes = all;
  std::vector<std::string> workspaces = query::workspaces_of(explanation.subject);
  for (const ExplainedChange& change : changes) {
    all.rows.push_back({change.workspace, change.address, change.action, describe_cause(change, changes),
                        query::text_or_null(change.argument), change.certainty, change.is_applied(),
                        change.via ? changes[*change.via].address : query::Cell(),
                        change.via ? changes[*change.via].workspace : query::Cell(), changes[change.root].address,
                        changes[change.root].workspace, query::text_or_null(change.deposed)});
    if (!change.via) root_causes.rows.push_back(all.rows.back());
    if (explanation.subject) workspaces.push_back(change.workspace);
  }
  if (explanation.subject && explanation.asked > 0) {
    for (const std::size_t at : first_chain(changes)) chain.rows.push_back(all.rows[at]);
  }
  Answer answer{.csv = all, .findings = explanation.asked > 0};
  answer.add("chain", std::move(chain)).add("changes", std::move(all)).add("root_causes", std::move(root_causes));
  const GapCount gaps = add_coverage(answer, session, workspaces, explanation.gaps);
  const auto shared = std::make_shared<query::Explanation>(std::move(explanation));
  answer.renderers["text"] = [shared, gaps] { return render_explanation(*shared, gaps); };
  answer.renderers["markdown"] = [shared, gaps, notes = answer.notes] {
    return explanation_as_markdown(*shared, gaps, notes);
  };
  return answer;
}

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
      .formats = {"markdown"},
      .run = [](Invocation& call) { return answer_to(call.session(), query::WhyRequest{call.text("SUBJECT")}); }};
}

}  // namespace tfreach::cli
