#include "ingest/analysis/secrets/module_sources.hpp"

#include "ingest/analysis/identity/words.hpp"
#include "ingest/analysis/secrets/secret_values.hpp"
#include "ingest/analysis/secrets/urls.hpp"
#include "schema/tsv.hpp"

namespace tfreach::ingest {
namespace {

// A password may hold a question mark, so it goes before the query is looked for.
std::string without_password(std::string_view source) {
  std::string text(source);
  const std::vector<Url> urls = find_urls(source);
  if (urls.empty() || urls.front().password.empty()) return text;
  const Url& url = urls.front();
  return text.erase(source.find("://") + 3, url.user.size() + url.password.size() + 2);
}

// The user may be a token, and an address without a scheme may have a password too.
std::string without_user(std::string_view address) {
  std::string text(address);
  const std::size_t scheme = text.find("://");
  const std::size_t host = scheme == std::string::npos ? 0 : scheme + 3;
  const std::size_t user_end = text.rfind('@');
  const bool is_path = text.starts_with('.') || text.starts_with('/');
  if (user_end == std::string::npos || user_end < host || is_path) return text;
  const std::string user = text.substr(host, user_end - host);
  return user == "git" || user == "git::git" ? text : text.erase(host, user_end + 1 - host);
}

}  // namespace

std::string without_credentials(std::string_view source) {
  const std::string whole = without_password(source);
  std::string_view query = whole;
  std::string text = without_user(take_field(query, '?'));
  for (char separator = '?'; !query.empty(); separator = '&') {
    const std::string_view parameter = take_field(query, '&');
    const std::string_view name = parameter.substr(0, parameter.find('=') + 1);  // empty for a bare value
    text += separator;
    if (!name.empty() && is_listed(" ref= rev= version= depth= archive= ", name)) {
      text += parameter;
    } else {
      text.append(name).append(kMask);
    }
  }
  return text;
}

std::vector<ModuleCall> write_module_calls(const Workspace& workspace) {
  std::vector<ModuleCall> calls;
  if (workspace.unit_source) calls.push_back(*workspace.unit_source);
  for (NodeId node{}; node < workspace.blocks.size(); ++node) {
    const Declaration* block = workspace.declaration(node);
    if (block != nullptr && block->module_source) calls.push_back({*block->module_source, node, block->place});
  }
  for (ModuleCall& call : calls) call.source = without_credentials(call.source);
  return calls;
}

}  // namespace tfreach::ingest
