#include "ingest/read/plan/expressions.hpp"

#include <algorithm>

#include "ingest/read/plan/references.hpp"
#include "schema/quoting.hpp"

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
    add_constant(*constant, argument);
  } else if (argument.expression.empty()) {
    argument.expression = kMask;
  }
}

void ExpressionReader::add_default(const Json& variable) {
  if (const Json* value = variable.find("default")) {
    BlockArgument& argument = argument_named("default", LabelKind::reference);
    argument.constant = *value;
    add_constant(*value, argument);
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

void ExpressionReader::add_constant(const Json& constant, BlockArgument& argument) const {
  const Address& address = declaration_.address;
  // The name of a variable or an output says what its value is.
  const bool named_by_block = address.kind == NodeKind::variable || address.kind == NodeKind::output;
  const std::string& path = named_by_block ? address.name : argument.name;
  const bool hidden = address.kind == NodeKind::provider || declaration_.sensitive || is_secret_name(path);
  std::string text;
  if (hidden || !write_constant(constant, path, text)) text = kMask;
  argument.expression.append(argument.expression.empty() ? "" : ", ").append(text);
}

// False if all of it is masked.
bool ExpressionReader::write_constant(const Json& constant, const std::string& path, std::string& out) const {
  if (!constant.is_object() && !constant.is_array()) {
    // Terraform's plan does not say which variables are ephemeral.
    const bool is_default = declaration_.address.kind == NodeKind::variable;
    const bool wanted = !constant.is_string() || (!is_default && (workspace_.keep_values || is_identifier_path(path)));
    const bool kept = wanted && !workspace_.secrets.is_secret(constant.text());
    if (kept && constant.is_string()) {
      out.append(quote_hcl(constant.text()));
    } else {
      out.append(!kept ? kMask : constant.is_null() ? "null" : constant.text());
    }
    return kept;
  }
  bool shown = constant.items().empty() && constant.members().empty();
  std::int64_t count = 0;
  out += constant.is_array() ? '[' : '{';
  for (const Json& item : constant.items()) {
    out.append(count == 0 ? "" : ", ");
    shown = write_constant(item, with_index(path, count++), out) || shown;
  }
  for (const auto& [key, value] : constant.members()) {
    out.append(count++ == 0 ? "" : ", ").append(quote_hcl(workspace_.secrets.mask(key))).append(" = ");
    if (is_secret_name(key)) {
      out.append(kMask);
    } else {
      shown = write_constant(value, with_name(path, key), out) || shown;
    }
  }
  out += constant.is_array() ? ']' : '}';
  return shown;
}

}  // namespace tfreach::ingest
