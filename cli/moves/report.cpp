#include "cli/moves/report.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "cli/terminal.hpp"
#include "cli/writer.hpp"

namespace tfreach::cli {
namespace {

using query::MoveChain;
using query::Row;
using query::Table;

constexpr std::size_t kVerdictWidth = std::string_view("ambiguous").size();

std::string quote_for_shell(std::string_view word) {
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

std::string place_of(const Row& row) {
  return row["file"].is_null() ? "" : printable(row["file"].text()) + ':' + row["line"].text();
}

// The answer, a workspace at a time.
struct Part {
  std::vector<const MoveChain*> chains;
  Table collateral;
  Table fix;
};

std::map<std::string, Part> by_workspace(const query::Moves& moves) {
  std::map<std::string, Part> parts;
  const Part empty{{}, {moves.collateral.columns}, {moves.fix.columns}};
  for (const MoveChain& chain : moves.chains)
    parts.try_emplace(chain.workspace, empty).first->second.chains.push_back(&chain);
  for (const auto& row : moves.collateral.rows) parts.at(row.front().text()).collateral.rows.push_back(row);
  for (const auto& row : moves.fix.rows) parts.at(row.front().text()).fix.rows.push_back(row);
  return parts;
}

std::string render_chain(const MoveChain& chain) {
  const Style style = chain.is_fault() ? Style::red : chain.verdict == "ok" ? Style::green : Style::dim;
  const std::string indent(kVerdictWidth + 4, ' ');
  std::string text = "  " + pad(paint(style, chain.verdict), kVerdictWidth) + "  " + printable(chain.from());
  if (!chain.cloud_id.is_null()) text += "  " + paint(Style::dim, printable(chain.cloud_id.text()));
  text += '\n';
  for (const Row hop : chain.hops) {
    if (hop["file"].is_null() && hop["from"].text() == hop["to"].text()) continue;
    text += indent + "→ " + printable(hop["to"].text());
    text += hop["file"].is_null() ? "\n" : "  " + paint(Style::dim, place_of(hop)) + '\n';
  }
  std::string note = chain.note.text();
  if (!chain.belongs_at.is_null() && chain.belongs_at.text() != chain.to())
    note += "; it belongs at " + chain.belongs_at.text();
  return note.empty() ? text : text + indent + printable(note) + '\n';
}

std::string render_collateral(const Table& collateral, const std::string& heading) {
  if (collateral.empty()) return "";
  std::string text = heading + '\n';
  for (const Row row : collateral)
    text += fmt::format("    {:7}  {}\n", row["action"].text(), printable(row["address"].text()));
  return text;
}

std::string render_tally(const std::vector<MoveChain>& chains) {
  std::map<std::string, std::size_t> tally;
  for (const MoveChain& chain : chains) ++tally[chain.verdict];
  std::string text;
  for (const auto& [verdict, count] : tally) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, verdict);
  return text + ".";
}

std::string describe_arguments(const Table& arguments) {
  std::string text;
  for (const Row argument : arguments) {
    text += (text.empty() ? "" : ", ") + argument["name"].text();
    if (!argument["has"].is_null()) text += " = " + argument["has"].text();
  }
  return text;
}

std::string render_evidence(const std::vector<const MoveChain*>& chains) {
  Table table{{"object", "cloud id", "belongs at", "told by"}};
  for (const MoveChain* chain : chains) {
    if (chain->belongs_at.is_null()) continue;
    const bool is_at_end = chain->verdict == "crossed" && !chain->pending;
    table.rows.push_back({is_at_end ? chain->to() : chain->from(), chain->cloud_id, chain->belongs_at,
                          describe_arguments(chain->arguments)});
  }
  return table.empty() ? "" : render_table(table) + '\n';
}

std::string render_block(const Row& step) {
  const std::string action = step["action"].text();
  const std::string from = printable(step["from"].text());
  const std::string old_to = printable(step["old_to"].text());
  std::string which = step["file"].is_null() ? "the block that moves " + from : "the block at " + place_of(step);
  if (!step["module"].is_null()) which += ", in " + printable(step["module"].text());
  if (action == "delete") return fmt::format("# Delete {}, which leads to {}.\n\n", which, old_to);
  const std::string heading =
      action == "add" ? "" : fmt::format("# In place of {}, which leads to {}:\n", which, old_to);
  return fmt::format("{}moved {{\n  from = {}\n  to   = {}\n}}\n\n", heading, from, printable(step["to"].text()));
}

std::string render_blocks(const Table& fix, const std::set<std::string>& actions, std::string_view heading) {
  std::string text;
  for (const Row step : fix) {
    if (actions.contains(step["action"].text())) text += render_block(step);
  }
  return text.empty() ? text : fmt::format("{}\n\n{}", heading, text);
}

std::string_view advice_for(const std::string& verdict) {
  if (verdict == "ambiguous") return "The exports cannot tell which is right, so no fix is offered for:";
  if (verdict == "blocked") {
    return "Decide which of the two objects to keep. "
           "To keep both, give one another address; the plan destroys this one:";
  }
  if (verdict == "dropped") return "Unless the object is meant to go, correct the block's `to`, or declare it:";
  if (verdict == "cyclic") {
    return "Blocks cannot swap objects. "
           "Delete these and export a plan: if objects are crossed, this prints the commands.";
  }
  return "Correct or delete these blocks, and export a plan:";
}

std::string render_cure(const Part& part) {
  std::map<std::string_view, std::string> uncured;
  std::string text = render_evidence(part.chains);
  text += render_blocks(part.fix, {"correct", "delete"}, "Correct these blocks:");
  text += render_blocks(part.fix, {"add"}, "Add these blocks to the root module:");
  if (const auto commands = state_commands(part.fix); !commands.empty()) {
    text += "No moved block can do this, as the addresses are declared. Before the next apply, run in this order:\n\n";
    for (const std::string& command : commands) text += printable(command) + '\n';
    text += '\n';
  }
  text += render_blocks(part.fix, {"amend"},
                        "Then delete these spent blocks, or correct them for any state that has yet to move:");
  if (!text.empty() && !part.collateral.empty()) {
    text += render_collateral(part.collateral, "The fix also takes these changes out of the plan:") + '\n';
  }
  for (const MoveChain* chain : part.chains) {
    const bool is_cured = !chain->belongs_at.is_null() || chain->verdict == "crossed" || chain->verdict == "missing";
    if (chain->is_fault() && !is_cured) uncured[advice_for(chain->verdict)] += render_chain(*chain);
  }
  for (const auto& [advice, chains] : uncured) text += fmt::format("{}\n{}\n", advice, chains);
  return text;
}

}  // namespace

std::string render_moves(const query::Moves& moves) {
  if (moves.chains.empty()) return "The inputs show no moved block, no pending move and no misplaced object.\n";
  std::string text;
  for (const auto& [workspace, part] : by_workspace(moves)) {
    text += paint(Style::bold, printable(workspace)) + '\n';
    for (const MoveChain* chain : part.chains) text += render_chain(*chain);
    text += render_collateral(part.collateral, "  Changed only because of these:") + '\n';
  }
  return text + render_tally(moves.chains) + (moves.fix.empty() ? "\n" : " `tfreach moves --fix` prints the fix.\n");
}

std::string render_fix(const query::Moves& moves) {
  std::string text;
  for (const auto& [workspace, part] : by_workspace(moves)) {
    std::string cure = render_cure(part);
    if (cure.empty()) continue;
    if (cure.ends_with("\n\n")) cure.pop_back();
    text += (text.empty() ? "" : "\n") + paint(Style::bold, printable(workspace)) + "\n\n" + cure;
  }
  return text.empty() ? "The inputs show nothing to fix.\n" : text;
}

std::vector<std::string> state_commands(const Table& fix) {
  std::map<std::string, std::vector<std::string>> by_name;
  for (const Row step : fix) {
    if (step["action"].text() != "state_mv") continue;
    std::vector<std::string>& lines = by_name[step["workspace"].text()];
    const std::string program = step["program"].text();
    // A name that ends in .backup is not ingested as a state.
    if (lines.empty())
      lines.push_back(program + " state pull > \"before-moves-$(date +%Y%m%dT%H%M%S).tfstate.backup\"");
    lines.push_back(fmt::format("{} state mv {} {}", program, quote_for_shell(step["from"].text()),
                                quote_for_shell(step["to"].text())));
  }
  std::vector<std::string> commands;
  for (const auto& [workspace, lines] : by_name) {
    if (by_name.size() > 1) commands.push_back("# In the workspace " + printable(workspace));
    commands.insert(commands.end(), lines.begin(), lines.end());
  }
  return commands;
}

}  // namespace tfreach::cli
