#include "ingest/read/estate/source_directory.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "ingest/language/hcl/lookup.hpp"
#include "ingest/language/text/paths.hpp"
#include "ingest/read/document/file_names.hpp"
#include "ingest/read/source/backend_block.hpp"
#include "ingest/read/source/module_files.hpp"
#include "ingest/read/source/parse_file.hpp"
#include "schema/parallel.hpp"

namespace tfreach::ingest {
namespace {

bool is_test_file(const std::string& name) {
  return ends_with_any(name, {".tftest.hcl", ".tftest.json", ".tofutest.hcl", ".tofutest.json"});
}

bool is_stack_file(const std::string& name) {
  return ends_with_any(name, {".tfcomponent.hcl", ".tfcomponent.json", ".tfstack.hcl", ".tfstack.json"});
}

bool names_cli_workspace(const hcl::Expr& expr) {
  if (expr.kind == hcl::ExprKind::attribute && expr.text == "workspace") {
    const hcl::Expr& object = expr.operands.front();
    if (object.kind == hcl::ExprKind::variable && (object.text == "terraform" || object.text == "tofu")) return true;
  }
  return std::ranges::any_of(expr.operands, names_cli_workspace);
}

bool uses_cli_workspace(const hcl::Body& body) {
  return std::ranges::any_of(body.attributes, [](const auto& one) { return names_cli_workspace(*one.expr); }) ||
         std::ranges::any_of(body.blocks, [](const hcl::Block& block) { return uses_cli_workspace(block.body); });
}

// A module's source, with `*` for each variable in it.
std::string source_pattern(const hcl::Expr& source) {
  if (source.kind != hcl::ExprKind::template_) return std::string(hcl::literal_text(&source));
  std::string pattern;
  for (const hcl::Expr& part : source.operands) pattern += part.kind == hcl::ExprKind::string ? part.text : "*";
  return pattern;
}

// Every `source` in a test or a Stack in the JSON syntax, whose blocks look like objects.
void add_json_sources(const hcl::Expr& value, std::vector<std::string>& sources) {
  if (const hcl::Expr* source = hcl::find_member(value, "source")) sources.push_back(source_pattern(*source));
  for (const hcl::Expr& part : value.operands) add_json_sources(part, sources);
}

void add_sources(const hcl::Body& body, std::vector<std::string>& sources) {
  for (const hcl::Block& block : body.blocks) {
    if (block.type == "run") add_sources(block.body, sources);
    if (block.type != "module" && block.type != "component" && block.type != "removed") continue;
    if (const hcl::ExprPtr source = hcl::find_attribute(block.body, "source"))
      sources.push_back(source_pattern(*source));
  }
}

class DirectoryReader {
 public:
  DirectoryReader(const FileTree& tree, SourceDirectory& directory) : tree_(tree), directory_(directory) {}

  // Each file stands alone, so that a fault in one hides no backend or call in another.
  void read() {
    const std::set<std::string>& present = tree_.directories.at(directory_.path);
    std::vector<std::string> names(present.begin(), present.end());
    std::stable_partition(names.begin(), names.end(), [](const std::string& name) { return !is_override_file(name); });
    for (const std::string& name : names) {
      try {
        if (is_configuration_file(name) && !is_shadowed(name, present)) read_configuration(name);
        if (is_test_file(name) || is_stack_file(name)) read_test_or_stack(name);
      } catch (const SourceError& error) {
        directory_.problems.emplace_back(error.what());
      }
    }
    if (!directory_.backend) directory_.locals.clear();
  }

 private:
  SourceFile parse(const std::string& name, JsonSyntax syntax) {
    SourceFile file{.name = text::join_paths(directory_.path, name)};
    file.text = read_source_text(*tree_.disk, tree_.top / file.name, file.name, bytes_);
    parse_file(file, syntax);
    return file;
  }

  void read_configuration(const std::string& name) {
    directory_.has_source = true;
    const SourceFile file = parse(name, hcl::parse_json_body);
    for (const hcl::Block& block : file.body.blocks) read_block(block, file);
    if (file.text.find(".workspace") != std::string::npos) directory_.uses_workspace |= uses_cli_workspace(file.body);
    std::vector<std::string> sources;
    add_sources(file.body, sources);
    for (const std::string& source : sources) add_calls(directory_.path, source);
  }

  void read_block(const hcl::Block& block, const SourceFile& file) {
    const std::string& type = block.type;
    if (type == "provider") directory_.has_provider = true;
    if (type == "resource" || type == "data" || type == "module" || type == "output") directory_.has_objects = true;
    if (type == "resource" || type == "module") read_hcp_workspace(block, file);
    if (type == "module" && !block.labels.empty()) add_computed_call(block);
    if (type == "variable" && !block.labels.empty()) {
      hcl::ExprPtr& value = directory_.variables[block.labels.front()];
      if (const hcl::ExprPtr written = hcl::find_attribute(block.body, "default")) value = written;
    }
    if (type == "locals") {
      directory_.locals.insert(directory_.locals.end(), block.body.attributes.begin(), block.body.attributes.end());
    }
    for (const hcl::Block& inner : block.body.blocks) {
      if (type == "terraform" && is_backend_block(inner)) directory_.backend = inner;
    }
  }

  // Only the manifest of `terraform init` says where a source leads that is no literal.
  void add_computed_call(const hcl::Block& call) {
    if (!hcl::literal_text(hcl::find_attribute(call.body, "source").get()).empty()) return;
    const auto files = files_in_directory(tree_.top / directory_.path, /*with_tofu_files=*/true, *tree_.disk);
    if (const auto found = files->locate(call.labels[0], ModuleLocation::root(), {}))
      add_calls(directory_.path, "./" + *found);
  }

  // A `tfe_workspace`, or a module that wraps one.
  void read_hcp_workspace(const hcl::Block& block, const SourceFile& file) {
    const auto literal = [&](const char* key) {
      return std::string(hcl::literal_text(hcl::find_attribute(block.body, key).get()));
    };
    const std::string folder = literal("working_directory");
    const std::string name = literal("workspace_name").empty() ? literal("name") : literal("workspace_name");
    if (folder.empty() || name.empty()) return;
    directory_.hcp_workspaces.push_back(
        {.root = text::join_paths(".", folder),
         .cli_workspace = name,
         .label = name,
         .evidence = fmt::format("the HCP Terraform workspace at {}:{}", file.name, block.range.line)});
  }

  void read_test_or_stack(const std::string& name) {
    directory_.is_stack |= is_stack_file(name);
    const SourceFile file = parse(name, hcl::parse_json_attributes);
    std::vector<std::string> sources;
    add_sources(file.body, sources);
    for (const hcl::Attribute& attribute : file.body.attributes) add_json_sources(*attribute.expr, sources);
    for (const std::string& source : sources) {
      if (is_stack_file(name)) {
        add_calls(directory_.path, source);
        continue;
      }
      // A test's sources start from the module under test, which is the test's own directory or one above it.
      for (std::string base = directory_.path;; base = text::directory_name(base)) {
        const bool is_module = std::ranges::any_of(tree_.directories.at(base), is_configuration_file);
        if ((is_module && add_calls(base, source)) || base == ".") break;
      }
    }
  }

  // Returns whether the source names any directory.
  bool add_calls(const std::string& base, std::string source) {
    std::ranges::replace(source, '\\', '/');
    if (const std::string first = source.substr(0, source.find('/')); first != "." && first != "..") return false;
    const std::string pattern = text::join_paths(base, source);
    std::set<std::string> found{tree_.directory_at(pattern)};
    if (source.find('*') != std::string::npos) {
      tree_.disk->spend_steps(tree_.directories.size());
      for (const auto& [path, files] : tree_.directories) {
        if (fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME) == 0) found.insert(path);
      }
    }
    found.erase("");
    const bool exists = !found.empty();
    found.erase(base);
    directory_.called.merge(found);
    return exists;
  }

  const FileTree& tree_;
  SourceDirectory& directory_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::map<std::string, SourceDirectory> read_source_directories(const FileTree& tree) {
  const auto is_terraforms = [](const std::string& name) {
    return is_configuration_file(name) || is_test_file(name) || is_stack_file(name);
  };
  std::map<std::string, SourceDirectory> directories;
  std::vector<SourceDirectory*> pending;
  for (const auto& [path, files] : tree.directories) {
    if (std::ranges::any_of(files, is_terraforms)) pending.push_back(&(directories[path] = {.path = path}));
  }
  run_in_parallel(pending.size(), available_processors(),
                  [&](std::size_t index) { DirectoryReader(tree, *pending[index]).read(); });
  return directories;
}

}  // namespace tfreach::ingest
