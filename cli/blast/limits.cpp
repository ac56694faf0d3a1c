// The words for what a blast could not know, and for why it has no answer at all.
#include <fmt/format.h>

#include <span>

#include "cli/blast/report.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

using query::BlastLimit;
using query::BlastRefusal;

const char* pattern_of(BlastLimit::Code code) {
  switch (code) {
    case BlastLimit::later_changes:
      return "An update can change attributes that its plan keeps, such as an endpoint after a new name. "
             "What reads those changes in a later plan, which this answer leaves out.";
    case BlastLimit::plan_failed:
      return "The plan failed, so it leaves out the changes and outputs that follow the failure.";
    case BlastLimit::plan_partial: return "The plan is partial, so it may leave out changes.";
    case BlastLimit::not_in_store: return "The store has no {}, so who holds its id is unknown.";
    case BlastLimit::removed_elements:
      return "The plan removes {}. What reads that by its key or index fails to plan, or is destroyed.";
    case BlastLimit::deposed_objects:
      return "The plan destroys deposed objects of {}: `tfreach find ID` shows who still holds their ids.";
    case BlastLimit::awaited_output:
      return "The plan adds an output that {} asks for, so what takes its value from there may change.";
    case BlastLimit::workspace_cycle:
      return "The change comes back round between {}, so one of them must be applied twice.";
    case BlastLimit::no_source:
      return "Without the source of {}, a replace_triggered_by or a much transformed value can be missed, and "
             "ignore_changes, create_before_destroy and what would fail the plan are not known.";
    case BlastLimit::no_catalogue:
      return "No catalogue has {}, so any change to one is taken as a possible replacement.";
    case BlastLimit::other_version:
      return "No catalogue is of {}, so the facts are those of other versions. Probe it, and `tfreach catalogue "
             "import` "
             "the result.";
    case BlastLimit::not_created: return "Not created yet, so the answer is for the time after the pending plan: {}.";
    case BlastLimit::comes_back: return "The change comes back to {}. What that does in a second plan is not listed.";
    case BlastLimit::unevaluated_count:
      return "The plan fails if the count or for_each of {} turns unknown, which could not be worked out.";
    case BlastLimit::changed_count:
      return "The count or for_each of {} reads what changes, so instances may be added or destroyed.";
    case BlastLimit::changed_provider:
      return "The configuration of {} changes, and what it manages may then fail to plan or be planned anew.";
  }
  return "";
}

std::string candidates_of(const BlastRefusal& refusal) {
  std::vector<std::string> shares;
  shares.reserve(refusal.names.size());
  for (std::size_t at = 0; at < refusal.names.size(); ++at)
    shares.push_back(
        fmt::format("{} has {} of its {} objects", refusal.names[at], refusal.counts[at], refusal.counts.back()));
  return shares.empty() ? "" : fmt::format(" ({})", fmt::join(shares, ", "));
}

}  // namespace

std::string sentence_of(const BlastLimit& limit) {
  return fmt::format(fmt::runtime(pattern_of(limit.code)), some_of(limit.names));
}

std::string message_of(const BlastRefusal& refusal) {
  const std::span<const std::string> names = refusal.names;
  const auto of_subject = [&](const char* why) {
    return fmt::format("{} {}. `tfreach dependents` shows what refers to it.", names[0], why);
  };
  const auto of_argument = [&](const char* why) {
    const std::string hint = names.size() > 2 ? fmt::format(" Nearest: {}.", fmt::join(names.subspan(2), ", ")) : "";
    return fmt::format("{0} is {1} {2}.{3} `tfreach catalogue {2}` lists its arguments.", names[0], why, names[1],
                       hint);
  };
  switch (refusal.code) {
    case BlastRefusal::deposed_object:
      return fmt::format(
          "that id is of a deposed object of {}, which its next apply destroys. `tfreach find` shows who "
          "holds the id. For the current object, give the address.",
          names[0]);
    case BlastRefusal::not_an_object: return of_subject("is not a resource, a data source, a module or a root output");
    case BlastRefusal::no_plan_or_state:
      return of_subject("has no instances that are known, since no plan or state of its workspace was ingested");
    case BlastRefusal::no_instances: return of_subject("has no instances");
    case BlastRefusal::destroys_data: return "a data source cannot be destroyed. Name the resource that it reads.";
    case BlastRefusal::not_managed: return "--attribute takes an argument of a managed resource.";
    case BlastRefusal::empty_argument: return "--attribute takes the name of an argument, such as ami or tags.Name.";
    case BlastRefusal::computed_argument: return of_argument("set by the provider, and is no argument of");
    case BlastRefusal::unknown_argument: return of_argument("no known argument of");
    case BlastRefusal::not_a_plan:
      return "--plan takes the JSON of a plan. Write it with `terraform show -json tfplan > plan.json`.";
    case BlastRefusal::unclear_workspace:
      return fmt::format("cannot tell which workspace this plan is for{}. Name it with --workspace.",
                         candidates_of(refusal));
  }
  return "";
}

}  // namespace tfreach::cli
