#include "ingest/read/estate/atlantis.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "ingest/language/functions/yaml_text.hpp"
#include "ingest/language/text/paths.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kMaxAtlantisBytes = std::size_t{16} << 20U;
constexpr int kStepDepth = 5;  // steps, a step, its command, `extra_args`, and an argument

Value yaml_member(const Value& value, std::string_view key) {
  return value.is(Value::Kind::map) ? value.find(key).value_or(Value()) : Value();
}

std::string yaml_string(const Value& value, std::string_view key) {
  return text_of(yaml_member(value, key)).value_or("");
}

// All the words of a stage, whether they stand in `extra_args` or in a `run` step.
std::string command_line_of(const Value& value, int depth) {
  if (!value.is_collection()) return text_of(value).value_or("") + ' ';
  std::string line;
  for (std::size_t i = 0; depth > 0 && i < value.length(); ++i) line += command_line_of(value.at(i), depth - 1);
  return line;
}

std::vector<std::string> values_of_flag(const std::string& line, const std::string& flag) {
  const RE2 pattern("-" + flag + R"([= ]+(\S+))");
  std::vector<std::string> values;
  re2::StringPiece rest(line);
  for (std::string value; RE2::FindAndConsume(&rest, pattern, &value);) {
    if (value.find('$') == std::string::npos) values.push_back(value);
  }
  return values;
}

DeclaredRun read_project(const Value& project, const Value& workflows, const std::string& file, const FileTree& tree) {
  DeclaredRun run{.root = text::join_paths(".", yaml_string(project, "dir")), .evidence = "a project of " + file};
  const std::string name = yaml_string(project, "name");
  const std::string workspace =
      yaml_string(project, "workspace").empty() ? "default" : yaml_string(project, "workspace");
  if (workspace != "default") run.cli_workspace = workspace;
  run.label = run.cli_workspace.empty() ? name : workspace;
  const std::string workflow = yaml_string(project, "workflow");
  std::string line =
      command_line_of(yaml_member(yaml_member(workflows, workflow.empty() ? "default" : workflow), "plan"), kStepDepth);
  if (!line.empty() && line != " ") {
    std::erase_if(line, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
    RE2::GlobalReplace(&line, R"(\$(WORKSPACE\b|\{WORKSPACE\}))", workspace);
    RE2::GlobalReplace(&line, R"(\$(PROJECT_NAME\b|\{PROJECT_NAME\}))", name);
    RE2::GlobalReplace(&line, R"(\$(REPO_REL_DIR\b|\{REPO_REL_DIR\}))", run.root);
    run.backend_config = values_of_flag(line, "backend-config");
    run.var_files = values_of_flag(line, "var-file");
  }
  // A setting on the command line may be a credential. Only those that place the state are kept.
  static const RE2 kept("[^=]*|(bucket|key|prefix|path|workspace_key_prefix|storage_account_name|container_name)=.*");
  std::erase_if(run.backend_config, [](const std::string& value) { return !RE2::FullMatch(value, kept); });
  // Atlantis passes this one by itself.
  const std::string automatic = "env/" + workspace + ".tfvars";
  if (tree.has_file(text::join_paths(run.root, automatic)) && std::ranges::count(run.var_files, automatic) == 0) {
    run.var_files.push_back(automatic);
  }
  return run;
}

}  // namespace

std::vector<DeclaredRun> read_atlantis_projects(const FileTree& tree, std::vector<std::string>& notices) {
  const std::string file = tree.has_file("atlantis.yaml") ? "atlantis.yaml" : "atlantis.yml";
  if (!tree.has_file(file)) return {};
  Value document;
  try {
    document = decode_yaml(read_small_file(*tree.disk, tree.top / file, kMaxAtlantisBytes).value());
  } catch (...) {  // it fails as a Terraform function does, in ways that share no type
    notices.push_back(fmt::format("passed over {}: it is not YAML of at most {} MiB", file, kMaxAtlantisBytes >> 20U));
  }
  std::vector<DeclaredRun> runs;
  const Value projects = yaml_member(document, "projects");
  for (const Value& project : projects.is_sequence() ? projects.items() : std::vector<Value>()) {
    if (yaml_string(project, "dir").empty()) continue;
    runs.push_back(read_project(project, yaml_member(document, "workflows"), file, tree));
  }
  return runs;
}

}  // namespace tfreach::ingest
