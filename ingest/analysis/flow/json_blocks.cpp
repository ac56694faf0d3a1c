#include "ingest/analysis/flow/json_blocks.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "ingest/analysis/flow/roles.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "ingest/language/hcl/parser.hpp"

namespace tfreach::ingest {
namespace {

bool has_possible_block(const hcl::Body& body) {
  return std::any_of(body.attributes.begin(), body.attributes.end(),
                     [](const hcl::Attribute& attribute) { return attribute.may_be_block; }) ||
         std::any_of(body.blocks.begin(), body.blocks.end(),
                     [](const hcl::Block& block) { return has_possible_block(block.body); });
}

// What is recorded for a type of block: a list of objects, or one. The blocks of one type have the same attributes, so
// the first stands for all.
Json first_block(Json recorded) { return recorded.items().empty() ? recorded : recorded.items().front(); }

// A value is recorded as it was written. A block is recorded in a list, or with the attributes that it leaves out.
bool is_recorded_as_block(const hcl::Expr& written, Json recorded) {
  const bool is_single = written.kind == hcl::ExprKind::object;
  if (is_single && recorded.is_array()) return true;
  const auto is_left_out = [&](const JsonMember& member) {
    const auto has_it = [&](const hcl::Expr& object) { return hcl::find_member(object, member.key) != nullptr; };
    return is_single ? !has_it(written) : !std::any_of(written.operands.begin(), written.operands.end(), has_it);
  };
  const auto members = first_block(recorded).members();
  return std::any_of(members.begin(), members.end(), is_left_out);
}

class JsonBlockFinder {
 public:
  JsonBlockFinder(const Workspace& workspace, const ProviderFacts& facts, InstanceId instance)
      : facts_(facts), address_(workspace.instances[instance].address) {}

  // `path` is the schema path of the body, and `recorded` an object that stands for it.
  hcl::Body rewrite(const hcl::Body& body, const std::string& path, Json recorded) const {
    hcl::Body rewritten;
    for (const hcl::Attribute& attribute : body.attributes) {
      const std::string inner = with_name(path, attribute.name);
      if (!attribute.may_be_block || !is_block(*attribute.expr, inner, recorded[attribute.name])) {
        rewritten.attributes.push_back(attribute);
        continue;
      }
      for (const hcl::Block& block : hcl::json_blocks_of(attribute))
        rewritten.blocks.push_back(rewrite(block, path, recorded));
    }
    for (const hcl::Block& block : body.blocks) rewritten.blocks.push_back(rewrite(block, path, recorded));
    return rewritten;
  }

 private:
  hcl::Block rewrite(const hcl::Block& block, const std::string& outer_path, Json outer) const {
    const std::string& type = hcl::generated_type(block);
    const std::string path = with_name(outer_path, type);
    const Json recorded = first_block(outer[type]);
    if (block.type != "dynamic") return {block.type, block.labels, rewrite(block.body, path, recorded), block.range};
    hcl::Block dynamic = block;
    for (hcl::Block& content : dynamic.body.blocks) content.body = rewrite(content.body, path, recorded);
    return dynamic;
  }

  bool is_block(const hcl::Expr& written, const std::string& path, Json recorded) const {
    const std::optional<SchemaRole> role = role_of(facts_, address_, path);
    return role ? role == SchemaRole::block : is_recorded_as_block(written, recorded);
  }

  const ProviderFacts& facts_;
  const Address& address_;
};

}  // namespace

std::optional<hcl::Body> with_json_blocks(const hcl::Body& body, const Workspace& workspace, const ProviderFacts& facts,
                                          InstanceId instance) {
  // Terraform's own provider has no nested blocks.
  const bool is_built_in = workspace.instances[instance].address.type.starts_with("terraform_");
  if (is_built_in || !has_possible_block(body)) return std::nullopt;
  return JsonBlockFinder(workspace, facts, instance).rewrite(body, "", workspace.values[instance].known());
}

}  // namespace tfreach::ingest
