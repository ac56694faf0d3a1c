// The shape of the blocks that Terraform itself defines. The readers pass over what they do not know.
#include <algorithm>

#include "ingest/analysis/validation/checks.hpp"
#include "ingest/language/hcl/lookup.hpp"

namespace tfreach::ingest::validation {
namespace {

using Names = std::vector<std::string_view>;

// What a block may hold and must hold, in either Terraform or OpenTofu.
struct BlockShape {
  Names arguments;
  Names blocks;
  Names required;
};

const BlockShape kFileShape{.blocks = {"action", "check", "data", "ephemeral", "import", "language", "locals", "module",
                                       "moved", "output", "provider", "removed", "resource", "terraform", "variable"}};

// Null for a block whose arguments are its user's or a provider's.
const BlockShape* shape_of(std::string_view type) {
  static const BlockShape kCondition{{"condition", "error_message"}, {}, {"error_message"}};
  static const std::map<std::string_view, BlockShape> kShapes{
      {"variable",
       {{"const", "default", "deprecated", "description", "ephemeral", "nullable", "sensitive", "type"},
        {"validation"}}},
      {"output",
       {{"depends_on", "deprecated", "description", "ephemeral", "sensitive", "type", "value"}, {"precondition"}}},
      {"lifecycle",
       {{"create_before_destroy", "destroy", "enabled", "ignore_changes", "prevent_destroy", "replace_triggered_by"},
        {"action_trigger", "postcondition", "precondition"}}},
      {"moved", {{"from", "to"}}},
      {"import", {{"for_each", "id", "identity", "provider", "to"}}},
      {"removed", {{"from"}, {"connection", "lifecycle", "provisioner"}}},
      {"check", {{}, {"assert", "data"}}},
      {"validation", kCondition},
      {"precondition", kCondition},
      {"postcondition", kCondition},
      {"assert", kCondition}};
  const auto found = kShapes.find(type);
  return found != kShapes.end() ? &found->second : nullptr;
}

bool is_among(const Names& names, std::string_view name) { return std::ranges::count(names, name) > 0; }

// It recurses only into blocks that have a shape, and as deep as the parser allows.
class FileCheck {
 public:
  FileCheck(Checked& tree, const SourceFile& file) : tree_(tree), file_(file) {}

  void check_body(const hcl::Body& body, const BlockShape& shape) {
    for (const hcl::Attribute& attribute : body.attributes) {
      if (!is_among(shape.arguments, attribute.name)) refuse(attribute.name, attribute.range);
    }
    for (const hcl::Block& block : body.blocks) {
      if (is_among(shape.blocks, block.type)) {
        check_block(block);
      } else {
        refuse(block.type, block.range);
      }
    }
  }

 private:
  void refuse(const std::string& name, hcl::Range range) {
    tree_.fail("", FailureReason::unsupported_argument, file_.place(range), name, tree_.of_new_syntax);
  }

  void require(const hcl::Block& block, std::string_view name) {
    if (hcl::find_attribute(block.body, name) == nullptr)
      tree_.fail("", FailureReason::missing_argument, file_.place(block.range), std::string(name));
  }

  void check_block(const hcl::Block& block) {
    if (const BlockShape* shape = shape_of(block.type)) {
      check_body(block.body, *shape);
      for (const std::string_view name : shape->required) require(block, name);
    } else if (block.type == "resource" || block.type == "data" || block.type == "ephemeral") {
      for (const hcl::Block& inner : block.body.blocks) {
        if (inner.type == "lifecycle") check_block(inner);
      }
    }
    if (block.type == "import" && hcl::find_attribute(block.body, "identity") == nullptr) require(block, "id");
  }

  Checked& tree_;
  const SourceFile& file_;
};

}  // namespace

// In the JSON syntax nothing tells a block from an argument, so only what was read of it is checked, elsewhere.
void check_files(Checked& tree, const Module& module) {
  for (const SourceFile& file : *module.files) {
    if (!file.name.ends_with(".json")) FileCheck(tree, file).check_body(file.body, kFileShape);
  }
}

}  // namespace tfreach::ingest::validation
