#include "cli/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>
#include <utility>

#include "cli/gaps.hpp"
#include "cli/terminal.hpp"
#include "query/cells.hpp"
#include "query/links/links.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

using query::Gap;
using query::Gaps;

template <typename Predicate>
Gaps only(const Gaps& gaps, Predicate is_kept) {
  Gaps kept;
  std::ranges::copy_if(gaps, std::back_inserter(kept), is_kept);
  return kept;
}

// A question may come upon one gap in several ways.
void drop_repeats(Gaps& gaps) {
  std::set<std::tuple<std::string, std::string, std::vector<std::string>, std::string, Gap::Code>> seen;
  std::erase_if(gaps, [&](const Gap& gap) {
    return !seen.emplace(gap.workspace, gap.warning, gap.names, gap.message, gap.code).second;
  });
}

query::Cell gaps_cell(const Gaps& gaps) {
  query::Table table{{"code", "workspace", "message"}};
  for (const Gap& gap : gaps) {
    table.rows.push_back({code_of(gap), query::text_or_null(gap.workspace),
                          gap.code == Gap::Code::warning ? gap.message : sentence_of({gap})});
  }
  return query::json_array(table);
}

std::vector<std::string> limits_of(query::Session& session, const query::Coverage& coverage, const Gaps& gaps) {
  Gaps limits = only(gaps, [](const Gap& gap) { return gap.code != Gap::Code::warning; });
  append(limits, coverage.missing_inputs);
  std::vector<std::string> sentences = sentences_of(limits);
  const query::SomeReaders unlinked = query::unlinked_readers_outside(session, query::workspaces_of(coverage.exports));
  if (unlinked.total > 0) {
    sentences.push_back(
        fmt::format("No producer is known for {}, so links from other workspaces may be missing: see `tfreach link`.",
                    listed(unlinked.first_few, unlinked.total)));
  }
  return sentences;
}

// The gaps come first. Then, for those who want it, what else is amiss in these workspaces.
void add_notes(std::vector<std::string>& notes, const query::Coverage& coverage, const Gaps& hiding,
               const Gaps& remarks) {
  std::set<std::pair<std::string_view, std::string_view>> told;
  for (const Gap& gap : hiding) {
    // `unsearched` speaks only of the search, so it does not tell what else such a workspace lacks.
    if (gap.code != Gap::Code::unsearched) told.emplace(gap.workspace, code_of(gap));
  }
  Gaps warnings;
  for (const auto& [workspace, code, message] : coverage.warnings) {
    if (!told.contains({workspace, code})) warnings.push_back({.workspace = workspace, .message = message});
  }
  const auto add = [&](const char* label, const Gaps& some, const char* rest) {
    constexpr std::size_t kMostListed = 10;
    const std::vector<std::string> sentences = sentences_of(some);
    for (std::size_t i = 0; i < std::min(sentences.size(), kMostListed); ++i) notes.push_back(label + sentences[i]);
    if (sentences.size() > kMostListed)
      notes.push_back(fmt::format(fmt::runtime(rest), sentences.size() - kMostListed));
  };
  add("Gap: ", hiding, "--json lists {} more gaps.");
  add("", remarks, "--json lists {} more limits.");
  const auto is_untold = [&](const Gap& gap) { return !told.contains({gap.workspace, code_of(gap)}); };
  add("", only(coverage.missing_inputs, is_untold), "");
  add("Warning: ", warnings, "`tfreach status` lists {} more warnings.");
}

}  // namespace

std::string GapCount::unless_any(std::string_view proven, std::string_view question) const {
  if (count == 0) return fmt::format("{}\n", proven);
  return fmt::format("Cannot tell {}: {} could hide it.\n", question, counted(count, "gap"));
}

GapCount add_coverage(Answer& answer, query::Session& session, const std::vector<std::string>& workspaces, Gaps gaps) {
  const query::Coverage coverage = query::coverage_of(session, workspaces);
  if (coverage.workspaces_in_store == 0) gaps.push_back({Gap::Code::empty_store});
  // Gaps with the same message share a sentence, so each of these has its own.
  for (const std::string& sentence : session.gone_subjects())
    gaps.push_back({.code = Gap::Code::gone_subject, .names = {sentence}, .message = sentence});
  drop_repeats(gaps);
  const Gaps hiding = only(gaps, [](const Gap& gap) { return !gap.is_remark(); });
  answer.context.emplace_back("coverage",
                              query::json_object({{"workspaces", query::cell_from(coverage.exports)},
                                                  {"workspaces_in_store", coverage.workspaces_in_store},
                                                  {"limits", query::json_array(limits_of(session, coverage, gaps))},
                                                  {"gaps", gaps_cell(hiding)}}));
  answer.context.emplace_back("warnings", query::cell_from(coverage.warnings));

  if (!coverage.exports.empty()) {
    answer.notes.push_back(fmt::format(
        "{} {} old, from {} of {}.",
        session.at() ? fmt::format("At {} data was", format_time(*session.at())) : "Data is",
        format_duration(coverage.age), coverage.exports.size(), counted(coverage.workspaces_in_store, "workspace")));
  }
  add_notes(answer.notes, coverage, hiding, only(gaps, &Gap::is_remark));
  return {hiding.size()};
}

}  // namespace tfreach::cli
