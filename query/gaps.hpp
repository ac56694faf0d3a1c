#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "query/session.hpp"

// An empty answer is proven, or says why not.
//
// A gap is something that could hide a part of one answer. A workspace's warnings are not gaps yet: that `app` has a
// masked identifier can hide an owner from `find`, and cannot hide a cycle. So each question says which topics it rests
// on, in which workspaces, and gaps.cpp has the topics that each warning spoils. cli/gaps.cpp words the result.
namespace tfreach::query {

struct Gap {
  // The comments say what `names` holds. Where it is empty, the workspace stands in.
  enum class Code {
    warning,
    empty_store,
    // Inputs that a workspace lacks
    no_plan_or_state,
    no_plan,
    no_source,
    no_source_or_graph,
    unsearched,
    // Of links and edges
    unlinked_reader,   // readers that lead to no workspace
    possible_reader,   // such readers, where that workspace may be one that the answer changes
    ambiguous_reader,  // readers that fit one of its workspaces, and another as well
    missing_edges,
    // Of `blast`
    blast_needs_source,
    plan_failed,
    plan_partial,
    plan_without_actions,
    not_in_store,       // instances that the plan changes
    removed_elements,   // paths in the plan's outputs
    deposed_objects,    // instances whose deposed objects the plan destroys
    awaited_output,     // readers that ask for an output that the plan adds
    no_catalogue,       // resource types
    other_version,      // requirements that no catalogue fits
    comes_back,         // readers in the plan's own workspace
    unevaluated_count,  // blocks whose count or for_each only mentions what changes
    changed_count,      // blocks whose count or for_each reads what changes
    changed_provider,   // providers whose configuration changes
    unknown_search,     // look-ups of a changed object, which may search by what changes
    unknown_contents,   // workspaces without settings, whose objects may lie in a container that goes
    own_search,         // look-ups that lose their object to an edit of their own workspace
    // Of `lint`
    lint_needs_source,
    // Of `moves`
    moves_need_plan,
    moves_need_whole_plan,
    moves_need_source,
    // Of `diff`
    no_later_export,
    no_earlier_export,
    instances_not_compared,
    graph_not_compared,
    results_not_compared,
    inputs_differ,
    stored_by_old_release,
    settings_not_compared,
    values_not_compared,
    drift_not_compared,
    links_not_compared,
    unseen_write,
    // From here on they are remarks: they say where a question ends, and no other input would change that.
    later_changes,
    workspace_cycle,
    not_created,     // instances
    pasted_holders,  // instances
    whole_terms_only,
    unknown_ranges,  // workspaces whose subnets have no settings
    gone_subject,    // one sentence
    no_earlier_capture,
    kept_values_only,
    filled_in,     // instances
    in_installed,  // the number of findings, in words
  };

  Code code = Code::warning;
  std::string workspace;  // empty if it is about none
  std::vector<std::string> names;
  std::string warning;  // the code of a warning
  std::string message;  // of a warning, with the cure

  bool is_remark() const { return code >= Code::later_changes; }
};

using Gaps = std::vector<Gap>;

void append(Gaps& gaps, const Gaps& more);
bool hide_something(const Gaps& gaps);  // not all are remarks

// What an answer can rest on. A question has a set of these.
using Topics = unsigned;
namespace topic {
inline constexpr Topics kObjects = 1U << 0U;      // which instances exist, and what they hold
inline constexpr Topics kIdentifiers = 1U << 1U;  // the ids that they own
inline constexpr Topics kPending = 1U << 2U;      // what the plan does
inline constexpr Topics kFlows = 1U << 3U;        // which argument reads which attribute
inline constexpr Topics kSource = 1U << 4U;       // the blocks and the edges that the source declares
inline constexpr Topics kDot = 1U << 5U;          // the edges of the DOT graph
inline constexpr Topics kConditions = 1U << 6U;   // and their results
inline constexpr Topics kAll = ~0U;
}  // namespace topic

// The topics that a warning of this code spoils.
Topics topics_of_warning(std::string_view code);

// Whether the block with this id could have a part in the answer.
using NodeFilter = std::function<bool(std::int64_t)>;

// The warnings of these workspaces (none means all) that bear on the topics. With a filter, a warning that names blocks
// counts only if one of those passes.
Gaps warning_gaps(Session& session, Topics topics, const std::vector<std::string>& workspaces,
                  const NodeFilter& filter = nullptr);

// The inputs that the topics need and these workspaces lack, and then their warnings.
Gaps gaps_in(Session& session, Topics topics, const std::vector<std::string>& workspaces,
             const NodeFilter& filter = nullptr);

// The gaps of a search through every workspace, such as for the holders of an identifier.
Gaps gaps_of_search(Session& session, Topics topics);

// Passes the blocks of these nodes or instances, all that depends on them within a workspace, and the module calls and
// the named values that those are made from. It asks the store only when it is first used.
NodeFilter downstream_of(Session& session, std::vector<std::int64_t> ids);

}  // namespace tfreach::query
