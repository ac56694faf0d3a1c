#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cli/blast/report.hpp"
#include "preview/answer.hpp"

namespace tfreach::cli {

// Workspaces that change alike: the same instances, by the same arguments, because of the same edited lines.
struct AlikeWorkspaces {
  std::vector<std::string> names;
  std::string label;  // `a, b, c and 2 more`
  std::vector<std::string> owners;
  std::size_t first = 0;  // its effects, among those of `PreviewReport::once`
  std::size_t last = 0;
  std::vector<query::Failure> failures;
  query::Moves moves;
  std::vector<std::string> losses;  // the addresses of what loses data
  bool is_loss_sure = false;
};

// A preview as people read it. None of its texts is escaped.
struct PreviewReport {
  std::string headline;
  // The blast radius with each group of workspaces once, under its label. What differs within a group is left out.
  BlastReport once;
  std::vector<AlikeWorkspaces> groups;  // in the order of applying
  std::vector<std::string> to_plan;
  bool has_fix = false;

  std::span<const query::Effect> effects_of(const AlikeWorkspaces& group) const {
    return std::span(once.blast.effects).subspan(group.first, group.last - group.first);
  }
};

PreviewReport preview_report(const BlastReport& whole, const query::Moves& moves,
                             const std::vector<preview::WorkspaceToPlan>& workspaces);

// What the headline says besides what that of `blast` does: `2 moves crossed`
std::vector<std::string> tallies_of_edit(const query::Blast& blast, const query::Moves& moves,
                                         const std::vector<preview::WorkspaceToPlan>& workspaces);
// `1 replaced, 2 updated; the plan fails`
std::string summary_of(const PreviewReport& report, const AlikeWorkspaces& group);
// `a: the move of aws_subnet.a[0] to aws_subnet.a["b"] is crossed (main.tf:9): it belongs at aws_subnet.a["a"]`
std::string warning_of(const query::MoveChain& chain);
// `These 5 change alike: a, b, c, d, e`; nothing if the label names them all
std::string members_of(const AlikeWorkspaces& group);
// The lower, the graver: what loses data comes first.
int rank_of(const query::Effect& effect);
std::vector<const AlikeWorkspaces*> worst_first(const PreviewReport& report);

std::string render_text(const PreviewReport& report);
std::string render_markdown(const PreviewReport& report);
std::string render_html(const PreviewReport& report);

}  // namespace tfreach::cli
