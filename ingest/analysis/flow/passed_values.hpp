#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/analysis/flow/flow_sink.hpp"

// Some root variables are given outputs of other workspaces. Flows start at such a value as they do at a remote state's
// output, but from a node, the *reader*, since Terraform has no instance for it:
//
//   terragrunt.hcl   ids = dependency.net.outputs.ids
//   main.tf          subnet_id = var.ids[1]
//   the flow         aws_instance.a subnet_id <- dependency.net outputs.ids[1]
//
// A plan alone does not say where a variable came from. There the reader is the variable, as in `var.ids ids[1]`, and
// the flow counts only once the store finds that value among the outputs of a unit that this one depends on.
namespace tfreach::ingest {

inline constexpr std::size_t kShortestTellingText = 8;  // a shorter one may stand in another by chance

// A part of a root variable that comes from another workspace, or may.
struct PassedPart {
  NodeId reader;
  std::string attribute;  // of the reader
  AttributePath within;   // where it stands in the variable
  Json value;             // null if it is not known
  bool is_copy = true;    // it is the attribute itself, and not something computed from it
  bool is_lossy = false;
};

using PassedParts = std::map<std::string, std::vector<PassedPart>>;  // by variable; sorted by `within`

PassedParts find_passed_parts(const Workspace& workspace);

// The value of a root variable, with the traces of its parts.
Value with_passed_traces(const Value& given, const Declaration& variable, std::span<const PassedPart> parts,
                         TraceArena& traces);

// From each root variable to the dependencies that feed it.
std::vector<Edge> edges_to_dependencies(const Workspace& workspace);

AttributePath starting_with(std::string name, const AttributePath& steps);

// The identifiers that a text is or holds. Unlike a pasted one, a UUID counts inside a longer text, since it is only
// compared with a few outputs.
std::vector<std::string_view> identifiers_in(std::string_view text);

// Calls `visit(steps, scalar)` for each string, number and boolean in a value. `steps` leads to the value itself.
template <typename Visit>
void for_each_scalar(Json value, AttributePath& steps, const Visit& visit) {
  if (!value.text().empty()) visit(steps, value);
  const auto descend = [&](PathStep step, Json part) {
    steps.push_back(std::move(step));
    for_each_scalar(part, steps, visit);
    steps.pop_back();
  };
  for (std::size_t at = 0; at < value.items().size(); ++at) descend(static_cast<std::int64_t>(at), value.items()[at]);
  for (const JsonMember& member : value.members()) descend(std::string(member.key), member.value);
}

}  // namespace tfreach::ingest
