// A graph, first as the parser alone sees it and then as a workspace's only export.
#include "ingest/read/dot/steps.hpp"
#include "schema/error.hpp"
#include "tests/fuzz/harness.hpp"

namespace tfreach::fuzz {

void run(std::string_view input) {
  try {
    const ingest::DotGraph graph = ingest::parse_dot(input, "input");
    require(ingest::read_steps(graph).steps.size() == graph.names.size(), "a vertex has no step");
  } catch (const WorkspaceError&) {
    // What stands around a graph is dropped before it is parsed, so the workspace may still load.
  }
  read({.name = "fuzz", .exports = as_exports({input})});
}

}  // namespace tfreach::fuzz
