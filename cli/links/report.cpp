#include "cli/links/report.hpp"

#include <fmt/core.h>

#include <utility>

#include "cli/terminal.hpp"
#include "cli/writer.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::cli {
namespace {

// What follows the producer's address. The attribute of an output starts with `outputs.NAME`, which that has already.
std::string part_taken(const query::Link& link) {
  if (!takes_output(link.kind)) return '.' + link.attribute;
  const std::vector<std::string_view> enclosing = enclosing_paths(link.attribute);
  return enclosing.size() > 2 ? link.attribute.substr(enclosing[1].size()) : "";
}

std::string render_resolved(const std::vector<query::Link>& links, GapCount gaps) {
  std::string text;
  std::string previous;
  for (const query::Link& link : links) {
    const std::string consumer = link.workspace + ':' + link.consumer;
    if (consumer != std::exchange(previous, consumer)) text += paint(Style::bold, printable(consumer)) + "\n";
    const std::string attribute = part_taken(link);
    text += fmt::format("  {} ← {}  {}\n", printable(link.argument),
                        printable(link.producer_workspace + ':' + link.producer + attribute),
                        paint(Style::dim, fmt::format("({}: {})", enum_name(link.kind), enum_name(link.evidence))));
  }
  return links.empty() ? gaps.unless_any("No links.", "whether there are links") : text;
}

std::string render_unresolved(const std::vector<query::UnresolvedLink>& unresolved) {
  query::Table table{.columns = {"reader", "argument", "reason", "target", "candidates"}};
  for (const query::UnresolvedLink& link : unresolved) {
    const std::string candidates = link.candidates.text();
    table.rows.push_back({link.workspace + ':' + link.address, link.argument.value_or(""), link.reason,
                          link.target.value_or(""), candidates == "[]" ? "" : candidates});
  }
  return unresolved.empty() ? "" : "\n" + paint(Style::yellow, "Not linked") + "\n" + render_table(table);
}

std::string render_stated(const std::vector<query::Stated>& stated) {
  std::string text = stated.empty() ? "" : "\n" + paint(Style::bold, "Stated") + "\n";
  for (const query::Stated& link : stated) {
    text +=
        fmt::format("  {} {} {}{}{}\n", printable(consumer_of(link)), link.reader ? "reads" : "comes after",
                    printable(link.producer_workspace), link.evidence == StatedBy::terragrunt ? "  (Terragrunt)" : "",
                    link.in_effect ? "" : "  (one end is not in the store)");
  }
  return text;
}

}  // namespace

std::string consumer_of(const query::Stated& link) {
  return link.reader ? link.workspace + ':' + *link.reader : link.workspace;
}

std::string note_on_guess(std::optional<LinkEvidence> guess) {
  return guess ? fmt::format(", by a guessed link ({})", enum_name(*guess)) : "";
}

std::string render_links(const query::Links& links, GapCount gaps) {
  return render_resolved(links.links, gaps) + render_unresolved(links.unresolved) + render_stated(links.stated);
}

}  // namespace tfreach::cli
