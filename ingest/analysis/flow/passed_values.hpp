#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/analysis/flow/flow_sink.hpp"

// Some root variables are given outputs of other workspaces. Flows start at such a value as they do at a remote state's
// output, but from a node, the *reader*, since Terraform has no instance for it. With `ids =
// dependency.net.outputs.ids` in a terragrunt.hcl and `subnet_id = var.ids[1]` in the module, the flow is
//
//   aws_instance.a subnet_id <- dependency.net outputs.ids[1]
//
// A plan alone does not say where a variable came from. There the reader is the variable, as in `var.ids ids[1]`, and
// the flow counts only once the store finds that value among the outputs of a unit that this one depends on.
namespace tfreach::ingest {

struct Evaluated;

// A part of a root variable that comes from another workspace, or may.
struct PassedPart {
  NodeId reader;
  std::string attribute;  // of the reader
  AttributePath within;   // the variable
  Json value;             // null if it is not known
  bool is_copy = true;    // its parts are those of the attribute
  bool is_lossy = false;
};

using PassedParts = std::map<std::string, std::vector<PassedPart>>;  // by variable; sorted by `within`

PassedParts find_passed_parts(const Workspace& workspace);

// The value of a root variable, with the traces of its parts.
Value with_passed_traces(const Value& given, const Declaration& variable, std::span<const PassedPart> parts,
                         TraceArena& traces);

// Adds what evaluation does not: flows to instance keys, and to each argument and output without source that holds a
// passed value or refers to one.
void complete_passed_flows(const Workspace& workspace, const PassedParts& passed, const Evaluated& evaluated,
                           FlowSink& sink);

// From each root variable to the dependencies that feed it.
std::vector<Edge> edges_to_dependencies(const Workspace& workspace);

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
