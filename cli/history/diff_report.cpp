#include "cli/history/diff_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "cli/history/wording.hpp"
#include "cli/markdown.hpp"
#include "cli/markdown_page.hpp"
#include "cli/terminal.hpp"

namespace tfreach::cli {
namespace {

constexpr std::size_t kMostAttributesShown = 20;

// `4 changes in 2 workspaces: 1 replaced, 3 updated; 1 made outside Terraform.`
std::string diff_headline(const DiffReport& report) {
  std::map<query::EventKind, std::size_t> counts;
  std::size_t total = 0;
  std::size_t drifted = 0;
  std::size_t workspaces = 0;
  for (const query::Comparison& comparison : report.diff.comparisons) {
    workspaces += comparison.changes.empty() ? 0 : 1;
    total += comparison.changes.size();
    for (const query::Event& event : comparison.changes) {
      ++counts[event.change];
      drifted += event.is_drift ? 1 : 0;
    }
  }
  if (total == 0) {
    const std::string since = report.since ? format_time(*report.since) : "the export before the latest";
    return report.gaps.unless_any(fmt::format("The exports show no change since {}.", since),
                                  "whether there was a change since " + since);
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [change, count] : counts) parts.push_back(fmt::format("{} {}", count, words_of(change, count)));
  return fmt::format("{} in {}: {}{}.\n", counted(total, "change"), counted(workspaces, "workspace"),
                     fmt::join(parts, ", "), drifted > 0 ? fmt::format("; {} made outside Terraform", drifted) : "");
}

std::string span_of(const query::Comparison& comparison) {
  return fmt::format("{} → {}", comparison.from ? format_time(*comparison.from) : "nothing",
                     format_time(comparison.to));
}

// A line for each of the first few attributes. `escape` makes users' text safe.
template <typename Escape>
std::string attribute_lines(const query::Event& event, std::string_view margin, Escape escape) {
  std::string text;
  const std::size_t shown = std::min(event.attributes.size(), kMostAttributesShown);
  for (std::size_t at = 0; at < shown; ++at) text.append(margin).append(escape(describe(event.attributes[at]))) += '\n';
  if (shown == event.attributes.size()) return text;
  return text + fmt::format("{}and {} more, which --json lists\n", margin, event.attributes.size() - shown);
}

std::string markdown_item(const query::Event& event) {
  const auto with_previous = [](const std::string& previous, const std::string& present) {
    return previous.empty() ? code(present) : code(previous) + " → " + code(present);
  };
  std::string line =
      fmt::format("- **{}** {}", words_of(event.change), with_previous(event.previous_address, event.address));
  if (!event.cloud_id.empty()) line += ' ' + with_previous(event.previous_id, event.cloud_id);
  if (const std::string detail = detail_of(event); !detail.empty())
    line += event.is_drift ? ", **" + detail + "**" : ' ' + code(detail);
  return line + '\n' + attribute_lines(event, "  - ", [](const std::string& text) { return code(text); });
}

}  // namespace

std::string render_text(const DiffReport& report) {
  std::size_t width = 0;
  for (const query::Comparison& comparison : report.diff.comparisons) {
    for (const query::Event& event : comparison.changes) width = std::max(width, enum_name(event.change).size());
  }
  const std::string margin(width + 6, ' ');
  std::string text = diff_headline(report);
  for (const query::Comparison& comparison : report.diff.comparisons) {
    if (comparison.changes.empty()) continue;
    text += fmt::format("\n{}  {}\n", paint(Style::bold, printable(comparison.workspace)),
                        paint(Style::dim, span_of(comparison)));
    for (const query::Event& event : comparison.changes)
      text += "  " + describe(event, width) + '\n' + attribute_lines(event, margin, printable);
  }
  return text;
}

std::string render_markdown(const DiffReport& report) {
  MarkdownPage page(diff_headline(report), report.notes);
  for (const query::Comparison& comparison : report.diff.comparisons) {
    std::string heading = fmt::format("\n#### {} ({})\n\n", code(comparison.workspace), span_of(comparison));
    for (const query::Event& event : comparison.changes) page.add(std::exchange(heading, {}) + markdown_item(event));
  }
  return page.finish("change");
}

}  // namespace tfreach::cli
