#include "ingest/read/source/module_tree.hpp"

#include <fmt/core.h>

#include "ingest/read/source/module_cache.hpp"
#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {
namespace {

// Calls multiply: twenty small modules that each call the next twice make a million.
constexpr std::size_t kMaxModules = 20'000;
constexpr std::size_t kMaxExpandedParts = 8'000'000;
// A block and a stretch of text are counted as parts too, since each call copies them.
constexpr std::size_t kPartsOfBlock = 10;
constexpr std::size_t kBytesOfPart = 64;

std::size_t count_parts(const hcl::Expr& expr) {
  std::size_t parts = 1;
  for (const hcl::Expr& operand : expr.operands) parts += count_parts(operand);
  return parts;
}

std::size_t count_parts(const hcl::Body& body) {
  std::size_t parts = kPartsOfBlock;
  for (const hcl::Attribute& attribute : body.attributes) parts += 2 + count_parts(*attribute.expr);
  for (const hcl::Block& block : body.blocks) parts += count_parts(block.body);
  return parts;
}

class TreeLoader {
 public:
  TreeLoader(ModuleFiles& files, const std::set<ModulePath>& left_out) : files_(files), left_out_(left_out) {}

  ModuleTree load() {
    const ModuleLocation root = ModuleLocation::root();
    const Directory& directory = read(root);
    if (directory.has_error) throw SourceError(tree_.errors.front());
    if (directory.source) add({.location = root}, directory);
    for (std::size_t caller = 0; caller < tree_.modules.size(); ++caller) {
      for (const Definition& definition : tree_.modules[caller].source->definitions) {
        if (definition.address.kind == NodeKind::module) follow(caller, definition);
      }
    }
    return std::move(tree_);
  }

 private:
  struct Directory {
    std::shared_ptr<const ModuleDefinitions> source;  // null if it has no files, or an error
    bool has_error = false;
    std::size_t parts = 0;
  };

  const Directory& read(const ModuleLocation& location) {
    const auto [entry, is_new] = directories_.try_emplace(location.directory);
    Directory& directory = entry->second;
    if (!is_new) return directory;
    try {
      std::vector<SourceFile> files = files_.read(location);
      if (files.empty()) return directory;
      directory.source = parse_module(std::move(files));
      tree_.skipped.insert(tree_.skipped.end(), directory.source->skipped.begin(), directory.source->skipped.end());
      for (const SourceFile& file : directory.source->files()) {
        directory.parts += count_parts(file.body) + file.text.size() / kBytesOfPart;
      }
    } catch (const SourceError& error) {
      directory.has_error = true;
      tree_.errors.push_back(error);
    }
    return directory;
  }

  void follow(std::size_t caller, const Definition& call) {
    const CalledModule& parent = tree_.modules[caller];
    CalledModule module{.path = parent.path, .parent = caller, .call = &call};
    module.path.push_back({call.address.name});
    module.location.key = parent.location.key_of_call(call.address.name);
    if (++calls_ > kMaxModules)
      fail(call, fmt::format("the configuration is past the limit of {} module calls", kMaxModules));
    if (module.path.size() > kMaxModuleDepth) {
      fail(call, fmt::format("modules are nested past the limit of {} levels", kMaxModuleDepth));
    }
    const WrittenCall written{call.body.literal("source"), call.body.literal("version")};
    if (std::string version = files_.installed_version(module.location.key, written); !version.empty())
      tree_.modules[caller].installed_versions.emplace(call.address.name, std::move(version));
    const auto found = files_.locate(module.location.key, parent.location, written);
    if (found && !left_out_.contains(module.path)) {
      module.location.directory = *found;
      refuse_recursion(module);
      const Directory& directory = read(module.location);
      if (directory.source) return add(std::move(module), directory);
      if (directory.has_error) return;
    }
    tree_.missing.push_back(
        fmt::format("{}:{}: {} is not installed as it is called, so its source was not read. "
                    "Run `terraform init`, or ingest the saved plan",
                    call.place.file, call.place.line, to_string(module.path)));
  }

  void refuse_recursion(const CalledModule& module) const {
    for (const CalledModule* above = &module; above->call != nullptr;) {
      above = &tree_.modules[above->parent];
      if (above->location.directory == module.location.directory) {
        fail(*module.call, to_string(module.path) + " calls a module that it is itself part of");
      }
    }
  }

  void add(CalledModule module, const Directory& directory) {
    parts_ += directory.parts;
    if (parts_ > kMaxExpandedParts) {
      throw SourceError(fmt::format("{}: with every module call expanded, the source is past the limit of {} parts",
                                    directory.source->files().front().name, kMaxExpandedParts));
    }
    module.source = directory.source;
    files_.count_parts(directory.parts);
    tree_.modules.push_back(std::move(module));
  }

  [[noreturn]] static void fail(const Definition& call, const std::string& message) {
    throw SourceError(fmt::format("{}:{}: {}", call.place.file, call.place.line, message));
  }

  ModuleFiles& files_;
  const std::set<ModulePath>& left_out_;
  std::map<std::string, Directory> directories_;
  std::size_t calls_ = 0;
  std::size_t parts_ = 0;
  ModuleTree tree_;
};

}  // namespace

ModuleTree load_module_tree(ModuleFiles& files, const std::set<ModulePath>& left_out) {
  return TreeLoader(files, left_out).load();
}

}  // namespace tfreach::ingest
