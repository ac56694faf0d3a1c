#include "ingest/read/estate/settings_files.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "ingest/language/text/paths.hpp"
#include "ingest/read/document/file_names.hpp"
#include "ingest/read/estate/root_backend.hpp"
#include "ingest/read/source/backend_block.hpp"
#include "ingest/read/source/module_files.hpp"
#include "ingest/read/source/var_files.hpp"
#include "ingest/workspace/state_location.hpp"
#include "schema/listing.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kMaxBackendFileBytes = std::size_t{64} << 10U;

bool is_backend_setting(const std::string& name) {
  static const RE2 pattern(
      "bucket|key|prefix|path|address|region|profile|encrypt|acl|dynamodb_.*|kms_.*|workspace_.*|workspaces|use_.*|"
      "skip_.*|.*endpoints?|assume_role.*|role_arn|session_name|external_id|.*_account_ids|shared_.*|force_path_style|"
      "(access|secret|encryption)_key|(access_|sas_)?token|credentials|impersonate_.*|storage_account_name|"
      "container_name|resource_group_name|(subscription|tenant|client)_id|client_secret|snapshot|organization|"
      "hostname|(un)?lock(_.*)?|retry_.*|max_retries|username|password|scheme|datacenter|gzip|conn_str|schema_name|"
      "table_name|secret_suffix|namespace|config_.*|in_cluster_config|tablestore_.*");
  return RE2::FullMatch(name, pattern);
}

// Whether a word in a path only tells what kind of file it is, and so names no environment.
bool is_kind_word(const std::string& word) {
  static const RE2 pattern(
      "(tf)?(var|backend|state)s?|variables|values|inputs|param(eter)?s|settings|env(ironment)?s?|workspaces?|stages|"
      "conf|cfg|config(uration)?s?|terraform|tofu|tf|auto|hcl|json|remote|s3|gcs|azurerm");
  return RE2::FullMatch(word, pattern);
}

bool is_sharing_word(const std::string& word) {
  return word == "common" || word == "shared" || word == "global" || word == "globals" || word == "defaults" ||
         word == "base" || word == "all";
}

std::vector<std::string> split_words(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return c == '.' || c == '-' || c == '_'; }, '/');
  return text::path_steps(name);
}

bool has_run(const std::vector<std::string>& words, const std::vector<std::string>& run) {
  return !run.empty() && std::search(words.begin(), words.end(), run.begin(), run.end()) != words.end();
}

bool is_var_file_name(const std::string& name) { return name.ends_with(".tfvars") || name.ends_with(".tfvars.json"); }

// By its own name, or by that of its directory.
bool is_named_for_backend(const std::string& path) {
  static const RE2 pattern("(?i)backend[^/]*(/[^/]*)?$");
  return RE2::PartialMatch(path, pattern);
}

// Whether a file is worth parsing.
bool may_hold_settings(const FileTree& tree, const std::string& path) {
  static const RE2 unused(R"((?i)(^|[._-])(example|sample|template|tmpl|tpl|dist|bak|orig|lock)([._-]|$)|~$)");
  static const RE2 extension(R"(\.(hcl|conf|config|cfg|vars)$)");
  const std::string name = text::base_name(path);
  const bool is_likely = is_var_file_name(name) || RE2::PartialMatch(name, extension) ||
                         (is_named_for_backend(path) && !is_prose_or_code(name));
  if (!is_likely || is_configuration_file(name) || RE2::PartialMatch(name, unused)) return false;
  std::error_code error;
  return is_var_file_name(name) || tree.disk->size_of(tree.top / path, error) <= kMaxBackendFileBytes;
}

struct ParsedSettings {
  std::string path;
  std::set<std::string> names;
  Backend settings;
  bool is_for_backend = false;  // to go by the names that it sets
};

class SettingsFinder {
 public:
  SettingsFinder(const FileTree& tree, const std::map<std::string, SourceDirectory>& directories,
                 const DirectoryRoles& roles, std::vector<std::string>& notices)
      : tree_(tree), roles_(roles), notices_(notices) {
    for (const auto& [path, role] : roles) {
      if (role.kind != DirectoryRole::Kind::root) continue;
      const SourceDirectory& source = directories.at(path);
      const Root& root = roots_[path] = {&source, backend_of_root(tree, source, {}, {}), split_words(path),
                                         split_words(text::base_name(path))};
      for (std::string above = path; above != ".";) below_[above = text::directory_name(above)].push_back(&root);
    }
  }

  // Gives the file to the roots that it fits, under the nearest directory above it that is a module or has roots below.
  // It tries the roots that the file names, then the root in that directory, and then all the roots below.
  void add(const std::string& path) {
    std::string directory = text::directory_name(path);
    while (directory != "." && !below_.contains(directory) && !holds_module(directory)) {
      directory = text::directory_name(directory);
    }
    const std::string rest = text::relative_path(path, directory);
    const auto around = roots_.find(directory);
    if (around == roots_.end() && !below_.contains(directory)) return;
    const bool is_automatic = around != roots_.end() && rest == text::base_name(path) && is_automatic_var_file(rest);
    if (is_automatic || is_example_path(text::directory_name(rest))) return;
    const std::optional<ParsedSettings> file = parse(path);
    if (!file || (file->names.empty() && !is_var_file_name(path))) return;
    const std::vector<const Root*> named = named_roots(*file, rest, directory);
    bool is_used = false;
    for (const Root* root : named) is_used |= give_to_root(*file, rest, *root, /*is_own=*/true);
    if (!is_used && around != roots_.end()) is_used = give_to_root(*file, rest, around->second, /*is_own=*/true);
    if (!is_used && named.empty() && below_.contains(directory)) {
      const std::vector<const Root*>& roots = below_.at(directory);
      // A file with a state's whole key cannot serve several roots.
      const bool is_for_one = file->names.contains("key") && file->is_for_backend;
      const auto takes_it = [&](const Root* root) { return completes(*file, *root); };
      if (!is_for_one || std::ranges::count_if(roots, takes_it) == 1) {
        for (const Root* root : roots) is_used |= give_to_root(*file, rest, *root, roots.size() == 1);
      }
    }
    if (!is_used && (is_var_file_name(path) || (file->is_for_backend && is_named_for_backend(path)))) {
      unused_.push_back(path);
    }
  }

  std::map<std::string, RootSettings> finish() {
    if (!unused_.empty()) {
      notices_.push_back(fmt::format("no root module fits {}. Name such a file in tfreach.hcl if a workspace uses it",
                                     some_of(unused_)));
    }
    return std::move(found_);
  }

 private:
  struct Root {
    const SourceDirectory* source = nullptr;
    std::optional<Backend> backend;
    std::vector<std::string> path_words;
    std::vector<std::string> name_words;
  };

  bool holds_module(const std::string& directory) const {
    const auto role = roles_.find(directory);
    return role != roles_.end() && role->second.kind != DirectoryRole::Kind::shared_files;
  }

  std::optional<ParsedSettings> parse(const std::string& path) {
    ParsedSettings file{.path = path};
    try {
      const hcl::Block whole{.body = read_settings_body(tree_, path)};
      for (const hcl::Attribute& attribute : whole.body.attributes) file.names.insert(attribute.name);
      for (const hcl::Block& block : whole.body.blocks) {
        if (!is_backend_setting(block.type)) return std::nullopt;
        file.names.insert(block.type);
      }
      file.settings = read_backend(whole);
      const auto known = static_cast<std::size_t>(std::ranges::count_if(file.names, is_backend_setting));
      file.is_for_backend =
          known > 0 && (known == file.names.size() || (is_named_for_backend(path) && 2 * known > file.names.size()));
    } catch (const SourceError& error) {
      static const RE2 certain(R"((backend[^/]*(\.tfvars|(/[^/]*)?\.hcl)|\.(tf)?backend)$)");
      if (RE2::PartialMatch(path, certain)) {
        notices_.push_back(
            fmt::format("passed over {}. A workspace may be missing until that is mended", error.what()));
        return std::nullopt;
      }
      if (!is_var_file_name(path)) return std::nullopt;
    }
    return file;
  }

  // Of the roots below `directory` whose names stand in the file's path or key, those with the most words there.
  std::vector<const Root*> named_roots(const ParsedSettings& file, std::string name,
                                       const std::string& directory) const {
    const auto roots = below_.find(directory);
    if (roots == below_.end()) return {};
    name = text::join_paths(text::directory_name(name), stem_of(text::base_name(name)));
    for (const auto& [setting, value] : file.settings.settings) {
      if ((setting == "key" || setting == "prefix") && file.is_for_backend) name += '/' + value;
    }
    const std::vector<std::string> words = split_words(name);
    std::vector<const Root*> best;
    std::ptrdiff_t most = 0;
    for (const Root* root : roots->second) {
      if (!has_run(words, root->name_words) || std::ranges::all_of(root->name_words, is_kind_word)) continue;
      const auto count = std::ranges::count_if(
          root->path_words, [&](const std::string& word) { return std::ranges::find(words, word) != words.end(); });
      if (count > most) best.clear();
      most = std::max(most, count);
      if (count == most) best.push_back(root);
    }
    return best;
  }

  static bool moves_state(const ParsedSettings& file, const Root& root) {
    Backend applied = *root.backend;
    for (const auto& [name, value] : file.settings.settings) applied.settings[name] = value;
    return to_string(locate_state(applied, "")) != to_string(locate_state(*root.backend, ""));
  }

  // Whether the file places a state that the root's own block leaves open.
  static bool completes(const ParsedSettings& file, const Root& root) {
    return root.backend && root.backend->type != "cloud" && file.is_for_backend &&
           (root.backend->settings.empty() || !locate_state(*root.backend, "").complete) && moves_state(file, root);
  }

  // Gives the file to the root if it fits, and returns whether it did. `rest` is its path from the directory in `add`.
  bool give_to_root(const ParsedSettings& file, const std::string& rest, const Root& root, bool is_own) {
    tree_.disk->spend_steps(1 + file.names.size());
    const SourceDirectory& source = *root.source;
    const auto declared = static_cast<std::size_t>(
        std::ranges::count_if(file.names, [&](const std::string& name) { return source.variables.contains(name); }));
    const bool is_named = is_named_for_backend(rest);
    const bool is_all_variables = declared == file.names.size();
    const bool is_backend = root.backend && root.backend->type != "cloud" && file.is_for_backend &&
                            (is_named || !is_all_variables || !is_var_file_name(rest)) &&
                            (is_own ? is_named || moves_state(file, root) : completes(file, root));
    const bool has_variables =
        is_var_file_name(rest) ? (declared > 0 || (is_own && file.names.empty())) && !(is_named && file.is_for_backend)
                               : declared > 0 && is_all_variables && is_own;
    if (!is_backend && !has_variables) return false;
    const std::string stem = text::join_paths(text::directory_name(rest), stem_of(text::base_name(rest)));
    const bool has_plain_extension = !is_named || is_var_file_name(rest) || rest.ends_with(".txt");
    SettingsFile seen{.path = text::relative_path(file.path, source.path),
                      .words = environment_words(has_plain_extension ? stem : rest, source.path),
                      .names = file.names,
                      .is_own = is_own};
    const std::vector<std::string> name_words = environment_words(text::base_name(rest), source.path);
    // A backend file under such a name is an environment's like any other, if it places a state.
    seen.is_common = !is_backend && !name_words.empty() && std::ranges::all_of(name_words, is_sharing_word);
    if (seen.is_common) std::erase_if(seen.words, is_sharing_word);
    RootSettings& settings = found_[source.path];
    (is_backend ? settings.backend_files : settings.var_files).push_back(std::move(seen));
    return true;
  }

  const FileTree& tree_;
  const DirectoryRoles& roles_;
  std::vector<std::string>& notices_;
  std::map<std::string, Root> roots_;
  std::map<std::string, std::vector<const Root*>> below_;  // by each directory above them
  std::map<std::string, RootSettings> found_;
  std::vector<std::string> unused_;
};

}  // namespace

std::map<std::string, RootSettings> find_settings_files(const FileTree& tree,
                                                        const std::map<std::string, SourceDirectory>& directories,
                                                        const DirectoryRoles& roles, const std::vector<Unit>& units,
                                                        std::vector<std::string>& notices) {
  DirectoryRoles with_units = roles;
  std::set<std::string> included;
  for (const Unit& unit : units) {
    with_units[unit.directory] = {DirectoryRole::Kind::unit};
    included.insert(unit.included.begin(), unit.included.end());
  }
  SettingsFinder finder(tree, directories, with_units, notices);
  for (const auto& [directory, files] : tree.directories) {
    for (const std::string& name : files) {
      const std::string path = directory == "." ? name : fmt::format("{}/{}", directory, name);
      if (may_hold_settings(tree, path) && !included.contains(path)) finder.add(path);
    }
  }
  return finder.finish();
}

std::vector<std::string> environment_words(const std::string& name, const std::string& root) {
  std::vector<std::string> words = split_words(name);
  for (const std::string& step : text::path_steps(root)) {
    const std::vector<std::string> run = split_words(step);
    const auto start = std::search(words.begin(), words.end(), run.begin(), run.end());
    if (start != words.end()) words.erase(start, start + std::ssize(run));
  }
  std::erase_if(words, is_kind_word);
  return words;
}

}  // namespace tfreach::ingest
