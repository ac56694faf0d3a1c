#include "ingest/workspace/state_location.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "schema/ascii.hpp"
#include "schema/conventions.hpp"
#include "schema/tsv.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

// A setting that places a state.
struct Part {
  std::string_view name;
  const char* fallback = nullptr;  // the backend's default; null if it needs the setting
};

// How a backend keeps the states of the CLI workspaces other than `default` apart.
enum class Naming {
  none,     // it has no others
  apart,    // by a name of their own: a file, a row or a secret
  suffix,   // by `mark` and the name, after the last part
  folder,   // by a folder before the last part
  prefixed  // by `workspace_key_prefix`, whose default is `mark`, and then that folder
};

// How the settings of one type of backend spell the location of a state: `SCHEME://PART/PART/PART`.
struct Layout {
  std::string_view type;
  std::string_view scheme = type;
  std::array<Part, 3> parts;  // outermost first
  Naming naming = Naming::apart;
  const char* mark = "";
  std::size_t bucket_parts = 0;  // how many parts name the bucket; the rest are a path in it
};

constexpr const char* kStateFile = "terraform.tfstate";

constexpr auto kLayouts = std::to_array<Layout>({
    {.type = "s3", .parts = {{{"bucket"}, {"key"}}}, .naming = Naming::prefixed, .mark = "env:", .bucket_parts = 1},
    {.type = "gcs", .scheme = "gs", .parts = {{{"bucket"}, {"prefix", ""}}}, .bucket_parts = 1},
    {.type = "azurerm",
     .parts = {{{"storage_account_name"}, {"container_name"}, {"key"}}},
     .naming = Naming::suffix,
     .mark = "env:",
     .bucket_parts = 2},
    {.type = "consul", .parts = {{{"path"}}}, .naming = Naming::suffix, .mark = "-env:"},
    {.type = "http", .parts = {{{"address"}}}, .naming = Naming::none},
    {.type = "pg", .parts = {{{"conn_str"}, {"schema_name", "terraform_remote_state"}}}},
    {.type = "kubernetes", .parts = {{{"namespace", "default"}, {"secret_suffix"}}}},
    {.type = "oss",
     .parts = {{{"bucket"}, {"prefix", "env:"}, {"key", kStateFile}}},
     .naming = Naming::folder,
     .bucket_parts = 1},
    {.type = "cos",
     .parts = {{{"bucket"}, {"prefix", ""}, {"key", kStateFile}}},
     .naming = Naming::folder,
     .bucket_parts = 1},
    {.type = "oci",
     .parts = {{{"namespace"}, {"bucket"}, {"key", kStateFile}}},
     .naming = Naming::prefixed,
     .mark = "tf-state-env",
     .bucket_parts = 2},
});

const Layout* layout_of(const Backend& backend) {
  for (const Layout& layout : kLayouts) {
    if (layout.type == backend.type) return &layout;
  }
  return nullptr;
}

std::string setting(const Backend& backend, std::string_view name, const char* fallback = "") {
  const auto found = backend.settings.find(std::string(name));
  return found == backend.settings.end() ? fallback : found->second;
}

// Unlike `text::clean_path`, it gives no slash at the start, and no `.` for an empty path.
std::string normal_path(std::string_view path) {
  std::vector<std::string_view> kept;
  while (!path.empty()) {
    const std::string_view part = take_field(path, '/');
    if (part == ".." && !kept.empty() && kept.back() != "..") {
      kept.pop_back();
    } else if (!part.empty() && part != ".") {
      kept.push_back(part);
    }
  }
  std::string normal;
  for (const std::string_view part : kept) normal.append(normal.empty() ? "" : "/").append(part);
  return normal;
}

// Whether a parameter of a URL tells which state is meant: `state_id` does, and `secret_id` is a credential.
bool names_state(std::string_view parameter) {
  std::string words;
  for (std::size_t at = 0; at < parameter.size(); ++at) {
    if (at > 0 && is_upper(parameter[at]) && is_lower(parameter[at - 1])) words += '_';
    words += parameter[at];
  }
  words = in_lower_case(words);
  for (const char* secret :
       {"key", "secret", "token", "pass", "pwd", "auth", "cred", "sig", "session", "access", "private", "cookie"}) {
    if (words.find(secret) != kNotFound) return false;
  }
  return words == "path" || words == "state" || words == "project" ||
         follows(Convention::public_word, words.substr(words.find_last_of("_-") + 1));
}

// The host, path and query of a URL.
std::string_view without_scheme_and_user(std::string_view url) {
  if (const std::size_t scheme = url.find("://"); scheme != kNotFound) url.remove_prefix(scheme + 3);
  // An at sign after the path is in a value of the query; before it, a question mark is in the password.
  const std::size_t path_end = url.find('?', std::min(url.find('/'), url.size()));
  if (const std::size_t at = url.rfind('@', path_end); at != kNotFound) url.remove_prefix(at + 1);
  return url;
}

// The `address` of the http backend: its host and path, and of its query only what may name the state.
std::string without_credentials(std::string_view url) {
  std::string_view rest = without_scheme_and_user(url);
  std::string kept(take_field(rest, '?'));
  while (!rest.empty()) {
    const std::string_view pair = take_field(rest, '&');
    if (!pair.empty() && names_state(pair.substr(0, pair.find('=')))) kept.append("?").append(pair);
  }
  return kept;
}

// A PostgreSQL connection string is a URL, or pairs such as `host=db dbname=states`.
std::string database_of(std::string_view connection) {
  if (connection.find("://") != kNotFound) {
    std::string_view rest = without_scheme_and_user(connection);
    std::string place(take_field(rest, '?'));
    if (const std::size_t port = place.find(":5432/"); port != kNotFound)
      place.erase(port, place.find('/', port) - port);
    return place;
  }
  std::string host;
  std::string port;
  std::string database;
  while (!connection.empty()) {
    const std::string_view pair = take_field(connection, ' ');
    std::string value(pair.substr(pair.find('=') + 1));
    std::erase(value, '\'');
    if (pair.starts_with("host=")) host = value;
    if (pair.starts_with("port=") && value != "5432") port = ":" + value;
    if (pair.starts_with("dbname=")) database = value;
  }
  return host + port + "/" + database;
}

// A key may spell out the suffix that the backend gives to a CLI workspace: `net.tfstateenv:prod`.
void take_workspace_from_suffix(std::string_view mark, std::string& key, StateLocation& location) {
  const std::size_t at = key.rfind(mark);
  if (location.workspace != "default" || at == kNotFound || at == 0) return;
  location.workspace = key.substr(at + mark.size());
  key.erase(at);
}

// A reader may spell out the folder of a CLI workspace: `env:/prod/net.tfstate`. A writer's key is only ever a key.
void take_workspace_from_folder(Backend& reader) {
  const Layout* layout = layout_of(reader);
  if (layout == nullptr || layout->naming != Naming::prefixed || setting(reader, kWorkspaceSetting) != "default")
    return;
  const std::string prefix = normal_path(setting(reader, "workspace_key_prefix", layout->mark)) + "/";
  const std::string key = setting(reader, "key");
  const std::size_t end = key.find('/', prefix.size());
  if (!key.starts_with(prefix) || end == kNotFound) return;
  reader.settings[kWorkspaceSetting] = key.substr(prefix.size(), end - prefix.size());
  reader.settings["key"] = key.substr(end + 1);
}

StateLocation locate_by_layout(const Backend& backend, const Layout& layout) {
  StateLocation location{.store = std::string(layout.scheme) + ":/",
                         .workspace = layout.naming == Naming::none ? "default" : setting(backend, kWorkspaceSetting),
                         .complete = true,
                         .certain = true};
  if (layout.naming == Naming::prefixed)
    location.prefix = normal_path(setting(backend, "workspace_key_prefix", layout.mark));
  std::string without_defaults = location.store;
  std::size_t count = 0;
  for (const Part& part : layout.parts) {
    if (part.name.empty()) break;
    std::string value = setting(backend, part.name);
    // The question mark of a URL starts its query.
    const bool is_url = part.name == "address" || part.name == "conn_str";
    const bool is_known = is_url ? value != kUnknownSetting : !is_unknown(value);
    if (part.name == "address" && is_known) value = without_credentials(value);
    if (part.name == "conn_str" && is_known) value = database_of(value);
    if (layout.naming == Naming::suffix && (part.name == "key" || part.name == "path"))
      take_workspace_from_suffix(layout.mark, value, location);
    value = normal_path(value);
    without_defaults += "/" + value;
    location.certain = location.certain && !value.empty() && is_known;
    location.file = value.empty() || !is_known ? "" : backend.type + ":" + value;
    if (value.empty()) value = part.fallback == nullptr ? kUnknownSetting : setting(backend, part.name, part.fallback);
    location.complete = location.complete && is_known && value != kUnknownSetting;
    if (layout.naming == Naming::folder || layout.naming == Naming::prefixed)
      location.folder_at = location.store.size();
    if (!value.empty() || layout.naming != Naming::folder) location.store += "/" + value;
    if (++count == layout.bucket_parts) location.bucket_end = location.store.size();
  }
  // Only OpenTofu has this setting.
  if (const std::string table = setting(backend, "table_name", "states"); backend.type == "pg" && table != "states") {
    location.store += "/" + table;
    location.complete = location.complete && !is_unknown(table);
  }
  if (layout.naming == Naming::folder || backend.type == "kubernetes") location.former_store = without_defaults;
  return location;
}

// The host is left out, since `tfe_outputs` takes it from the provider.
StateLocation locate_remote(const Backend& backend) {
  const std::string organization = setting(backend, "organization");
  StateLocation location{.store = "remote://" + (organization.empty() ? "?" : organization),
                         .workspace = setting(backend, "workspaces.name"),
                         .prefix = setting(backend, "workspaces.prefix"),
                         .complete = !organization.empty() && !is_unknown(organization)};
  const std::string selected = setting(backend, kWorkspaceSetting);
  location.bucket_end = location.store.size();
  location.certain = location.complete && (!location.workspace.empty() || !location.prefix.empty());
  if (location.workspace.empty() && !selected.empty()) location.workspace = remote_name(location, selected);
  if (!location.workspace.empty()) location.file = "remote:" + location.workspace;
  return location;
}

StateLocation locate_local(const Backend& backend, std::string_view directory) {
  std::string path = setting(backend, "path");
  const std::string workspace = setting(backend, kWorkspaceSetting);
  if (!workspace.empty() && workspace != "default") {
    const std::string folder = setting(backend, "workspace_dir");
    path = (folder.empty() ? "terraform.tfstate.d" : folder) + "/" + workspace + "/terraform.tfstate";
  }
  if (path.empty()) path = kStateFile;
  path = path.starts_with('/') ? "/" + normal_path(path) : normal_path(std::string(directory) + "/" + path);
  return {.store = "local:" + path, .workspace = "default", .complete = true};
}

}  // namespace

StateLocation locate_state(const Backend& backend, std::string_view directory) {
  if (backend.type == "local") return locate_local(backend, directory);
  if (backend.type == "remote" || backend.type == "cloud") return locate_remote(backend);
  if (const Layout* layout = layout_of(backend)) return locate_by_layout(backend, *layout);
  return {.store = (backend.type.empty() ? "?" : backend.type) + "://?"};
}

std::string state_in_bucket(const Backend& backend, std::string_view cli_workspace) {
  Backend selected = backend;
  std::string& name = selected.settings[kWorkspaceSetting];
  if (!cli_workspace.empty()) name = cli_workspace;
  if (name.empty()) name = "default";
  const StateLocation location = locate_state(selected, "");
  if (is_remote(location)) {
    const bool is_named = name != "default" || !setting(backend, "workspaces.name").empty();
    return is_named ? location.workspace + "/" + kStateFile : "";
  }
  const Layout* layout = layout_of(backend);
  if (layout == nullptr || (layout->bucket_parts == 0 && backend.type != "consul")) return {};
  const std::string whole = location.folder_at == 0 ? location.store : to_string(location);
  const std::string path = normal_path(whole.substr(std::max(location.bucket_end, whole.find('/'))));
  if (is_unknown(path)) return {};
  if (backend.type == "gcs") return normal_path(path + "/" + name + ".tfstate");
  const bool has_suffix = layout->naming == Naming::suffix && location.workspace != "default";
  return has_suffix ? path + layout->mark + location.workspace : path;
}

void add_backend_settings(Backend& backend, const Json& value, const std::string& name) {
  if (value.is_string()) backend.settings[name] = value.text();
  for (const Json& item : value.items()) add_backend_settings(backend, item, name);
  for (const JsonMember& member : value.members()) {
    add_backend_settings(backend, member.value, (name.empty() ? name : name + ".") + std::string(member.key));
  }
}

Backend backend_read_by(std::string_view type, const Json& values) {
  if (type == "tfe_outputs") {
    return {"remote",
            {{"organization", std::string(values["organization"].text())},
             {"workspaces.name", std::string(values["workspace"].text())}}};
  }
  Backend backend{.type = std::string(values["backend"].text())};
  add_backend_settings(backend, values["config"]);
  backend.settings[kWorkspaceSetting] = values["workspace"].text();
  return as_read(std::move(backend));
}

Backend as_read(Backend backend) {
  if (setting(backend, kWorkspaceSetting).empty()) backend.settings[kWorkspaceSetting] = "default";
  take_workspace_from_folder(backend);
  return backend;
}

bool is_unknown(std::string_view text) { return text.find(kUnknownSetting) != kNotFound; }

bool is_remote(const StateLocation& location) { return location.store.starts_with("remote:"); }

std::string remote_name(const StateLocation& location, std::string_view cli_workspace) {
  return (cli_workspace.starts_with(location.prefix) ? "" : location.prefix) + std::string(cli_workspace);
}

std::string stored_backend(const StateLocation& location) {
  if (!location.certain) return "";
  return is_remote(location) && location.prefix.empty() ? to_string(location) : location.store;
}

std::string to_string(const StateLocation& location) {
  if (is_remote(location)) {
    return location.store + "/" + (location.workspace.empty() ? location.prefix + "*" : location.workspace);
  }
  const bool is_default = location.workspace.empty() || location.workspace == "default";
  if (is_default) return location.store;
  if (location.folder_at == 0) return location.store + "#" + location.workspace;
  // Configurations often share one key, and differ only in the prefix.
  std::string object = location.store;
  return object.insert(location.folder_at, "/" + normal_path(location.prefix + "/" + location.workspace));
}

}  // namespace tfreach::ingest
