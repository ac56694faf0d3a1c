// Whether Terraform takes the `moved`, `import` and `removed` blocks.
#include <algorithm>

#include "ingest/analysis/validation/checks.hpp"

namespace tfreach::ingest::validation {
namespace {

void refuse_move(Checked& tree, const moves::Statement& block, const std::string& why) {
  const std::string from = moves::spell(block.from);
  tree.fail(moves::spell(moves::joined(block.scope, block.from)), FailureReason::invalid_source, block.place,
            "the move of " + from + " is refused: " + why);
}

void check_moves(Checked& tree) {
  const moves::Statements& statements = tree.workspace.moves.statements();
  if (statements.all().empty()) return;
  for (const moves::Statement& block : statements.all()) {
    if (block.in_cycle) {
      refuse_move(tree, block, "the blocks lead back to their start");
    } else if (!block.fault.empty()) {
      refuse_move(tree, block, block.fault);
    }
  }
  // With a `count` or a `for_each` that is computed, only evaluation tells which instances are declared.
  std::set<const moves::Statement*> refused;
  for (const Address& instance : tree.instances) {
    const std::vector<moves::Hop> hops = statements.onward(moves::steps_of(instance));
    if (!hops.empty() && refused.insert(hops.front().statement).second)
      refuse_move(tree, *hops.front().statement, "what it moves is still declared");
  }
}

bool is_in_missing_module(const Checked& tree, const Address& address) {
  const Module* module = &tree.workspace.configuration.modules.front();
  for (const ModuleStep& step : address.module) {
    if (tree.declaration({module->path, NodeKind::module, "", step.name}) == nullptr) return false;
    module = tree.called(*module, step.name);
    if (module == nullptr) return true;
  }
  return false;
}

// Whether the keys of the block, and of the calls around it, depend on no value that evaluation may lack.
bool has_written_keys(const Checked& tree, Address block) {
  for (;; block = call_of_module(block.module)) {
    const auto is_computed = [](const BlockArgument& argument) {
      return (argument.kind == LabelKind::count || argument.kind == LabelKind::for_each) &&
             !argument.references.empty();
    };
    if (std::ranges::any_of(tree.declaration(block)->arguments, is_computed)) return false;
    if (block.module.empty()) return true;
  }
}

void check_import(Checked& tree, const Address& target, const Place& place, std::set<Address>& imported) {
  const std::string name = to_string(target);
  const Declaration* block = tree.declaration(target);
  if (block == nullptr || target.kind != NodeKind::resource) {
    if (!is_in_missing_module(tree, target))
      tree.fail(name, FailureReason::undeclared_reference, place, name).cause = target;
    return;
  }
  // The address lacks the keys that are computed, and those of the module that a block stands in.
  const bool is_whole = std::ranges::all_of(block->imports, [](const ImportBlock& import) {
    const auto is_written = [](const hcl::ExprPtr& key) { return key->operands.empty(); };
    return import.module == 0 && !import.for_each && std::ranges::all_of(import.keys, is_written);
  });
  if (!is_whole) return;
  if (!imported.insert(target).second) {
    tree.fail(name, FailureReason::invalid_source, place, name + " is imported twice");
  } else if (!tree.instances.contains(target)) {
    const auto doubt = has_written_keys(tree, target) ? std::nullopt : std::optional(Doubt::unkept_value);
    tree.fail(name, FailureReason::undeclared_reference, place, name, doubt).is_late = true;
  }
}

void check_removal(Checked& tree, const Address& from, const Place& place) {
  const std::string name = to_string(from);
  if (from != without_keys(from)) {
    tree.fail(name, FailureReason::invalid_source, place, "`removed` takes no key, as " + name + " has");
  } else if (tree.declaration(from) != nullptr) {
    tree.fail(name, FailureReason::invalid_source, place, name + " is removed, but still declared");
  }
}

}  // namespace

void check_refactorings(Checked& tree) {
  check_moves(tree);
  std::set<Address> imported;
  for (const Module& module : tree.workspace.configuration.modules) {
    for (const Refactoring& block : module.refactorings) {
      if (block.kind == Refactoring::Kind::moved) continue;
      Address address = (block.kind == Refactoring::Kind::import ? block.to : block.from).value();
      address.module.insert(address.module.begin(), module.path.begin(), module.path.end());
      if (block.kind == Refactoring::Kind::import) {
        check_import(tree, address, block.place, imported);
      } else {
        check_removal(tree, address, block.place);
      }
    }
  }
}

}  // namespace tfreach::ingest::validation
