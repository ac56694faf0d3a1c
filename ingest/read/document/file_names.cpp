#include "ingest/read/document/file_names.hpp"

#include <algorithm>
#include <initializer_list>

namespace tfreach::ingest {
namespace {

using Words = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view text, Words words) {
  return std::find(words.begin(), words.end(), text) != words.end();
}

std::string_view without_extension(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return dot == 0 ? name : name.substr(0, dot);
}

}  // namespace

bool ends_with_any(std::string_view name, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); });
}

std::string_view uncompressed(std::string_view name) {
  return ends_with_any(name, {".gz", ".zst", ".zstd"}) ? without_extension(name) : name;
}

std::string_view stem_of(std::string_view name) {
  const std::string_view stem = without_extension(uncompressed(name));
  return ends_with_any(stem, {".plan", ".tfplan", ".state", ".tfstate", ".graph"}) ? without_extension(stem) : stem;
}

bool is_generic_stem(std::string_view stem) {
  return is_one_of(stem, {"plan", "tfplan", "state", "tfstate", "graph", "terraform", ".tfstate"});
}

NameHint hint_of(std::string_view name) {
  name = uncompressed(name);
  if (name.ends_with(".tfstate")) return {DocumentKind::raw_state, true};
  if (ends_with_any(name, {".dot", ".gv"})) return {DocumentKind::graph, true};
  if (name == "tfplan" || name.ends_with(".tfplan")) return {DocumentKind::saved_plan, true};
  if (!name.ends_with(".json")) return {};
  const std::string_view base = without_extension(name);
  const std::string_view last = base.substr(base.rfind('.') + 1);
  if (last.ends_with("plan")) return {DocumentKind::plan, last == "plan" || last.ends_with("tfplan")};
  if (last.ends_with("state")) return {DocumentKind::state, last == "state" || last.ends_with("tfstate")};
  return {};
}

bool is_prose_or_code(std::string_view name) {
  return ends_with_any(name,
                       {".md",   ".mdx",      ".rst",  ".adoc", ".html", ".svg", ".hcl", ".tfvars", ".tpl", ".tftpl",
                        ".tmpl", ".yml",      ".yaml", ".sh",   ".ps1",  ".py",  ".go",  ".js",     ".ts",  ".rb",
                        ".rego", ".sentinel", ".java", ".cs",   ".rs",   ".cpp", ".hpp", ".patch",  ".diff"});
}

bool is_json_name(std::string_view name) {
  return name.ends_with(".json") || without_extension(name).ends_with(".json");
}

bool is_unit_file(std::string_view name) { return name == "terragrunt.hcl" || name == "terragrunt.hcl.json"; }

bool is_passed_over(std::string_view name) {
  // A hidden file is an editor's copy, a lock, or an export that is still being written.
  return name.starts_with('.') ||
         ends_with_any(uncompressed(name), {".backup", ".bak", ".orig", ".tmp", "~", ".tfvars.json"});
}

bool is_skipped_directory(std::string_view name) {
  return is_one_of(name, {".terraform", ".terragrunt-cache", ".git"}) || name.ends_with(".backup");
}

}  // namespace tfreach::ingest
