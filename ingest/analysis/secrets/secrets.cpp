#include "ingest/analysis/secrets/secrets.hpp"

#include <algorithm>
#include <variant>

#include "ingest/analysis/identity/resource_types.hpp"
#include "ingest/analysis/secrets/derived_digests.hpp"
#include "ingest/analysis/secrets/marked_values.hpp"
#include "ingest/analysis/secrets/secret_literals.hpp"

namespace tfreach::ingest {
namespace {

bool is_secret_part(const Secrets& secrets, const Workspace& workspace, NodeId node, const AttributePath& path) {
  const Address& address = workspace.address(node);
  const auto is_secret_step = [](const PathStep& step) {
    return std::holds_alternative<std::string>(step) && is_secret_name(std::get<std::string>(step));
  };
  if (secrets.secret_blocks[node] || std::any_of(path.begin(), path.end(), is_secret_step)) return true;
  if (address.type.empty()) {
    const Declaration* declaration = workspace.declaration(node);
    return address.kind != NodeKind::module &&
           (is_secret_name(address.name) || (declaration != nullptr && declaration->sensitive));
  }
  if (address.kind == NodeKind::ephemeral || is_generated_secret(address, Json())) return true;
  const auto* attribute = path.empty() ? nullptr : std::get_if<std::string>(&path.front());
  if (attribute == nullptr) {
    const auto first = secrets.secret_attributes.lower_bound({node, ""});
    return first != secrets.secret_attributes.end() && first->first == node;
  }
  return secrets.secret_attributes.contains({node, *attribute}) ||
         (workspace.instances_of(node).empty() && follows(Convention::secret_payload, *attribute, address.type));
}

}  // namespace

bool Secrets::exist() const {
  return !empty() || std::find(secret_blocks.begin(), secret_blocks.end(), true) != secret_blocks.end();
}

Secrets find_secrets(const Workspace& workspace, Kept kept) {
  Secrets secrets{{}, CopiedOutputs(workspace), kept, ById<NodeId, bool>(workspace.blocks.size())};
  ValueJudge judge(workspace, secrets);
  add_marked_values(workspace, judge);
  add_unmarked_secrets(workspace, judge);
  add_secret_literals(workspace, judge, secrets.secret_blocks);
  secrets.marked_copies = places_of(judge.finish(), workspace);
  add_derived_digests(workspace, secrets);
  return secrets;
}

SecretReads reads_of(const Secrets& secrets, const Workspace& workspace) {
  return {workspace,
          [&](NodeId node, const AttributePath& path) { return is_secret_part(secrets, workspace, node, path); }};
}

}  // namespace tfreach::ingest
