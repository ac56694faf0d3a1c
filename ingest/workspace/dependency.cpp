#include "ingest/workspace/dependency.hpp"

#include <algorithm>
#include <cctype>

#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

void index_dependencies(Workspace& workspace) {
  for (Dependency& dependency : workspace.dependencies) {
    // A name may be a path, as `../net` or `prod/net`, which is no label.
    std::string label = dependency.name;
    std::ranges::replace_if(
        label, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, '-');
    label.erase(0, label.find_first_not_of('-'));
    if (label.empty() || std::isdigit(static_cast<unsigned char>(label.front())) != 0) label.insert(0, "_");
    Address address{{}, NodeKind::dependency, "", label};
    for (int copy = 2; workspace.find_node(address); ++copy) address.name = label + '-' + std::to_string(copy);
    dependency.node = workspace.add_node(address, Origin::source);
    workspace.blocks[dependency.node].is_declared = true;
  }
}

}  // namespace tfreach::ingest
