#include "query/find.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/find/report.hpp"
#include "cli/questions.hpp"
#include "cli/writer.hpp"

namespace tfreach::cli {
namespace {

using query::FoundTerm;

// One byte past the limit is enough for the refusal.
std::string read_alert() {
  std::string text(query::kLongestAlert + 1, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), stdin));
  return text;
}

Answer run_find(Invocation& invocation) {
  query::FindRequest request{.terms = invocation.texts("TERM")};
  const bool is_piped = request.terms.empty() && isatty(STDIN_FILENO) == 0;
  if (std::erase(request.terms, "-") > 0 || is_piped) request.text = read_alert();
  return answer_to(invocation.session(), request);
}

// One of the lists, of all the terms together.
template <typename Row>
query::Table rows_of_all(const query::Found& found, std::vector<Row> FoundTerm::*list) {
  std::vector<Row> rows;
  for (const FoundTerm& one : found.terms) rows.insert(rows.end(), (one.*list).begin(), (one.*list).end());
  return table_of(rows);
}

query::Table terms_table(const query::Found& found) {
  query::Table terms{{"term", "match", "near_left_out"}};
  for (const FoundTerm& one : found.terms)
    terms.rows.push_back({one.term,
                          one.is_exact()       ? "exact"
                          : one.is_unmatched() ? "none"
                                               : "near",
                          one.near_left_out});
  return terms;
}

bool is_dangling(const FoundTerm& found) {
  return found.owners.empty() && !found.former_owners.empty() && !found.holders.empty();
}

}  // namespace

Answer answer_to(query::Session& session, const query::FindRequest& request) {
  const query::Found found = query::find(session, request);
  Answer answer{.findings = std::ranges::any_of(found.terms, is_dangling)};
  answer.add("owners", rows_of_all(found, &FoundTerm::owners)).add("holders", rows_of_all(found, &FoundTerm::holders));
  answer.add("former_owners", rows_of_all(found, &FoundTerm::former_owners));
  answer.add("near", rows_of_all(found, &FoundTerm::near));
  answer.csv = join_sections(answer).select({"section", "workspace", "address", "attribute", "value", "deposed",
                                             "action", "in_state", "pasted", "last_seen_at", "gone_at", "replaced_by",
                                             "owner", "term", "match"});
  answer.add("terms", terms_table(found));

  const GapCount gaps = add_coverage(answer, session, answer.csv->texts("workspace"), found.gaps);
  answer.renderers["text"] = [=] { return render_found(found, gaps); };
  answer.renderers["markdown"] = [=, notes = answer.notes] { return render_found_as_markdown(found, gaps, notes); };
  return answer;
}

Command find_command() {
  return {
      .name = "find",
      .summary = "Find who manages a cloud id, name, address or tag, and who holds it",
      .details =
          "With no term, or with -, it reads an alert or log lines from standard input, as text or JSON, and picks out "
          "the identifiers. Where nothing has a term as its own, it gives near matches.\n\n"
          "An id that is gone is still found, with when it went and what took its place. A holder marked `pasted` has "
          "no reference to the owner, so no plan will keep it up to date.\n\n"
          "An identifier that is gone and still held is a finding.",
      .examples = {"tfreach find subnet-12cdd279303b48bac", "tfreach find 10.20.10.4 Team=payments",
                   "tfreach find --format markdown < alert.json"},
      .positionals = {{"TERM", "An id, an ARN, a name, an IP address, a host name, or TAG=VALUE", Count::any}},
      .formats = {"markdown"},
      .run = run_find,
  };
}

}  // namespace tfreach::cli
