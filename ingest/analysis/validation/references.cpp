// Whether all that a block's expressions name is there.
//
// Terraform looks up a reference before it evaluates anything. It finds an unknown function or output only by
// evaluating, which it does once even for a block with no instances:
//
//   try(var.nope, 1)        fails
//   try(module.m.nope, 1)   is 1
#include <fmt/core.h>

#include <algorithm>

#include "ingest/analysis/validation/checks.hpp"
#include "ingest/language/evaluation/templates.hpp"
#include "ingest/language/functions/function.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "ingest/workspace/traversal.hpp"

namespace tfreach::ingest::validation {
namespace {

using hcl::Expr;
using hcl::ExprKind;

// Each reference searches an object's members one by one, so a larger object is left to evaluation.
constexpr std::size_t kMaxSearchedMembers = 200;

// What may keep an error in an expression from failing the plan.
enum class Guard {
  none,
  branch,  // it may not be evaluated: an arm of a conditional, or the body of a loop or of a dynamic block
  caught,  // `try` or `can`
};

std::string takes_no_key(const std::string& name) { return name + " has no `count` or `for_each`, so it takes no key"; }

// The attribute that is read of each element, if that is the first thing that a splat does.
const Expr* first_step_of(const Expr& splat) {
  const Expr* each = &splat.operands[1];
  while (each->kind == ExprKind::splat) each = each->operands.data();
  const Traversal traversal(*each);
  return traversal.steps.empty() ? nullptr : traversal.steps.front();
}

bool runs_on_destroy(const BlockArgument& argument) {
  if (argument.kind != LabelKind::provisioner || argument.syntax.nested_block == nullptr) return false;
  const hcl::ExprPtr when = hcl::find_attribute(*argument.syntax.nested_block, "when");
  return when != nullptr && when->text == "destroy";
}

// The braces that list the members of a local, or of a variable's type. Null if it has none.
const Expr* written_object(const Declaration& block) {
  const Expr* written = block.address.kind == NodeKind::local ? block.source->value.get() : nullptr;
  const Expr* type = block.address.kind == NodeKind::variable ? block.source->type.get() : nullptr;
  if (type != nullptr && type->kind == ExprKind::call && type->text == "object" && !type->operands.empty())
    written = type->operands.data();
  const bool is_object = written != nullptr && written->kind == ExprKind::object;
  return is_object && written->operands.size() <= 2 * kMaxSearchedMembers ? written : nullptr;
}

// The walks recurse as deep as the syntax is, which the parser limits.
class ReferenceCheck {
 public:
  ReferenceCheck(Checked& tree, const Module& module, const Declaration& block)
      : tree_(tree), own_module_(module), block_(block) {
    note_iterators(block.source->body, "");
  }

  void check(const BlockArgument& argument) {
    const bool is_default = block_.address.kind == NodeKind::variable && argument.kind != LabelKind::condition;
    if (is_default || (block_.address.kind == NodeKind::output && argument.name == "type")) return;
    argument_ = &argument;
    module_ = argument.import_module ? &tree_.workspace.configuration.modules[*argument.import_module] : &own_module_;
    for (const Reference& reference : argument.references) check_declared(reference);
    if (!argument.syntax.holds_values || argument.name.starts_with("lifecycle.action_trigger")) return;
    const auto is_dynamic = [&](std::string_view path) { return dynamic_blocks_.contains(path); };
    const bool is_repeated_part = std::ranges::any_of(enclosing_paths(parent_of(argument.name)), is_dynamic);
    walk(*argument.syntax.expr, is_repeated_part ? Guard::branch : Guard::none);
  }

 private:
  Fault& fail(FailureReason reason, int line, const std::string& detail, std::optional<Doubt> doubt = std::nullopt) {
    return tree_.fail(to_string(address_in(own_module_.path, block_.address)), reason,
                      {argument_->place.file, line != 0 ? line : argument_->place.line}, detail, doubt);
  }

  // An iterator counts as bound in all of the block. Those that are out of scope show as undeclared resources.
  void note_iterators(const hcl::Body& body, const std::string& path) {
    for (const hcl::Block& nested : body.blocks) {
      const bool is_content = nested.type == "content" && dynamic_blocks_.contains(path);
      const std::string inner = is_content ? path : with_name(path, hcl::generated_type(nested));
      if (nested.type == "dynamic") {
        const hcl::ExprPtr named = hcl::find_attribute(nested.body, "iterator");
        iterators_.insert(named ? unquoted(*named).text : hcl::generated_type(nested));
        dynamic_blocks_.insert(inner);
      }
      note_iterators(nested.body, inner);
    }
  }

  void check_declared(const Reference& reference) {
    const Address address = address_in(module_->path, reference.subject);
    const std::string name = to_string(address_in({}, reference.subject));
    const Declaration* target = tree_.declaration(address);
    if (target == nullptr) {
      fail(FailureReason::undeclared_reference, reference.line, name).cause = address;
    } else if (argument_->kind == LabelKind::trigger && address.kind != NodeKind::resource) {
      fail(FailureReason::invalid_source, reference.line, "`replace_triggered_by` takes resources, and not " + name);
    } else if (runs_on_destroy(*argument_)) {
      fail(FailureReason::invalid_source, reference.line, "a provisioner that runs on destroy cannot read " + name);
    } else if (is_resource_kind(address.kind)) {
      check_instance(reference, name, *target);
    }
  }

  void check_instance(const Reference& reference, const std::string& name, const Declaration& target) {
    const bool is_keyed = has_key(reference.subject.key);
    const auto* attribute = reference.rest.empty() ? nullptr : std::get_if<std::string>(&reference.rest.front());
    const ResourceSchema& schema = tree_.schemas.of(target);
    if (argument_->kind == LabelKind::depends_on && attribute != nullptr) {
      fail(FailureReason::invalid_source, reference.line, "`depends_on` takes all of " + name + ", and no attribute");
    } else if (is_keyed && !is_repeated(target)) {
      fail(FailureReason::invalid_source, reference.line, takes_no_key(name));
    } else if (!is_keyed && is_repeated(target) && attribute != nullptr) {
      fail(FailureReason::invalid_source, reference.line,
           fmt::format("{} has `{}`, so it needs a key", name, target.source->count ? "count" : "for_each"));
    } else if (attribute != nullptr && schema.lacks(*attribute)) {
      fail(FailureReason::bad_index, reference.line, *attribute, schema.doubt);
    }
  }

  void walk(const Expr& expr, Guard guard) {
    switch (expr.kind) {
      case ExprKind::variable:
      case ExprKind::attribute:
      case ExprKind::index: return walk_traversal(expr, nullptr, guard);
      case ExprKind::splat: walk_traversal(expr.operands[0], &expr, guard); return walk(expr.operands[1], guard);
      case ExprKind::call: check_call(expr, guard); break;
      default: break;
    }
    const bool is_loop = expr.kind == ExprKind::for_tuple || expr.kind == ExprKind::for_object;
    const bool branches = is_loop || expr.kind == ExprKind::conditional ||
                          (expr.kind == ExprKind::binary && (expr.text == "&&" || expr.text == "||"));
    if (expr.kind == ExprKind::call && (expr.text == "try" || expr.text == "can")) guard = Guard::caught;
    const std::size_t outer = bound_.size();
    for (const Expr& operand : expr.operands) {
      walk(operand, guard);
      if (expr.kind == ExprKind::call && expr.text == "convert") break;  // the other is a type
      if (is_loop && bound_.size() == outer) bound_.insert(bound_.end(), {expr.text, expr.key_variable});
      if (branches) guard = std::max(guard, Guard::branch);
    }
    bound_.resize(outer);
  }

  void check_call(const Expr& call, Guard guard) {
    const std::string_view name = call.text;
    const bool is_syntax = name == "try" || name == "can" || name == "convert";
    if (guard == Guard::caught || is_syntax || name.find("::") != std::string_view::npos) return;
    const Function* function = find_any_function(name);
    if (function == nullptr) {
      fail(FailureReason::undeclared_reference, call.range.line, call.text + "()",
           guard == Guard::branch ? Doubt::fallback : tree_.of_new_syntax);
      return;
    }
    const std::size_t given = call.operands.size();
    const bool fits =
        given == function->parameters.size() || (given > function->parameters.size() && function->variadic);
    if (!fits && !call.ellipsis && guard == Guard::none)
      fail(FailureReason::invalid_value, call.range.line, call.text, tree_.of_new_syntax);
  }

  void walk_traversal(const Expr& expr, const Expr* splat, Guard guard) {
    const Traversal traversal(expr);
    for (const Expr* step : traversal.steps) {
      if (step->kind == ExprKind::index) walk(step->operands[1], guard);
    }
    if (traversal.root->kind != ExprKind::variable) return walk(*traversal.root, guard);
    if (iterators_.contains(traversal.root->text) || std::ranges::count(bound_, traversal.root->text) > 0) return;
    const std::optional<Reference> reference = traversal.reference();
    if (!reference) return check_built_in(traversal);
    const Declaration* target = tree_.declaration(address_in(module_->path, reference->subject));
    if (target == nullptr || guard == Guard::caught) return;
    // The steps after the block's name, with null for a splat.
    const std::size_t names =
        traversal.root->text == reference->subject.type || reference->subject.type.empty() ? 1 : 2;
    std::vector<const Expr*> steps(traversal.steps.begin() + static_cast<std::ptrdiff_t>(names), traversal.steps.end());
    if (splat != nullptr && steps.empty() && first_step_of(*splat) != nullptr) steps = {nullptr, first_step_of(*splat)};
    if (steps.empty()) return;
    if (guard == Guard::none && steps.front() != nullptr) check_member(*target, *steps.front());
    if (target->address.kind == NodeKind::module && guard == Guard::none) check_output(*target, steps);
    if (target->address.kind == NodeKind::resource && !has_key(reference->subject.key))
      check_attribute(*target, steps, guard);
  }

  // `each`, `count`, `self`, `path`, and whatever is no reference at all.
  void check_built_in(const Traversal& traversal) {
    const std::string& root = traversal.root->text;
    const AttributePath steps = traversal.literal_steps();
    const std::string name = steps.empty() ? root : with_name(root, root_of(to_string(steps)));
    if (!is_available(root, name)) fail(FailureReason::undeclared_reference, traversal.root->range.line, name);
  }

  bool is_available(const std::string& root, const std::string& name) const {
    const bool in_instance = argument_->kind != LabelKind::count && argument_->kind != LabelKind::for_each;
    if (name == "count.index") return in_instance && block_.source->count;
    if (name == "each.key" || name == "each.value")
      return argument_->import_module || (in_instance && block_.source->for_each);
    if (root == "self")
      return argument_->kind == LabelKind::provisioner || argument_->name.starts_with("lifecycle.postcondition.");
    if (root == "path") return name == "path.module" || name == "path.root" || name == "path.cwd";
    // A provisioner's own blocks are not kept, so its iterators are not known.
    return root == "terraform" || root == "tofu" || root == "caller" ||
           (argument_->kind == LabelKind::provisioner && root != "each" && root != "count");
  }

  // Checks that a local's or a variable's object has the member.
  // Evaluation does not find this where the variable comes from the environment, or the block has no instances.
  void check_member(const Declaration& target, const Expr& step) {
    const Expr* object = written_object(target);
    if (object == nullptr || step.kind != ExprKind::attribute || hcl::find_member(*object, step.text) != nullptr)
      return;
    for (std::size_t at = 0; at < object->operands.size(); at += 2) {
      if (object->operands[at].kind != ExprKind::string) return;
    }
    fail(FailureReason::bad_index, step.range.line, step.text);
  }

  // Only outside a branch: inside one, evaluation finds out whether a missing output matters.
  void check_output(const Declaration& call, const std::vector<const Expr*>& steps) {
    const Module* called = tree_.called(*module_, call.address.name);
    const bool is_splat = steps.front() == nullptr;
    if (called == nullptr || (is_splat && call.source->for_each)) return;
    const std::string name = to_string(call.address);
    if (call.source->count && !is_splat && steps.front()->kind == ExprKind::attribute) {
      fail(FailureReason::invalid_source, steps.front()->range.line, name + " has `count`, so it needs a key");
      return;
    }
    const std::size_t at = is_repeated(call) || is_splat ? 1 : 0;
    if (at >= steps.size() || steps[at]->kind != ExprKind::attribute) return;
    const Address output{called->path, NodeKind::output, "", steps[at]->text};
    if (tree_.declaration(output) == nullptr)
      fail(FailureReason::undeclared_reference, steps[at]->range.line, name + '.' + output.name).cause = output;
  }

  // Checks the attribute after a computed key or a splat. Terraform finds a fault there only if both the reader and the
  // target have instances.
  void check_attribute(const Declaration& target, const std::vector<const Expr*>& steps, Guard guard) {
    const bool is_splat = steps.front() == nullptr;
    const bool is_selected = is_splat ? !target.source->for_each : steps.front()->kind == ExprKind::index;
    if (!is_selected || steps.size() < 2 || steps[1]->kind != ExprKind::attribute) return;
    const Address own = address_in(own_module_.path, block_.address);
    const auto& with_instances = tree_.blocks_with_instances;
    if (!with_instances.contains(address_in(module_->path, target.address))) return;
    if (is_resource_kind(own.kind) && !with_instances.contains(own)) return;
    const ResourceSchema& schema = tree_.schemas.of(target);
    const bool is_sure = guard == Guard::none && !(own.kind == NodeKind::module && is_repeated(block_));
    if (!is_splat && !is_repeated(target)) {
      // The key might name a nested object, but `count.index` and `each.key` hardly do.
      const std::string& key = Traversal(steps.front()->operands[1]).root->text;
      if (key != "count" && key != "each") return;
      fail(FailureReason::invalid_source, steps[1]->range.line, takes_no_key(to_string(target.address)),
           is_sure ? std::nullopt : std::optional(Doubt::fallback));
    } else if (schema.lacks(steps[1]->text)) {
      fail(FailureReason::bad_index, steps[1]->range.line, steps[1]->text, is_sure ? schema.doubt : Doubt::fallback);
    }
  }

  Checked& tree_;
  const Module& own_module_;
  const Declaration& block_;
  const BlockArgument* argument_ = nullptr;
  const Module* module_ = nullptr;  // in which the argument stands, which is another for an `import` block's
  std::vector<std::string> bound_;  // by the loops around
  std::set<std::string> iterators_;
  std::set<std::string, std::less<>> dynamic_blocks_;  // their paths
};

}  // namespace

void check_references(Checked& tree, const Module& module, const Declaration& block) {
  ReferenceCheck check(tree, module, block);
  for (const BlockArgument& argument : block.arguments) check.check(argument);
}

}  // namespace tfreach::ingest::validation
