#include "cli/find/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/markdown.hpp"
#include "cli/markdown_page.hpp"
#include "cli/terminal.hpp"

namespace tfreach::cli {
namespace {

using query::FoundTerm;

// One row of the answer. None of its texts is escaped.
struct Place {
  std::string name;
  std::string attribute;  // with its value, where that is not the term
  std::string remarks;
};

struct Section {
  std::string title;
  std::vector<Place> places;
};

// What is said of one term, in every format. The sentences have none of the user's text.
struct TermReport {
  std::string term;
  std::string same_as;  // an earlier term with the same owners and holders
  std::string opening;
  std::vector<Section> sections;
  std::string closing;
};

std::string joined_remarks(const query::Occurrence& place, std::vector<std::string> remarks) {
  if (place.owner) remarks.push_back("owner: " + *place.owner);
  return fmt::to_string(fmt::join(remarks, "; "));
}

template <typename Object>
std::string remarks_on_object(const Object& object, std::vector<std::string> remarks) {
  if (object.deposed) remarks.push_back("deposed object " + *object.deposed);
  if (object.action.is_pending()) remarks.push_back(fmt::format("its plan will {} it", object.action.word()));
  return joined_remarks(object, std::move(remarks));
}

std::string remarks_on(const query::Owner& owner) { return remarks_on_object(owner, {}); }

std::string remarks_on(const query::FormerOwner& owner) {
  return joined_remarks(owner, {"gone at " + owner.gone_at,
                                owner.replaced_by ? "replaced by " + *owner.replaced_by : "nothing took its place"});
}

const char* likeness_of(query::NearMatch match) {
  using enum query::NearMatch;
  switch (match) {
    case letter_case: return "another letter case";
    case prefix: return "begins with it";
    case part:
    case address: return "contains it";
    case assumed_role: return "the role of that session";
    case bucket_object: return "the bucket of that object";
    case host_name: return "the address in that host name";
    case within: return "part of the term";
    case subnet: return "the address is in this subnet";
    case network: return "the address is in this network";
  }
  return "";
}

std::string remarks_on(const query::Near& near) {
  std::vector<std::string> remarks{likeness_of(near.match)};
  if (near.gone_at) remarks.push_back("gone at " + *near.gone_at);
  return joined_remarks(near, std::move(remarks));
}

using cli::remarks_on;

template <typename Row>
void add_section(TermReport& report, const std::string& title, const std::vector<Row>& rows) {
  if (rows.empty()) return;
  Section& section = report.sections.emplace_back(Section{title});
  for (const Row& row : rows) {
    const bool is_plain = row.value == report.term || row.value == row.address;
    section.places.push_back({row.workspace + ':' + row.address,
                              is_plain ? row.attribute : row.attribute + " = " + row.value, remarks_on(row)});
  }
}

TermReport report_on(const FoundTerm& found, GapCount gaps) {
  TermReport report{found.term};
  if (!found.is_exact()) {
    report.opening = gaps.unless_any("No exact match.", "whether there is an exact match");
  } else if (found.owners.empty()) {
    report.opening = gaps.unless_any("Nothing in the store manages it.", "who manages it");
  }
  add_section(report, "Managed by", found.owners);
  add_section(report, "Was managed by", found.former_owners);
  add_section(report, "Held by", found.holders);
  add_section(report, "Near matches", found.near);
  if (found.is_exact() && found.holders.empty())
    report.closing = gaps.unless_any("Nothing else holds it.", "who else holds it");
  if (found.near_left_out > 0) report.closing = fmt::format("And {} more. Give a longer term.\n", found.near_left_out);
  return report;
}

// A report for each term with a match. An alert often names one object by its id, its ARN and its name, so a term that
// finds the same as an earlier one only refers to that.
std::vector<TermReport> reports_on(const query::Found& found, GapCount gaps) {
  std::vector<TermReport> reports;
  std::map<std::vector<std::string>, std::string> first_with;
  for (const FoundTerm& one : found.terms) {
    if (one.is_unmatched()) continue;
    std::vector<std::string> places;
    places.reserve(one.owners.size());
    for (const query::Owner& owner : one.owners)
      places.push_back(owner.workspace + ':' + owner.address + owner.deposed.value_or(""));
    for (const query::Holder& holder : one.holders)
      places.push_back(holder.workspace + ':' + holder.address + ' ' + holder.attribute);
    const bool is_comparable = !one.owners.empty() && one.former_owners.empty();
    const std::string& first = is_comparable ? first_with.try_emplace(places, one.term).first->second : one.term;
    reports.push_back(first == one.term ? report_on(one, gaps) : TermReport{one.term, first});
  }
  return reports;
}

// `5 terms: 3 found, 1 with near matches only, 1 with no match`
std::string tally_of(const query::Found& found) {
  const auto exact = std::ranges::count_if(found.terms, &FoundTerm::is_exact);
  const auto unmatched = std::ranges::count_if(found.terms, &FoundTerm::is_unmatched);
  std::vector<std::string> counts;
  for (const auto& [count, words] : {std::pair{exact, "found"},
                                     {std::ssize(found.terms) - exact - unmatched, "with near matches only"},
                                     {unmatched, "with no match"}}) {
    if (count > 0) counts.push_back(fmt::format("{} {}", count, words));
  }
  return fmt::format("{}: {}", counted(found.terms.size(), "term"), fmt::join(counts, ", "));
}

// The term is escaped already.
std::string no_match(const std::string& term, GapCount gaps) {
  return gaps.unless_any(fmt::format("Nothing in the store manages or holds {}.", term),
                         "who manages or holds " + term);
}

std::string no_terms(GapCount gaps) {
  return gaps.unless_any("The text has no identifier, and no name that is in the store.", "what the text names");
}

std::string render_section(const Section& section) {
  std::size_t width = 0;
  for (const Place& place : section.places) width = std::max(width, display_width(printable(place.name)));
  std::string text = paint(Style::bold, section.title) + '\n';
  for (const Place& place : section.places) {
    text += fmt::format("  {}  {}{}\n", pad(printable(place.name), width), printable(place.attribute),
                        place.remarks.empty() ? "" : "  (" + printable(place.remarks) + ')');
  }
  return text;
}

std::string markdown_of(const TermReport& report) {
  std::string text = fmt::format("\n#### {}\n", code(report.term));
  if (!report.same_as.empty()) return text + fmt::format("\nThe same as {}.\n", code(report.same_as));
  if (!report.opening.empty()) text += '\n' + report.opening;
  for (const Section& section : report.sections) {
    std::vector<std::string> items;
    items.reserve(section.places.size());
    for (const Place& place : section.places) {
      items.push_back(fmt::format("{} {}{}", code(place.name), code(place.attribute),
                                  place.remarks.empty() ? "" : " (" + code(place.remarks) + ')'));
    }
    text += fmt::format("\n**{}**\n{}", section.title, bullets(items));
  }
  return report.closing.empty() ? text : text + '\n' + report.closing;
}

}  // namespace

std::string remarks_on(const query::Holder& holder) {
  return remarks_on_object(holder, holder.pasted ? std::vector<std::string>{"pasted"} : std::vector<std::string>());
}

std::string render_found(const query::Found& found, GapCount gaps) {
  if (found.terms.empty()) return no_terms(gaps);
  const bool is_several = found.terms.size() > 1;
  std::string text = is_several ? tally_of(found) + '\n' : "";
  for (const TermReport& report : reports_on(found, gaps)) {
    if (is_several) text += '\n' + paint(Style::cyan, printable(report.term)) + '\n';
    if (!report.same_as.empty()) text += fmt::format("The same as {}.\n", printable(report.same_as));
    text += report.opening;
    for (const Section& section : report.sections) text += render_section(section);
    text += report.closing;
  }
  std::string unmatched;
  for (const FoundTerm& one : found.terms) {
    if (one.is_unmatched()) unmatched += no_match(printable(one.term), gaps);
  }
  return text + (is_several && !unmatched.empty() ? "\n" : "") + unmatched;
}

std::string render_found_as_markdown(const query::Found& found, GapCount gaps, const std::vector<std::string>& notes) {
  std::vector<std::string> items;
  for (const FoundTerm& one : found.terms) {
    if (one.is_unmatched()) items.emplace_back(no_match(code(one.term), gaps)).pop_back();
  }
  MarkdownPage page(found.terms.empty() ? no_terms(gaps) : tally_of(found), notes);
  if (!items.empty()) page.close_with("\n#### No match\n\n" + bullets(items));
  for (const TermReport& report : reports_on(found, gaps)) page.add(markdown_of(report));
  return page.finish("term");
}

}  // namespace tfreach::cli
