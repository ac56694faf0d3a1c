#include "query/find.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/questions.hpp"
#include "cli/terminal.hpp"
#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

// What sets an owner or a holder apart, after the remarks that are given.
template <typename Object>
std::string remarks_on_object(const Object& object, std::string remarks) {
  const auto add = [&](const std::string& remark) { remarks += (remarks.empty() ? "" : "; ") + remark; };
  if (object.deposed) add("deposed object " + *object.deposed);
  if (object.action.is_pending()) add(fmt::format("its plan will {} it", object.action.word()));
  return remarks;
}

std::string remarks_on(const query::Owner& owner) { return remarks_on_object(owner, ""); }

std::string remarks_on(const query::Holder& holder) { return remarks_on_object(holder, holder.pasted ? "pasted" : ""); }

std::string remarks_on(const query::FormerOwner& owner) {
  return fmt::format("gone at {}; {}", owner.gone_at,
                     owner.replaced_by ? "replaced by " + *owner.replaced_by : "nothing took its place");
}

template <typename Place>
std::string render_occurrences(std::string_view title, const std::vector<Place>& places, const std::string& term) {
  if (places.empty()) return "";
  const auto name = [](const Place& place) { return printable(place.workspace + ":" + place.address); };
  std::size_t width = 0;
  for (const Place& place : places) width = std::max(width, display_width(name(place)));
  std::string text = paint(Style::bold, title) + "\n";
  for (const Place& place : places) {
    const std::string remarks = printable(remarks_on(place));
    text += fmt::format("  {}  {}{}{}\n", pad(name(place), width), printable(place.attribute),
                        place.value == term ? "" : " = " + printable(place.value),
                        remarks.empty() ? "" : "  (" + remarks + ")");
  }
  return text;
}

std::string render_found(const query::Found& found, const std::string& term, GapCount gaps) {
  if (found.owners.empty() && found.holders.empty() && found.former_owners.empty()) {
    return gaps.unless_any(fmt::format("Nothing in the store manages or holds {}.", printable(term)),
                           "who manages or holds " + printable(term));
  }
  return (found.owners.empty() ? gaps.unless_any("Nothing in the store manages it.", "who manages it") : "") +
         render_occurrences("Managed by", found.owners, term) +
         render_occurrences("Was managed by", found.former_owners, term) +
         render_occurrences("Held by", found.holders, term) +
         (found.holders.empty() ? gaps.unless_any("Nothing else holds it.", "who else holds it") : "");
}

Answer run_find(Invocation& invocation) {
  return answer_to(invocation.session(), query::FindRequest{.terms = invocation.texts("TERM")});
}

}  // namespace

Answer answer_to(query::Session& session, const query::FindRequest& request) {
  const std::string term = request.terms.empty() ? request.text : request.terms.front();
  if (term.empty()) throw Error("TERM is empty. Give an id, an ARN, a name, an IP address or TAG=VALUE.");
  const query::Found found = query::find(session, term);
  Answer answer{.findings = found.owners.empty() && !found.former_owners.empty() && !found.holders.empty()};
  answer.add("owners", table_of(found.owners)).add("holders", table_of(found.holders));
  answer.add("former_owners", table_of(found.former_owners));

  std::vector<std::string> workspaces;
  for (const query::Occurrence& owner : found.owners) workspaces.push_back(owner.workspace);
  for (const query::Occurrence& holder : found.holders) workspaces.push_back(holder.workspace);
  for (const query::Occurrence& owner : found.former_owners) workspaces.push_back(owner.workspace);
  const GapCount gaps = add_coverage(answer, session, workspaces, found.gaps);
  answer.renderers["text"] = [=] { return render_found(found, term, gaps); };
  return answer;
}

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
