#include "cli/links/report.hpp"

#include <fmt/core.h>

#include <utility>

#include "cli/terminal.hpp"
#include "cli/writer.hpp"

namespace tfreach::cli {
namespace {

std::string qualified(const query::Cell& workspace, const query::Cell& address) {
  return address.is_null() ? workspace.text() : workspace.text() + ":" + address.text();
}

std::string render_resolved(const query::Table& links) {
  std::string text;
  std::string previous;
  for (const query::Row row : links) {
    const std::string consumer = qualified(row["workspace"], row["consumer"]);
    if (consumer != std::exchange(previous, consumer)) text += paint(Style::bold, printable(consumer)) + "\n";
    const bool is_output = row["kind"].text() == "remote_state";
    const std::string producer =
        qualified(row["producer_workspace"], row["producer"]) + (is_output ? "" : "." + row["attribute"].text());
    text += fmt::format("  {} ← {}  {}\n", printable(row["argument"].text()), printable(producer),
                        paint(Style::dim, fmt::format("({}: {})", row["kind"].text(), row["evidence"].text())));
  }
  return links.empty() ? "No links.\n" : text;
}

std::string render_unresolved(const query::Table& unresolved) {
  query::Table table{.columns = {"reader", "argument", "reason", "target", "candidates"}};
  for (const query::Row row : unresolved) {
    const bool has_candidates = row["candidates"].text() != "[]";
    table.rows.push_back({qualified(row["workspace"], row["address"]), row["argument"].text(), row["reason"],
                          row["target"].text(), has_candidates ? row["candidates"].text() : ""});
  }
  return unresolved.empty() ? "" : "\n" + paint(Style::yellow, "Not linked") + "\n" + render_table(table);
}

std::string render_stated(const query::Table& stated) {
  std::string text = stated.empty() ? "" : "\n" + paint(Style::bold, "Stated") + "\n";
  for (const query::Row row : stated) {
    text += fmt::format("  {} {} {}{}{}\n", printable(qualified(row["workspace"], row["reader"])),
                        row["reader"].is_null() ? "comes after" : "reads", printable(row["producer_workspace"].text()),
                        row["evidence"].text() == "terragrunt" ? "  (Terragrunt)" : "",
                        row["in_effect"].integer() != 0 ? "" : "  (one end is not in the store)");
  }
  return text;
}

}  // namespace

std::string render_links(const query::Links& links) {
  return render_resolved(links.links) + render_unresolved(links.unresolved) + render_stated(links.stated);
}

}  // namespace tfreach::cli
