#include "ingest/read/plan/expressions.hpp"

#include <algorithm>

#include "ingest/read/plan/references.hpp"

namespace tfreach::ingest {
namespace {

// Without the provider's schema, only its shape tells an expression from a nested block.
bool is_expression(const Json& value) {
  const auto belongs = [](const JsonMember& member) {
    if (member.key != "references") return member.key == "constant_value";
    return member.value.is_array() && (member.value.items().empty() || member.value.items().front().is_string());
  };
  return value.is_object() && std::all_of(value.members().begin(), value.members().end(), belongs);
}

}  // namespace

void ExpressionReader::add_block(const Json& expressions, const std::string& prefix, LabelKind kind) {
  for (const auto& [key, value] : expressions.members()) {
    const std::string name = with_name(prefix, key);
    if (is_expression(value)) {
      add_expression(name, value, kind);
    } else {
      add_block(value, name, kind);
      for (const Json& block : value.items()) add_block(block, name, kind);
    }
  }
}

void ExpressionReader::add_expression(const std::string& name, const Json& expression, LabelKind kind) {
  if (expression.is_null()) return;
  BlockArgument& argument = argument_named(name, kind);
  const Json references = expression["references"];
  const Json* constant = expression.find("constant_value");
  if (constant != nullptr && argument.constant.is_null()) argument.constant = *constant;
  if (!references.items().empty()) {
    add_references(references, references_in_runs_, argument);
  } else if (constant != nullptr) {
    argument.terms.push_back({.constant = *constant});
  } else if (argument.terms.empty()) {
    argument.terms.emplace_back();
  }
}

void ExpressionReader::add_default(const Json& variable) {
  if (const Json* value = variable.find("default")) {
    BlockArgument& argument = argument_named("default", LabelKind::reference);
    argument.constant = *value;
    argument.terms.push_back({.constant = *value});
  }
}

void ExpressionReader::add_meta_arguments(const Json& block) {
  add_expression("count", block["count_expression"], LabelKind::count);
  add_expression("for_each", block["for_each_expression"], LabelKind::for_each);
  if (!block["depends_on"].items().empty()) {
    add_references(block["depends_on"], false, argument_named("depends_on", LabelKind::depends_on));
  }
}

BlockArgument& ExpressionReader::argument_named(const std::string& name, LabelKind kind) {
  std::vector<BlockArgument>& arguments = declaration_.arguments;
  if (name.find('.') != std::string::npos) {
    const auto [entry, added] = nested_arguments_.try_emplace(name, arguments.size());
    if (!added) return arguments[entry->second];
  }
  return arguments.emplace_back(BlockArgument{.name = name, .kind = kind});
}

}  // namespace tfreach::ingest
