#include "ingest/read/source/rejected_source.hpp"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "ingest/language/hcl/lookup.hpp"
#include "ingest/read/source/parse_file.hpp"

namespace tfreach::ingest {
namespace {

// The source may have been rejected for its size, or for calling itself. Each call of a folder is searched anew.
constexpr std::size_t kMostCallsOfFolder = 64;

std::vector<SourceFile> files_that_parse(ModuleFiles& files, const ModuleLocation& location) {
  std::vector<SourceFile> parsed;
  try {
    parsed = files.read(location);
  } catch (const SourceError&) {
    return {};
  }
  for (SourceFile& file : parsed) {
    try {
      parse_file(file);
    } catch (const SourceError&) {
      file.body = {};
    }
  }
  return parsed;
}

std::optional<ModuleLocation> locate_call(ModuleFiles& files, const ModuleLocation& caller, const hcl::Block& call) {
  const auto literal = [&](const char* name) { return hcl::literal_text(hcl::find_attribute(call.body, name).get()); };
  const std::string key = caller.key_of_call(call.labels.front());
  try {
    const std::optional<std::string> directory = files.locate(key, caller, {literal("source"), literal("version")});
    return directory ? std::optional(ModuleLocation{key, *directory}) : std::nullopt;
  } catch (const SourceError&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<ParsedModule> parse_what_parses(ModuleFiles& files) {
  struct Folder {
    std::shared_ptr<const std::vector<SourceFile>> files;
    std::size_t calls = 0;
  };
  std::map<std::string, Folder> folders;
  std::vector<ParsedModule> modules;
  std::vector<ModuleLocation> locations;
  const auto add = [&](ModulePath path, const ModuleLocation& location) {
    Folder& folder = folders[location.directory];
    if (++folder.calls > kMostCallsOfFolder || path.size() > kMaxModuleDepth) return;
    if (!folder.files)
      folder.files = std::make_shared<const std::vector<SourceFile>>(files_that_parse(files, location));
    modules.push_back({std::move(path), folder.files});
    locations.push_back(location);
  };
  add({}, ModuleLocation::root());
  for (std::size_t caller = 0; caller < modules.size(); ++caller) {
    for (const SourceFile& file : *modules[caller].files) {
      for (const hcl::Block& block : file.body.blocks) {
        if (block.type != "module" || block.labels.empty()) continue;
        const std::optional<ModuleLocation> location = locate_call(files, locations[caller], block);
        if (!location) continue;
        ModulePath path = modules[caller].path;
        path.push_back({block.labels.front()});
        add(std::move(path), *location);
      }
    }
  }
  return modules;
}

}  // namespace tfreach::ingest
