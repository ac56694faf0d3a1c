#include "ingest/workspace/state_location.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

// The settings that place a state, outermost first. One that ends in `?` may be left out.
struct Layout {
  std::string_view type;
  std::string_view scheme;
  std::array<std::string_view, 3> settings;
};

constexpr std::array<Layout, 9> kLayouts{{
    {"s3", "s3", {"bucket", "key"}},
    {"gcs", "gs", {"bucket", "prefix?"}},
    {"azurerm", "azurerm", {"storage_account_name", "container_name", "key"}},
    {"consul", "consul", {"path"}},
    {"http", "http", {"address"}},
    {"pg", "pg", {"conn_str", "schema_name?"}},
    {"kubernetes", "kubernetes", {"namespace?", "secret_suffix"}},
    {"oss", "oss", {"bucket", "prefix?", "key?"}},
    {"cos", "cos", {"bucket", "prefix?", "key?"}},
}};

std::string setting(const Backend& backend, std::string_view name) {
  const auto found = backend.settings.find(std::string(name));
  return found == backend.settings.end() ? std::string() : found->second;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    if (end > begin) parts.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return parts;
}

std::string normal_path(std::string_view path) {
  std::vector<std::string_view> kept;
  for (const std::string_view part : split(path, '/')) {
    if (part == ".." && !kept.empty() && kept.back() != "..") {
      kept.pop_back();
    } else if (part != ".") {
      kept.push_back(part);
    }
  }
  std::string normal;
  for (const std::string_view part : kept) normal.append(normal.empty() ? "" : "/").append(part);
  return normal;
}

// Host and path. Of the query, only what may name the state is kept.
std::string without_credentials(std::string_view url, bool keep_query) {
  if (const std::size_t scheme = url.find("://"); scheme != kNotFound) url.remove_prefix(scheme + 3);
  // An at sign after the path is in a value of the query; before it, a question mark is in the password.
  const std::size_t path_end = url.find('?', std::min(url.find('/'), url.size()));
  if (const std::size_t at = url.rfind('@', path_end); at != kNotFound) url.remove_prefix(at + 1);
  const std::size_t query = std::min(url.find('?'), url.size());
  std::string kept(url.substr(0, query));
  for (const std::string_view pair : split(url.substr(std::min(query + 1, url.size())), '&')) {
    const std::string_view name = pair.substr(0, pair.find('='));
    const std::string_view last_word = name.substr(name.find_last_of("_-") + 1);
    const bool names_state = name == "path" || name == "state" || name == "project" ||
                             (follows(Convention::public_word, last_word) && name.find("key") == kNotFound);
    if (keep_query && names_state) kept.append("?").append(pair);
  }
  return kept;
}

// A PostgreSQL connection string is a URL, or pairs such as `host=db dbname=states`.
std::string database_of(std::string_view connection) {
  if (connection.find("://") != kNotFound) {
    std::string place = without_credentials(connection, false);
    if (const std::size_t port = place.find(":5432/"); port != kNotFound) place.erase(port, 5);
    return place;
  }
  std::string host;
  std::string database;
  for (const std::string_view pair : split(connection, ' ')) {
    const std::string_view value = pair.substr(pair.find('=') + 1);
    if (pair.starts_with("host=")) host = value;
    if (pair.starts_with("dbname=")) database = value;
  }
  return host + "/" + database;
}

// A reader may spell out the path that the backend gives to a Terraform workspace.
void take_workspace_from_key(const Backend& backend, std::string& key, StateLocation& location) {
  std::string& workspace = location.workspace;
  if (workspace != "default") return;
  const std::string prefix = location.prefix + "/";
  const std::size_t end = key.find('/', prefix.size());
  if (backend.type == "s3" && key.starts_with(prefix) && end != kNotFound) {
    workspace = key.substr(prefix.size(), end - prefix.size());
    key.erase(0, end + 1);
  } else if (const std::size_t mark = key.rfind("env:"); backend.type != "s3" && mark != kNotFound && mark > 0) {
    workspace = key.substr(mark + 4);
    key.erase(backend.type == "consul" ? mark - 1 : mark);
  }
}

StateLocation locate_by_layout(const Backend& backend, const Layout& layout) {
  StateLocation location{.store = std::string(layout.scheme) + ":/",
                         .workspace = setting(backend, kWorkspaceSetting),
                         .complete = true,
                         .certain = true};
  if (backend.type == "s3") {
    location.prefix = normal_path(setting(backend, "workspace_key_prefix"));
    if (location.prefix.empty()) location.prefix = "env:";
  }
  for (std::string_view name : layout.settings) {
    if (name.empty()) break;
    const bool optional = name.ends_with('?');
    if (optional) name.remove_suffix(1);
    std::string value = setting(backend, name);
    if (name == "address") value = without_credentials(value, true);
    if (name == "conn_str") value = database_of(value);
    if (name == "key" || name == "path") take_workspace_from_key(backend, value, location);
    value = normal_path(value);
    location.complete = location.complete && (optional || !value.empty());
    location.certain = location.certain && !value.empty();
    location.file = value.empty() ? "" : backend.type + ":" + value;
    if (name == "schema_name" && value.empty()) value = "terraform_remote_state";
    location.store += "/" + (value.empty() && !optional ? "?" : value);
  }
  return location;
}

// The host is left out, since `tfe_outputs` takes it from the provider.
StateLocation locate_remote(const Backend& backend) {
  const std::string organization = setting(backend, "organization");
  StateLocation location{.store = "remote://" + (organization.empty() ? "?" : organization),
                         .workspace = setting(backend, "workspaces.name"),
                         .prefix = setting(backend, "workspaces.prefix"),
                         .complete = !organization.empty()};
  const std::string selected = setting(backend, kWorkspaceSetting);
  location.certain = location.complete && (!location.workspace.empty() || !location.prefix.empty());
  if (location.workspace.empty() && !selected.empty()) location.workspace = location.prefix + selected;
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
  if (path.empty()) path = "terraform.tfstate";
  path = path.starts_with('/') ? "/" + normal_path(path) : normal_path(std::string(directory) + "/" + path);
  return {.store = "local:" + path, .workspace = "default", .complete = true};
}

}  // namespace

StateLocation locate_state(const Backend& backend, std::string_view directory) {
  if (backend.type == "local") return locate_local(backend, directory);
  if (backend.type == "remote" || backend.type == "cloud") return locate_remote(backend);
  for (const Layout& layout : kLayouts) {
    if (layout.type == backend.type) return locate_by_layout(backend, layout);
  }
  return {.store = (backend.type.empty() ? "?" : backend.type) + "://?"};
}

void add_backend_settings(Backend& backend, const Json& value, const std::string& name) {
  if (!value.text().empty()) backend.settings[name] = value.text();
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
  const std::string_view workspace = values["workspace"].text();
  backend.settings[kWorkspaceSetting] = workspace.empty() ? "default" : workspace;
  return backend;
}

bool is_remote(const StateLocation& location) { return location.store.starts_with("remote:"); }

std::string to_string(const StateLocation& location) {
  if (is_remote(location)) {
    return location.store + "/" + (location.workspace.empty() ? location.prefix + "*" : location.workspace);
  }
  const bool is_default = location.workspace.empty() || location.workspace == "default";
  if (is_default) return location.store;
  if (!location.store.starts_with("s3://")) return location.store + "#" + location.workspace;
  // Configurations often share one key, and differ only in this prefix.
  std::string object = location.store;
  return object.insert(object.find('/', std::string_view("s3://").size()),
                       "/" + location.prefix + "/" + location.workspace);
}

}  // namespace tfreach::ingest
