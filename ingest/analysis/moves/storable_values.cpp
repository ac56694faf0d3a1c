#include "ingest/analysis/moves/storable_values.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "ingest/analysis/secrets/free_text.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest::moves {
namespace {

bool is_network_address(std::string_view value) {
  static const RE2 cidr(R"((\d{1,3}(\.\d{1,3}){3}|[0-9a-f:]*::)/\d{1,3})");
  return RE2::FullMatch(re2::StringPiece(value.data(), value.size()), cidr);
}

}  // namespace

StorableValues::StorableValues(const Workspace& workspace, const Secrets& secrets)
    : workspace_(workspace), secrets_(secrets) {
  for (const RecordedInstance& instance : workspace.instances) {
    if (const auto* key = std::get_if<std::string>(&instance.address.key)) keys_.insert(*key);
  }
}

bool StorableValues::operator()(InstanceId instance, const std::string& path, std::string_view value) const {
  const auto& sensitive = workspace_.values[instance].sensitive_paths;
  const auto is_marked = [&](const std::string& marked) { return overlaps(schema_path(marked), path); };
  const AttributePath steps = parse_attribute_path(path);
  const auto is_secret_step = [](const PathStep& step) {
    return std::holds_alternative<std::string>(step) && is_secret_name(std::get<std::string>(step));
  };
  if (secrets_.is_secret(value)) return false;
  if (std::any_of(sensitive.begin(), sensitive.end(), is_marked)) return false;
  if (std::any_of(steps.begin(), steps.end(), is_secret_step)) return false;
  const Json& values = workspace_.values[instance].known();
  if (is_secret_payload(workspace_.instances[instance].address.type, root_of(path), values["type"].text()))
    return false;
  // A key is stored anyway.
  if (is_identifier_path(path) || keys_.contains(value) || is_network_address(value)) return true;
  // A `value` or `Value` may be a secret by the `name` beside it. A path has no indexes here, so that is not known.
  const bool may_be_paired = path.ends_with("alue") && !is_plain(value);
  return secrets_.keeps_values() && !may_be_paired && !may_hold_secret(path, value);
}

}  // namespace tfreach::ingest::moves
