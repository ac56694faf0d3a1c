#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/grouping.hpp"
#include "cli/moves/report.hpp"
#include "cli/preview/report.hpp"
#include "cli/tree.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

using query::Effect;

constexpr std::size_t kMostNamesInLine = 8;

std::string dim(std::string_view text) { return paint(Style::dim, printable(text)); }

// With two spaces between those that are not empty.
std::string spaced(std::initializer_list<std::string> parts) {
  std::string line;
  for (const std::string& part : parts) {
    if (display_width(part) > 0) line.append(line.empty() ? "" : "  ").append(part);
  }
  return line;
}

std::string render_overview(const PreviewReport& report) {
  if (report.groups.empty() || (report.groups.size() == 1 && report.groups.front().names.size() == 1)) return "";
  std::size_t width = 0;
  for (const AlikeWorkspaces& group : report.groups) width = std::max(width, display_width(printable(group.label)));
  std::vector<TreeLine> lines;
  for (const AlikeWorkspaces* group : worst_first(report)) {
    const std::string loss = group->losses.empty()
                                 ? ""
                                 : paint(Style::red, group->is_loss_sure ? "LOSES DATA: " : "MAY LOSE DATA: ") +
                                       printable(some_of(group->losses, 2));
    lines.push_back({.text = fmt::format("  {}  {}", pad(printable(group->label), width), summary_of(report, *group)),
                     .note = spaced({dim(some_of(group->owners)), loss})});
  }
  return '\n' + render_tree(lines);
}

std::string render_failing_plans(const std::vector<query::Failure>& failures) {
  std::string text;
  for (const query::Failure& failure : failures) {
    const std::string heading = fmt::format("The plan of {} {}:", printable(failure.workspace),
                                            failure.certainty == Certainty::certain ? "fails" : "may fail");
    text += fmt::format("{} {}{}{}\n", paint(Style::red, heading),
                        failure.address.empty() ? "" : printable(failure.address) + ": ", printable(reason_of(failure)),
                        dim(note_on_places(failure) + note_on_owner(failure.owner)));
  }
  return text.empty() ? "" : '\n' + text;
}

// The changes of one group of workspaces.
class SectionWriter {
 public:
  SectionWriter(const PreviewReport& report, const AlikeWorkspaces& group)
      : report_(report), group_(group), effects_(report.effects_of(group)) {
    // Where all comes from one line in another workspace, the heading says so once.
    std::set<std::string> origins;
    for (const Effect& effect : effects_) {
      if (!is_inner(effect) && report.once.counts(effect)) origins.insert(effect.via ? origin_of(effect) : "");
    }
    if (origins.size() == 1) shared_origin_ = *origins.begin();
  }

  std::string run() const {
    const std::string changes = render_changes() + render_outputs() + render_audit_of_moves();
    if (changes.empty()) return "";
    const bool has_overview = report_.groups.size() > 1 || group_.names.size() > 1;
    const std::string heading =
        paint(Style::bold, printable(group_.label)) + " (" + timing_of(report_.once, group_.label) + ')';
    std::string text = spaced({heading, dim(shared_origin_), has_overview ? "" : dim(some_of(group_.owners))}) + '\n';
    if (const std::string members = members_of(group_); !members.empty()) text += "  " + dim(members) + '\n';
    return '\n' + text + changes;
  }

 private:
  bool is_inner(const Effect& effect) const {
    return effect.via && *effect.via >= group_.first && *effect.via < group_.last &&
           report_.once.counts(report_.once.blast.effects[*effect.via]);
  }

  // `← network/main.tf:12`, for what comes from another workspace
  static std::string origin_of(const Effect& effect) {
    return effect.edit.file.empty() ? "" : "← " + wording_of(effect.edit);
  }

  // An argument has a line of its own if it has a value to show, or the edit reaches it directly.
  static bool has_details(const Effect& effect) {
    return std::ranges::any_of(effect.changes, [](const PredictedChange& change) {
      return !change.new_value.empty() || change.source.via.empty();
    });
  }

  TreeLine line_of(const Effect& effect) const {
    TreeLine line{.text = printable(effect.address),
                  .margin = paint(style_of(effect), fmt::format("{:>5}", symbol_of(effect)))};
    const bool is_detailed = has_details(effect);
    for (std::size_t at = 0; is_detailed && at < effect.changes.size(); ++at) {
      const PredictedChange& change = effect.changes[at];
      const bool names_line = change.source.via.empty() || (!is_inner(effect) && shared_origin_.empty());
      line.details.push_back(
          spaced({printable(wording_of(change)), names_line ? dim(wording_of(change.source.edit)) : ""}));
    }
    const bool names_line = !is_detailed && !is_inner(effect) && shared_origin_.empty();
    const std::string reason = is_detailed ? remarks_on(effect) : reason_of(effect);
    const bool has_own_owner = effect.owner && std::ranges::count(group_.owners, *effect.owner) == 0;
    line.note = spaced({(effect.doubt ? reason.empty() ? "possible" : "possible: " : "") + dim(reason),
                        effect.stateful ? paint(Style::red, "LOSES DATA") : "",
                        names_line ? dim(effect.via ? origin_of(effect) : wording_of(effect.edit)) : "",
                        has_own_owner ? dim(*effect.owner) : ""});
    return line;
  }

  std::string render_changes() const {
    std::vector<TreeLine> lines;
    std::vector<std::size_t> positions(effects_.size());
    for (std::size_t at = 0; at < effects_.size(); ++at) {
      positions[at] = lines.size();
      if (report_.once.counts(effects_[at])) lines.push_back(line_of(effects_[at]));
    }
    for (std::size_t at = 0; at < effects_.size(); ++at) {
      if (report_.once.counts(effects_[at]) && is_inner(effects_[at]))
        lines[positions[at]].parent = positions[*effects_[at].via - group_.first];
    }
    return render_tree(lines);
  }

  std::string render_outputs() const {
    std::vector<std::string> names;
    for (const Effect& effect : effects_) {
      if (report_.once.counts(effect)) continue;
      const char* fate = effect.of_output == Action::create    ? " (new)"
                         : effect.of_output == Action::destroy ? " (removed)"
                         : effect.doubt                        ? " (possible)"
                                                               : "";
      names.push_back(effect.address.substr(effect.address.find('.') + 1) + fate);
    }
    return names.empty() ? "" : dim("      outputs: " + some_of(names, kMostNamesInLine)) + '\n';
  }

  // A move that is right has its line above already.
  std::string render_audit_of_moves() const {
    if (group_.moves.chains.empty()) return "";
    std::map<std::string_view, std::size_t> verdicts;
    for (const query::MoveChain& chain : group_.moves.chains) ++verdicts[enum_name(chain.verdict)];
    query::Moves doubtful = group_.moves;
    std::erase_if(doubtful.chains, [](const query::MoveChain& chain) { return chain.verdict == MoveStatus::ok; });
    return fmt::format("  Moves: {}.\n{}", render_tally(verdicts), render_audit(doubtful));
  }

  const PreviewReport& report_;
  const AlikeWorkspaces& group_;
  std::span<const Effect> effects_;
  std::string shared_origin_;
};

}  // namespace

std::string render_text(const PreviewReport& report) {
  const query::Blast& blast = report.once.blast;
  std::string text = report.once.question + ": " + report.headline + '\n' + render_overview(report) +
                     render_failing_plans(blast.failures) + render_contents(blast.contents);
  for (const AlikeWorkspaces& group : report.groups) text += SectionWriter(report, group).run();
  text += render_actions(blast.actions) + render_conditions(blast.conditions);
  if (report.has_fix) text += "\n--fix prints the right moved blocks.\n";
  if (report.to_plan.size() > 1) {
    text += fmt::format("\nPlan and apply in this order: {}.{}\n", printable(some_of(report.to_plan, kMostNamesInLine)),
                        report.to_plan.size() > kMostNamesInLine ? " --format workspaces lists all." : "");
  }
  return text;
}

}  // namespace tfreach::cli
