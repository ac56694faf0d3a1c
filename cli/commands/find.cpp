#include "query/find.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/terminal.hpp"
#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

// What sets this sighting apart, in brackets.
std::string remarks_on(const query::Row& row, std::string first) {
  const auto add = [&](const std::string& remark) { first += (first.empty() ? "" : "; ") + remark; };
  const std::string action = row["action"].text();
  if (!row["deposed"].is_null()) add("deposed object " + row["deposed"].text());
  if (!action.empty() && action != "no-op") add("its plan will " + action + " it");
  return first.empty() ? "" : "(" + printable(first) + ")";
}

template <typename Remark>
std::string render_sightings(std::string_view title, const query::Table& rows, const std::string& term, Remark remark) {
  if (rows.empty()) return "";
  std::vector<std::string> names;
  std::size_t width = 0;
  for (const query::Row row : rows) {
    names.push_back(printable(row["workspace"].text() + ":" + row["address"].text()));
    width = std::max(width, display_width(names.back()));
  }
  std::string text = paint(Style::bold, title) + "\n";
  for (const query::Row row : rows) {
    const std::string value = row["value"].text();
    const std::string remarks = remark(row);
    text += fmt::format("  {}  {}{}{}\n", pad(names[row.index], width), printable(row["attribute"].text()),
                        value == term ? "" : " = " + printable(value), remarks.empty() ? "" : "  " + remarks);
  }
  return text;
}

std::string fate_of(const query::Row& row) {
  const std::string successor = row["replaced_by"].text();
  return fmt::format("(gone at {}; {})", row["gone_at"].text(),
                     successor.empty() ? "nothing took its place" : "replaced by " + printable(successor));
}

std::string render_found(const query::Found& found, const std::string& term) {
  if (found.owners.empty() && found.holders.empty() && found.former_owners.empty()) {
    return fmt::format("Nothing in the store manages or holds {}.\n", printable(term));
  }
  const auto of_owner = [](const query::Row& row) { return remarks_on(row, ""); };
  const auto of_holder = [](const query::Row& row) {
    return remarks_on(row, row["pasted"].integer() != 0 ? "pasted" : "");
  };
  return (found.owners.empty() ? "Nothing in the store manages it.\n" : "") +
         render_sightings("Managed by", found.owners, term, of_owner) +
         render_sightings("Was managed by", found.former_owners, term, fate_of) +
         render_sightings("Held by", found.holders, term, of_holder) +
         (found.holders.empty() ? "Nothing else holds it.\n" : "");
}

Answer run_find(Invocation& invocation) {
  const std::string term = *invocation.text("TERM");
  if (term.empty()) throw Error("TERM is empty. Give an id, an ARN, a name, an IP address or TAG=VALUE.");
  const query::Found found = query::find(invocation.session(), term);
  Answer answer{.findings = found.owners.empty() && !found.former_owners.empty() && !found.holders.empty()};
  answer.add("owners", found.owners).add("holders", found.holders).add("former_owners", found.former_owners);
  answer.renderers["text"] = [=] { return render_found(found, term); };

  std::vector<std::string> workspaces;
  for (const query::Table* table : {&found.owners, &found.holders, &found.former_owners}) {
    for (const query::Row row : *table) workspaces.push_back(row["workspace"].text());
  }
  std::vector<std::string> limits;
  if (workspaces.empty()) {
    limits.emplace_back("Only whole identifiers, names and tags are searched, and none that is sensitive.");
  } else if (found.unsearched > 0) {
    limits.push_back(fmt::format("{} without a plan or state could not be searched.",
                                 counted(static_cast<std::size_t>(found.unsearched), "workspace")));
  }
  add_coverage(answer, invocation.session(), workspaces, std::move(limits));
  return answer;
}

}  // namespace

Command find_command() {
  return {
      .name = "find",
      .summary = "Find who manages a cloud id, name, address or tag, and who holds it",
      .details =
          "An id that is gone is still found, with when it went and what took its place. A holder marked `pasted` has "
          "no reference to the owner, so no plan will keep it up to date.\n\n"
          "An identifier that is gone and still held is a finding.",
      .examples = {"tfreach find subnet-12cdd279303b48bac", "tfreach find 10.20.10.4", "tfreach find Team=payments"},
      .positionals = {{"TERM", "An id, an ARN, a name, an IP address, a host name, or TAG=VALUE"}},
      .run = run_find,
  };
}

}  // namespace tfreach::cli
