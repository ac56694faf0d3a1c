#include "ingest/analysis/flow/unread_files.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "ingest/language/text/paths.hpp"

namespace tfreach::ingest {
namespace {

// The warning is stored, and the path may be a secret: modules try `fileexists` on a variable that holds either the
// path of a key or the key itself. So it is shown only if it looks like a file's name, or the source spells it.
std::string_view name_for_message(const std::string& path, const Module& module) {
  static const RE2 kFileName(R"([\w./~@ -]{0,200}\.[A-Za-z][A-Za-z0-9]{0,5})");
  const auto spells_it = [&](const SourceFile& file) {
    return file.text.find('/' + text::base_name(path) + '"') != std::string::npos;
  };
  const bool is_name =
      RE2::FullMatch(path, kFileName) || (module.files && std::ranges::any_of(*module.files, spells_it));
  return is_name ? std::string_view(path) : "a file";
}

}  // namespace

void UnreadFiles::note(NodeId node, const std::set<std::string>& paths, std::span<const Flow> flows) {
  if (!paths.empty()) readers_.emplace_back(node, paths);
  const auto is_doubtful = [](const Flow& flow) { return flow.evidence == Evidence::mentioned; };
  if (!readers_.empty() && std::any_of(flows.begin(), flows.end(), is_doubtful)) in_doubt_.push_back(node);
}

std::vector<Warning> UnreadFiles::warnings(const Workspace& workspace, const DeclaredGraph& graph) const {
  constexpr std::size_t kMostWarnings = 10;
  if (in_doubt_.empty()) return {};
  const std::vector<NodeId> behind = graph.with_dependencies(in_doubt_);
  const std::set<NodeId> matters(behind.begin(), behind.end());
  std::vector<Warning> warnings;
  for (const auto& [node, paths] : readers_) {
    if (!matters.contains(node) || warnings.size() == kMostWarnings) continue;
    const Place& place = workspace.declaration(node)->place;
    warnings.push_back(
        {"unread-file",
         fmt::format("{}:{}: {} reads {}{}, which is missing, outside the checkout or too large, so what depends on it "
                     "is only possible. Ingest the source with its data files",
                     place.file, place.line, to_string(workspace.address(node)),
                     name_for_message(*paths.begin(), workspace.configuration.modules[workspace.blocks[node].module]),
                     paths.size() > 1 ? fmt::format(" (and {} more)", paths.size() - 1) : ""),
         {node}});
  }
  return warnings;
}

}  // namespace tfreach::ingest
