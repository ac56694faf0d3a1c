#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "cli/blast/report.hpp"
#include "cli/changes.hpp"
#include "cli/terminal.hpp"
#include "cli/tree.hpp"

namespace tfreach::cli {
namespace {

using query::Effect;
using query::EffectKind;

// `elsewhere` is the effect that leads to this one, if that is in another workspace.
TreeLine line_of(const Effect& effect, const Effect* elsewhere, bool names_owner) {
  const std::string reason = reason_of(effect);
  const bool names_cause = elsewhere != nullptr && !elsewhere->is_subject;
  std::string note = reason + (names_cause ? " ← " + elsewhere->workspace + ':' + elsewhere->address : "");
  note = paint(Style::dim, printable(note));
  if (effect.doubt) note = "possible: " + note;
  if (effect.stateful) note += (reason.empty() ? "" : "  ") + paint(Style::red, "LOSES DATA");
  if (!effect.stateful && !effect.doubt && reason.empty()) note.clear();
  if (effect.owner && names_owner)
    note += paint(Style::dim, printable(note_on_owner(effect.owner).substr(note.empty() ? 1 : 0)));
  return {.text = printable(effect.address),
          .note = note,
          .margin = paint(style_of(effect), fmt::format("{:>5}", symbol_of(effect)))};
}

// The effects from `first` that are in one workspace. An owner that they all have stands in the heading.
std::string render_workspace(const BlastReport& report, std::size_t first, std::size_t last) {
  const query::Blast& blast = report.blast;
  const auto effects = std::span(blast.effects).subspan(first, last - first);
  const std::optional<std::string>& owner = effects.front().owner;
  const bool owners_differ = std::ranges::any_of(effects, [&](const Effect& one) { return one.owner != owner; });
  std::vector<TreeLine> lines;
  for (const Effect& effect : effects) {
    const bool is_inner = effect.via && *effect.via >= first && *effect.via < last;
    TreeLine& line = lines.emplace_back(
        line_of(effect, effect.via && !is_inner ? &blast.effects[*effect.via] : nullptr, owners_differ));
    if (is_inner) line.parent = *effect.via - first;
  }
  const std::string& workspace = blast.effects[first].workspace;
  return fmt::format("\n{} ({}){}\n{}", paint(Style::bold, printable(workspace)), timing_of(report, workspace),
                     owner && !owners_differ ? "  " + paint(Style::dim, printable(*owner)) : "", render_tree(lines));
}

std::string render_failures(const std::vector<query::Failure>& failures) {
  std::string text;
  for (const query::Failure& failure : failures) {
    text += paint(Style::red, failure.certainty == Certainty::certain ? "The plan fails: " : "The plan may fail: ") +
            printable(sentence_of(failure)) + '\n';
  }
  return text.empty() ? "" : '\n' + text;
}

std::string render_holders(const std::vector<query::Holder>& holders) {
  std::string text = holders.empty() ? "" : "\nHolding a dead id now:\n";
  for (const query::Holder& holder : holders) text += "  " + printable(holding_of(holder)) + '\n';
  return text;
}

std::string render_unaffected(const BlastReport& report) {
  const auto& unaffected = report.blast.unaffected;
  if (unaffected.empty()) return "";
  std::string text =
      fmt::format("\nOnly ordered after it, with no change found: {}", counted(unaffected.size(), "instance"));
  if (!report.lists_unaffected) return text + " (--all lists them).\n";
  text += ".\n";
  for (const auto& [workspace, address] : unaffected)
    text += fmt::format("  {}:{}\n", printable(workspace), printable(address));
  return text;
}

}  // namespace

Style style_of(const Effect& effect) {
  if (effect.loses_object() || effect.is_lost || effect.kind == EffectKind::gone) return Style::red;
  if (effect.kind == EffectKind::create || effect.kind == EffectKind::import) return Style::green;
  if (effect.kind == EffectKind::dangling) return Style::magenta;
  return effect.kind == EffectKind::read || effect.kind == EffectKind::move ? Style::cyan : Style::yellow;
}

std::string render_contents(const std::vector<query::Content>& contents) {
  std::string text;
  const query::Content* last = nullptr;
  for (const query::Content& content : contents) {
    if (last == nullptr || last->container != content.container ||
        last->container_workspace != content.container_workspace) {
      text +=
          fmt::format("\n{} what lies inside {} is deleted with it, unless the provider refuses. No plan shows this.\n",
                      paint(Style::red, "Warning:"), printable(content.container_workspace + ':' + content.container));
    }
    last = &content;
    text += fmt::format("  {}{}{}{}\n", printable(content.workspace + ':' + content.address),
                        content.certainty == Certainty::certain ? "" : "  possible",
                        content.stateful ? "  " + paint(Style::red, "LOSES DATA") : "",
                        printable(note_on_owner(content.owner)));
  }
  return text;
}

std::string render_actions(const std::vector<query::InvokedAction>& actions) {
  std::string text = actions.empty() ? "" : "\nActions that are invoked:\n";
  for (const query::InvokedAction& action : actions) text += "  " + printable(invocation_of(action)) + '\n';
  return text;
}

std::string render_conditions(const std::vector<query::RecheckedCondition>& conditions) {
  std::string text = conditions.empty() ? "" : "\nConditions that are checked again:\n";
  for (const query::RecheckedCondition& row : conditions) {
    const std::string place = row.file ? fmt::format(" ({}:{})", *row.file, query::Cell(row.line).text()) : "";
    text += printable(fmt::format("  {}:{} {}{}", row.workspace, row.address, noun_for(row.kind), place)) + '\n';
  }
  return text;
}

std::string render_text(const BlastReport& report) {
  const query::Blast& blast = report.blast;
  std::string text = printable(report.question) + ": " + summary_of(report) + '\n' + render_failures(blast.failures);
  text += render_contents(blast.contents) + render_holders(blast.holders);
  for (std::size_t first = 0, last = 0; first < blast.effects.size(); first = last) {
    while (last < blast.effects.size() && blast.effects[last].workspace == blast.effects[first].workspace) ++last;
    text += render_workspace(report, first, last);
  }
  text += render_actions(blast.actions) + render_conditions(blast.conditions) + render_unaffected(report);
  if (blast.apply_order.size() > 1)
    text += '\n' + printable(fmt::format("Apply in this order: {}.", fmt::join(blast.apply_order, ", "))) + '\n';
  return text;
}

}  // namespace tfreach::cli
