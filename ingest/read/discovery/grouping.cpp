#include "ingest/read/discovery/grouping.hpp"

#include <algorithm>
#include <set>

#include "ingest/read/document/file_names.hpp"

namespace tfreach::ingest {
namespace {

using Stems = std::set<std::string_view>;

// The stems that name a workspace of their own: that of a raw state such as `prod.tfstate`, and those of two or more
// exports of one kind, which cannot both belong to the directory.
Stems own_stems(const std::vector<FoundFile>& files) {
  Stems stems;
  for (const FoundFile& file : files) {
    const std::string_view stem = stem_of(file.name);
    if (file.input.kind == DocumentKind::raw_state && !is_generic_stem(stem)) stems.insert(stem);
  }
  std::map<DocumentKind, std::vector<std::string_view>> by_kind;
  for (const FoundFile& file : files) {
    const std::string_view stem = stem_of(file.name);
    if (file.input.kind != DocumentKind::raw_state || is_generic_stem(stem)) by_kind[file.input.kind].push_back(stem);
  }
  for (const auto& [kind, alike] : by_kind) {
    if (kind == DocumentKind::graph || alike.size() < 2) continue;
    for (const std::string_view stem : alike) {
      // A `tfplan` stays with the plan JSON beside it, whatever other saved plans there are.
      if (kind != DocumentKind::saved_plan || !is_generic_stem(stem)) stems.insert(stem);
    }
  }
  return stems;
}

// Files that are named on the command line under one stem, as `prod.json prod.dot`, are that workspace.
bool share_a_name(const std::vector<FoundFile>& files) {
  const std::string_view stem = stem_of(files.front().name);
  const auto has_it = [&](const FoundFile& file) { return file.named && stem_of(file.name) == stem; };
  return !is_generic_stem(stem) && std::all_of(files.begin(), files.end(), has_it);
}

std::map<std::string, std::vector<InputFile>> group_by_stem(const std::vector<FoundFile>& files) {
  if (files.empty()) return {};
  const Stems stems = share_a_name(files) ? Stems{stem_of(files.front().name)} : own_stems(files);
  const bool directory_has_own = std::any_of(files.begin(), files.end(), [&](const FoundFile& file) {
    return file.input.kind != DocumentKind::graph && !stems.contains(stem_of(file.name));
  });
  std::map<std::string, std::vector<InputFile>> groups;
  for (const FoundFile& file : files) {
    std::string_view stem = stem_of(file.name);
    if (stems.contains("plan") && !stems.contains(stem) && is_generic_stem(stem)) stem = "plan";
    // Among several workspaces, a graph under another name cannot be assigned to any, nor merged with its like.
    const bool stray = !stems.empty() && !directory_has_own && !is_generic_stem(stem);
    groups[std::string(stems.contains(stem) || stray ? stem : "")].push_back(file.input);
  }
  return groups;
}

}  // namespace

// A backend's key can end in anything. Where states differ only there, as `app.prod` and `app.dev` do, or azurerm's
// `app.tfstate` and `app.tfstateenv:dev`, the whole name of the file names the workspace.
std::map<std::string, std::vector<InputFile>> group_by_workspace(const std::vector<FoundFile>& files) {
  std::map<std::string_view, std::size_t> states_by_stem;
  for (const FoundFile& file : files)
    states_by_stem[stem_of(file.name)] += file.input.kind == DocumentKind::raw_state ? 1 : 0;
  std::map<std::string, std::vector<InputFile>> groups;
  std::vector<FoundFile> others;
  for (const FoundFile& file : files) {
    const std::string_view name = uncompressed(file.name);
    if (file.input.kind == DocumentKind::raw_state && states_by_stem[stem_of(name)] > 1 &&
        !name.ends_with(".tfstate") && !name.ends_with(".json")) {
      groups[std::string(name)].push_back(file.input);
    } else {
      others.push_back(file);
    }
  }
  for (const auto& [stem, exports] : group_by_stem(others))
    groups[stem].insert(groups[stem].end(), exports.begin(), exports.end());
  return groups;
}

}  // namespace tfreach::ingest
