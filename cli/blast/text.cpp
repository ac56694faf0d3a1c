#include <fmt/format.h>

#include <span>

#include "cli/blast/report.hpp"
#include "cli/terminal.hpp"
#include "cli/tree.hpp"

namespace tfreach::cli {
namespace {

using query::Effect;

Style style_of(const Effect& effect) {
  if (effect.effect == "replace" || effect.effect == "delete") return Style::red;
  return effect.effect == "dangling" ? Style::magenta : effect.effect == "read" ? Style::cyan : Style::yellow;
}

TreeLine line_of(const Effect& effect, const Effect* elsewhere) {
  std::string note = reason_of(effect);
  if (elsewhere != nullptr && !elsewhere->is_subject) note += " ← " + elsewhere->workspace + ':' + elsewhere->address;
  note = paint(Style::dim, printable(note));
  if (!effect.certain) note = "possible: " + note;
  if (effect.stateful) note += (reason_of(effect).empty() ? "" : "  ") + paint(Style::red, "LOSES DATA");
  return {.text = printable(effect.address),
          .note = effect.stateful || !effect.certain || !reason_of(effect).empty() ? note : "",
          .margin = paint(style_of(effect), fmt::format("{:>5}", symbol_of(effect)))};
}

// The effects from `first` that are in one workspace.
std::string render_workspace(const query::Blast& blast, std::size_t first, std::size_t last) {
  std::vector<TreeLine> lines;
  for (const Effect& effect : std::span(blast.effects).subspan(first, last - first)) {
    const bool is_inner = effect.via && *effect.via >= first && *effect.via < last;
    TreeLine& line =
        lines.emplace_back(line_of(effect, effect.via && !is_inner ? &blast.effects[*effect.via] : nullptr));
    if (is_inner) line.parent = *effect.via - first;
  }
  const std::string& workspace = blast.effects[first].workspace;
  return fmt::format("\n{} ({})\n{}", paint(Style::bold, printable(workspace)), timing_of(blast, workspace),
                     render_tree(lines));
}

std::string render_failures(const std::vector<query::Failure>& failures) {
  std::string text;
  for (const query::Failure& failure : failures) {
    text += paint(Style::red, failure.certain ? "The plan fails: " : "The plan may fail: ") +
            printable(fmt::format("{}:{}: {}", failure.workspace, failure.address, reason_of(failure))) + '\n';
  }
  return text.empty() ? "" : '\n' + text;
}

std::string render_conditions(const query::Table& conditions) {
  std::string text = conditions.empty() ? "" : "\nConditions that are checked again:\n";
  for (const query::Row row : conditions) {
    const std::string place =
        row["file"].is_null() ? "" : fmt::format(" ({}:{})", row["file"].text(), row["line"].text());
    const std::string kind = row["kind"].text() == "unknown" ? "conditions" : row["kind"].text();
    text += printable(fmt::format("  {}:{} {}{}", row["workspace"].text(), row["address"].text(), kind, place)) + '\n';
  }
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

std::string render_text(const BlastReport& report) {
  const query::Blast& blast = report.blast;
  std::string text = printable(report.question) + ": " + summary_of(blast) + '\n' + render_failures(blast.failures);
  for (std::size_t first = 0, last = 0; first < blast.effects.size(); first = last) {
    while (last < blast.effects.size() && blast.effects[last].workspace == blast.effects[first].workspace) ++last;
    text += render_workspace(blast, first, last);
  }
  text += render_conditions(blast.conditions) + render_unaffected(report);
  if (blast.apply_order.size() > 1)
    text += '\n' + printable(fmt::format("Apply in this order: {}.", fmt::join(blast.apply_order, ", "))) + '\n';
  return text;
}

}  // namespace tfreach::cli
