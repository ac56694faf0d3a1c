#include "cli/moves/report.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "cli/grouping.hpp"
#include "cli/shell_word.hpp"
#include "cli/writer.hpp"

namespace tfreach::cli {
namespace {

using query::FixStep;
using query::MoveChain;

constexpr std::size_t kVerdictWidth = std::string_view("ambiguous").size();

std::string place_of(const std::string& file, std::optional<int> line) {
  return fmt::format("{}:{}", printable(file), line.value_or(0));
}

std::string render_chain(const MoveChain& chain) {
  const Style style = chain.is_fault() ? Style::red : chain.verdict == MoveStatus::ok ? Style::green : Style::dim;
  const std::string indent(kVerdictWidth + 4, ' ');
  std::string text = "  " + pad(paint(style, enum_name(chain.verdict)), kVerdictWidth) + "  " + printable(chain.from());
  if (chain.cloud_id) text += "  " + paint(Style::dim, printable(*chain.cloud_id));
  text += '\n';
  for (const query::MoveHop& hop : chain.hops) {
    if (!hop.file && hop.from == hop.to) continue;
    text += indent + "→ " + printable(hop.to);
    text += hop.file ? "  " + paint(Style::dim, place_of(*hop.file, hop.line)) + '\n' : "\n";
  }
  std::string note = chain.note.value_or("");
  if (chain.belongs_at && chain.belongs_at != chain.to()) note += "; it belongs at " + *chain.belongs_at;
  return note.empty() ? text : text + indent + printable(note) + '\n';
}

std::string render_collateral(const query::Moves& moves, const std::string& heading) {
  std::string text;
  for (const query::CollateralChange& change : moves.collateral)
    text += fmt::format("    {:7}  {}\n", change.action.word(), printable(change.address));
  return text.empty() ? text : heading + '\n' + text;
}

std::string render_evidence(const std::vector<MoveChain>& chains) {
  query::Table table{{"object", "cloud id", "belongs at", "told by"}};
  for (const MoveChain& chain : chains) {
    if (!chain.belongs_at) continue;
    std::string arguments;
    for (const query::TellingArgument& argument : chain.arguments)
      arguments += (arguments.empty() ? "" : ", ") + argument.name + (argument.has ? " = " + *argument.has : "");
    const bool is_at_end = chain.verdict == MoveStatus::crossed && !chain.pending;
    table.rows.push_back({is_at_end ? chain.to() : chain.from(), chain.cloud_id, chain.belongs_at, arguments});
  }
  return table.empty() ? "" : render_table(table) + '\n';
}

std::string render_block(const FixStep& step) {
  const std::string from = printable(step.from);
  const std::string old_to = printable(step.old_to.value_or(""));
  std::string which = step.file ? "the block at " + place_of(*step.file, step.line) : "the block that moves " + from;
  if (step.module) which += ", in " + printable(*step.module);
  if (step.action == FixAction::delete_block) return fmt::format("# Delete {}, which leads to {}.\n\n", which, old_to);
  const std::string heading =
      step.action == FixAction::add ? "" : fmt::format("# In place of {}, which leads to {}:\n", which, old_to);
  return fmt::format("{}moved {{\n  from = {}\n  to   = {}\n}}\n\n", heading, from, printable(step.to.value_or("")));
}

std::string render_blocks(const std::vector<FixStep>& fix, const std::set<FixAction>& actions,
                          std::string_view heading) {
  std::string text;
  for (const FixStep& step : fix) {
    if (actions.contains(step.action)) text += render_block(step);
  }
  return text.empty() ? text : fmt::format("{}\n\n{}", heading, text);
}

std::string_view advice_for(MoveStatus verdict) {
  switch (verdict) {
    case MoveStatus::ambiguous: return "The exports cannot tell which is right, so no fix is offered for:";
    case MoveStatus::blocked:
      return "Decide which of the two objects to keep. "
             "To keep both, give one another address; the plan destroys this one:";
    case MoveStatus::dropped: return "Unless the object is meant to go, correct the block's `to`, or declare it:";
    case MoveStatus::cyclic:
      return "Blocks cannot swap objects. "
             "Delete these and export a plan: if objects are crossed, this prints the commands.";
    default: return "Correct or delete these blocks, and export a plan:";
  }
}

// The fix for one workspace, and advice for the faults that have none.
std::string render_cure(const query::Moves& part) {
  std::map<std::string_view, std::string> uncured;
  std::string text = render_evidence(part.chains);
  text += render_blocks(part.fix, {FixAction::correct, FixAction::delete_block}, "Correct these blocks:");
  text += render_blocks(part.fix, {FixAction::add}, "Add these blocks to the root module:");
  if (const auto commands = state_commands(part.fix); !commands.empty()) {
    text += "No moved block can do this, as the addresses are declared. Before the next apply, run in this order:\n\n";
    for (const std::string& command : commands) text += printable(command) + '\n';
    text += '\n';
  }
  text += render_blocks(part.fix, {FixAction::amend},
                        "Then delete these spent blocks, or correct them for any state that has yet to move:");
  if (!text.empty() && !part.collateral.empty()) {
    text += render_collateral(part, "The fix also takes these changes out of the plan:") + '\n';
  }
  for (const MoveChain& chain : part.chains) {
    const bool is_cured =
        chain.belongs_at || chain.verdict == MoveStatus::crossed || chain.verdict == MoveStatus::missing;
    if (chain.is_fault() && !is_cured) uncured[advice_for(chain.verdict)] += render_chain(chain);
  }
  for (const auto& [advice, chains] : uncured) text += fmt::format("{}\n{}\n", advice, chains);
  return text;
}

}  // namespace

std::map<std::string, query::Moves> by_workspace(const query::Moves& moves) {
  std::map<std::string, query::Moves> parts;
  for (const MoveChain& chain : moves.chains) parts[chain.workspace].chains.push_back(chain);
  for (const query::CollateralChange& change : moves.collateral) parts[change.workspace].collateral.push_back(change);
  for (const FixStep& step : moves.fix) parts[step.workspace].fix.push_back(step);
  return parts;
}

std::string render_audit(const query::Moves& part) {
  std::string text;
  for (const MoveChain& chain : part.chains) text += render_chain(chain);
  return text + render_collateral(part, "  Changed only because of these:");
}

std::string render_moves(const query::Moves& moves, GapCount gaps) {
  if (moves.chains.empty())
    return gaps.unless_any("The inputs show no moved block, no pending move and no misplaced object.",
                           "whether there is a move");
  std::string text;
  for (const auto& [workspace, part] : by_workspace(moves))
    text += paint(Style::bold, printable(workspace)) + '\n' + render_audit(part) + '\n';
  std::map<std::string_view, std::size_t> verdicts;
  for (const MoveChain& chain : moves.chains) ++verdicts[enum_name(chain.verdict)];
  return text + render_tally(verdicts) + (moves.fix.empty() ? ".\n" : ". `tfreach moves --fix` prints the fix.\n");
}

std::string render_fix(const query::Moves& moves, GapCount gaps) {
  std::string text;
  for (const auto& [workspace, part] : by_workspace(moves)) {
    std::string cure = render_cure(part);
    if (cure.empty()) continue;
    if (cure.ends_with("\n\n")) cure.pop_back();
    text += (text.empty() ? "" : "\n") + paint(Style::bold, printable(workspace)) + "\n\n" + cure;
  }
  return text.empty() ? gaps.unless_any("The inputs show nothing to fix.", "whether there is a move to fix") : text;
}

std::vector<std::string> state_commands(const std::vector<FixStep>& fix) {
  std::map<std::string, std::vector<std::string>> by_name;
  for (const FixStep& step : fix) {
    if (step.action != FixAction::state_mv) continue;
    std::vector<std::string>& lines = by_name[step.workspace];
    const std::string program = step.uses_opentofu ? "tofu" : "terraform";
    // A name that ends in .backup is not ingested as a state.
    if (lines.empty())
      lines.push_back(program + " state pull > \"before-moves-$(date +%Y%m%dT%H%M%S).tfstate.backup\"");
    lines.push_back(
        fmt::format("{} state mv {} {}", program, quote_for_shell(step.from), quote_for_shell(step.to.value_or(""))));
  }
  std::vector<std::string> commands;
  for (const auto& [workspace, lines] : by_name) {
    if (by_name.size() > 1) commands.push_back("# In the workspace " + printable(workspace));
    commands.insert(commands.end(), lines.begin(), lines.end());
  }
  return commands;
}

}  // namespace tfreach::cli
