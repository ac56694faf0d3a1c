// The words for why a blast has no answer.
#include <fmt/format.h>

#include <span>

#include "cli/blast/report.hpp"

namespace tfreach::cli {
namespace {

using query::BlastRefusal;

std::string candidates_of(const BlastRefusal& refusal) {
  std::vector<std::string> shares;
  shares.reserve(refusal.names.size());
  for (std::size_t at = 0; at < refusal.names.size(); ++at)
    shares.push_back(
        fmt::format("{} has {} of its {} objects", refusal.names[at], refusal.counts[at], refusal.counts.back()));
  return shares.empty() ? "" : fmt::format(" ({})", fmt::join(shares, ", "));
}

}  // namespace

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
          "that id is of a deposed object of {}, which its next apply destroys. `tfreach find` shows who holds the id. "
          "For the current object, give the address.",
          names[0]);
    case BlastRefusal::not_an_object: return of_subject("is not a resource, a data source, a module or a root output");
    case BlastRefusal::no_plan_or_state:
      return of_subject("has no instances that are known, since no plan or state of its workspace was ingested");
    case BlastRefusal::no_instances: return of_subject("has no instances");
    case BlastRefusal::destroys_data: return "a data source cannot be destroyed. Name the resource that it reads.";
    case BlastRefusal::loses_no_object: return "--action lost takes a managed resource, and no output or data source.";
    case BlastRefusal::gone_object:
      return fmt::format("{} is gone, so it has no argument to change. For the current object, give {}.", names[0],
                         names[1]);
    case BlastRefusal::not_managed: return "--attribute takes an argument of a managed resource.";
    case BlastRefusal::empty_argument: return "--attribute takes the name of an argument, such as ami or tags.Name.";
    case BlastRefusal::computed_argument: return of_argument("set by the provider, and is no argument of");
    case BlastRefusal::unknown_argument: return of_argument("no known argument of");
    case BlastRefusal::not_a_plan:
      return "--plan takes the JSON of a plan. Write it with `terraform show -json tfplan > plan.json`.";
    case BlastRefusal::planned_twice:
      return fmt::format("another of these plans is for {} too. Give one plan for each workspace.", names[0]);
    case BlastRefusal::unclear_workspace:
      return fmt::format("cannot tell which workspace this plan is for{}. Name it with --workspace.",
                         candidates_of(refusal));
  }
  return "";
}

}  // namespace tfreach::cli
