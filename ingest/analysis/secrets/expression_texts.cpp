#include "ingest/analysis/secrets/expression_texts.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "ingest/analysis/secrets/error_messages.hpp"
#include "ingest/analysis/secrets/free_text.hpp"
#include "ingest/analysis/secrets/masking.hpp"
#include "ingest/analysis/secrets/module_sources.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "ingest/workspace/traversal.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"
#include "schema/quoting.hpp"

namespace tfreach::ingest {
namespace {

using hcl::Expr;
using hcl::ExprKind;

// Whether the argument, or a nested block that it stands in, is named for a secret. A provisioner's `connection` is.
bool has_secret_name(const BlockArgument& argument) {
  const AttributePath steps = parse_attribute_path(argument.name);
  return std::any_of(steps.begin(), steps.end(), [&](const PathStep& step) {
    const auto* name = std::get_if<std::string>(&step);
    return name != nullptr &&
           (is_secret_name(*name) || (*name == "connection" && argument.kind == LabelKind::provisioner));
  });
}

// Writes the expressions of one declared block.
class ExpressionWriter {
 public:
  ExpressionWriter(const Workspace& workspace, const Secrets& secrets, SecretReads& reads, NodeId node)
      : workspace_(workspace), secrets_(secrets), reads_(reads), node_(node), address_(workspace.address(node)) {}

  std::string text_of(const BlockArgument& argument) const {
    const ArgumentSyntax& syntax = argument.syntax;
    if (syntax.expr == nullptr) return text_of_terms(argument);
    if (is_module_source(argument) && syntax.expr->kind == ExprKind::string) {
      return '"' + without_credentials(syntax.expr->text) + '"';
    }
    const Literals literals = literals_of(argument);
    std::string path = path_of(argument);
    // `--values` judges a value also by the name that it is given, as beside `name = "Authorization"`.
    if (literals == Literals::values && path.ends_with("alue")) path = with_name(given_name(argument), "value");
    return masked_text(*syntax.expr, *syntax.file, path, literals, secrets_);
  }

  // `part` is the condition's test or its message.
  std::string text_of(const ConditionBlock& block, const Expr& part) const {
    return masked_text(part, *block.file, "", literals_of_condition(part, *block.condition), secrets_);
  }

 private:
  bool is_module_source(const BlockArgument& argument) const {
    return address_.kind == NodeKind::module && argument.name == "source";
  }

  bool is_secret_block(const Address& address) const {
    const std::optional<NodeId> node = workspace_.find_node(address);
    return node && secrets_.secret_blocks[*node];
  }

  // The name that says what the value is: for a variable, a local or an output, the block's own.
  const std::string& path_of(const BlockArgument& argument) const {
    const bool is_named_value = address_.type.empty() && address_.kind != NodeKind::module;
    return is_named_value && (argument.name == "value" || argument.name == "default") ? address_.name : argument.name;
  }

  std::string_view given_name(const BlockArgument& argument) const {
    const hcl::Body* nested = argument.syntax.nested_block;
    return name_of_member(nested != nullptr ? *nested : workspace_.declaration(node_)->source->body,
                          std::string_view(argument.name).substr(argument.name.rfind('.') + 1));
  }

  // The payload of a secret store, or a literal that is marked here and public elsewhere.
  bool is_marked_place(const BlockArgument& argument) const {
    if (address_.type.empty()) return false;
    const std::string attribute(root_of(argument.name));
    return follows(Convention::secret_payload, attribute, address_.type) ||
           (argument.references.empty() && secrets_.marked_copies.contains({node_, attribute}));
  }

  Literals literals_of(const BlockArgument& argument) const {
    const ArgumentSyntax& syntax = argument.syntax;
    if (!syntax.holds_values) return Literals::all;
    if (argument.kind == LabelKind::condition) {
      return literals_of_condition(*syntax.expr, *hcl::find_attribute(*syntax.nested_block, "condition"));
    }
    const bool is_secret_value = is_secret_name(given_name(argument)) || is_marked_place(argument);
    const bool is_secret_input = address_.kind == NodeKind::module &&
                                 is_secret_block({module_of_call(address_), NodeKind::variable, "", argument.name});
    // Its id can be the secret itself, as that of `random_password` is.
    const bool is_import = argument.import_module.has_value();
    if (secrets_.secret_blocks[node_] || address_.kind == NodeKind::provider || has_secret_name(argument) ||
        is_secret_value || is_secret_input || is_import || is_module_source(argument)) {
      return Literals::none;
    }
    return secrets_.keeps_values() ? Literals::values : Literals::identifiers;
  }

  // A test of a secret may spell it out, as `var.pin != "1234"` does. Any other may test for a secret that nothing
  // marks, so it keeps only words. A message is safe unless it repeats what its test hides.
  Literals literals_of_condition(const Expr& part, const Expr& test) const {
    const bool tests_secret = secrets_.secret_blocks[node_] || mentions_secret(test) || reads_secret(test);
    if (&part != &test) return repeats_literal(part, test, !tests_secret) ? Literals::none : Literals::all;
    return tests_secret ? Literals::none : Literals::words;
  }

  bool reads_secret(const Expr& expr) const {
    BlockArgument read;
    collect_references(expr, {}, read);
    return reads_.any(node_, read);
  }

  bool mentions_secret(const Expr& expr) const {
    if (expr.kind == ExprKind::call && (expr.text == "sensitive" || expr.text == "nonsensitive")) return true;
    if (expr.kind == ExprKind::index && is_secret_name(hcl::literal_text(&expr.operands[1]))) return true;
    if (expr.kind == ExprKind::attribute && (is_secret_name(expr.text) || is_own_secret(expr))) return true;
    return std::any_of(expr.operands.begin(), expr.operands.end(),
                       [&](const Expr& operand) { return mentions_secret(operand); });
  }

  // `self.content`
  bool is_own_secret(const Expr& attribute) const {
    const Expr& root = attribute.operands.front();
    if (root.kind != ExprKind::variable || root.text != "self") return false;
    return secrets_.secret_attributes.contains({node_, attribute.text}) || is_generated_secret(address_, Json()) ||
           follows(Convention::secret_payload, attribute.text, address_.type) || reads_.any_at(node_, attribute.text);
  }

  // From a plan: the references and constants, as a list.
  std::string text_of_terms(const BlockArgument& argument) const {
    std::string text;
    for (const PlanTerm& term : argument.terms) {
      std::string written(term.reference);
      const bool is_shown =
          term.constant ? !hides_constants(argument) && write_constant(*term.constant, path_of(argument), written)
                        : !written.empty();
      text.append(text.empty() ? "" : ", ").append(is_shown ? written : kMask);
    }
    return text;
  }

  bool hides_constants(const BlockArgument& argument) const {
    return address_.kind == NodeKind::provider || workspace_.declaration(node_)->sensitive ||
           (has_secret_name(argument) && !is_identifier_path(argument.name)) || is_secret_name(path_of(argument)) ||
           is_marked_place(argument) || is_paired_with_secret(argument);
  }

  // A plan lists the constants of all the nested blocks of one name together, so any of their names counts for each.
  bool is_paired_with_secret(const BlockArgument& argument) const {
    for (const std::string& name : naming_members(argument.name)) {
      const BlockArgument* naming = name.empty() ? nullptr : workspace_.argument(node_, name);
      if (naming == nullptr) continue;
      for (const PlanTerm& term : naming->terms) {
        if (term.constant && is_doubtful_name(term.constant->text())) return true;
      }
    }
    return false;
  }

  // False if all of it is masked.
  bool write_constant(const Json& constant, const std::string& path, std::string& out) const {
    if (!constant.is_object() && !constant.is_array()) return write_scalar(constant, path, out);
    bool shown = constant.items().empty() && constant.members().empty();
    std::int64_t count = 0;
    out += constant.is_array() ? '[' : '{';
    std::string_view previous;
    for (const Json& item : constant.items()) {
      out.append(count == 0 ? "" : ", ");
      if (is_secret_option(std::exchange(previous, item.text()))) {
        out.append(kMask);
      } else {
        shown = write_constant(item, with_index(path, count), out) || shown;
      }
      ++count;
    }
    for (const auto& [key, value] : constant.members()) {
      out.append(count++ == 0 ? "" : ", ").append(quote_hcl(secrets_.mask(key))).append(" = ");
      const std::string_view name = name_of_member(constant, key);
      if (name == key ? is_secret_name(key) : is_doubtful_name(name)) {
        out.append(kMask);
      } else {
        shown = write_constant(value, with_name(path, key), out) || shown;
      }
    }
    out += constant.is_array() ? ']' : '}';
    return shown;
  }

  bool write_scalar(const Json& constant, const std::string& path, std::string& out) const {
    // Terraform's plan does not say which variables are ephemeral.
    const bool is_default = address_.kind == NodeKind::variable;
    const auto is_value = [&] { return secrets_.keeps_values() && !may_hold_secret(path, constant.text()); };
    const bool wanted = !constant.is_string() || (!is_default && (is_identifier_path(path) || is_value()));
    const bool kept = wanted && !secrets_.is_secret(constant.text());
    if (kept && constant.is_string()) {
      out.append(quote_hcl(constant.text()));
    } else {
      out.append(!kept ? kMask : constant.is_null() ? "null" : constant.text());
    }
    return kept;
  }

  const Workspace& workspace_;
  const Secrets& secrets_;
  SecretReads& reads_;
  NodeId node_;
  const Address& address_;
};

}  // namespace

std::vector<Argument> write_arguments(const Workspace& workspace, const Secrets& secrets) {
  std::vector<Argument> arguments;
  SecretReads reads = reads_of(secrets, workspace);
  for (NodeId node{}; node < workspace.blocks.size(); ++node) {
    if (workspace.declaration(node) == nullptr) continue;
    const ExpressionWriter writer(workspace, secrets, reads, node);
    for (const BlockArgument& argument : workspace.declaration(node)->arguments) {
      std::string text = writer.text_of(argument);
      if (!text.empty()) arguments.push_back({node, argument.name, std::move(text), argument.place});
    }
  }
  return arguments;
}

Condition write_condition(const Workspace& workspace, const Secrets& secrets, SecretReads& reads, NodeId node,
                          const ConditionBlock& block) {
  const ExpressionWriter writer(workspace, secrets, reads, node);
  Condition condition{
      .node = node, .kind = block.kind, .expression = writer.text_of(block, *block.condition), .place = block.place};
  if (const hcl::ExprPtr& message = block.error_message) {
    condition.error_message = as_prose(*message, writer.text_of(block, *message));
  }
  return condition;
}

}  // namespace tfreach::ingest
