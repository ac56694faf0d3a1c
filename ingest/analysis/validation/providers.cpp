// Whether each provider configuration that a module names is there. This goes by the names that the module itself uses,
// which its declarations no longer have, so it reads the blocks as they are written.
#include <algorithm>
#include <iterator>
#include <span>

#include "ingest/analysis/validation/checks.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "ingest/workspace/traversal.hpp"

namespace tfreach::ingest::validation {
namespace {

using Aliases = std::set<std::string>;  // such as `aws.west`

// Empty for a default configuration, which needs no block.
std::string alias_in(const hcl::Expr& written) {
  const hcl::Expr name = unquoted(written);
  const Traversal traversal(name);
  return traversal.steps.empty() ? "" : traversal.root->text + '.' + traversal.steps.front()->text;
}

template <typename Visit>
void for_each_block(const Module& module, std::string_view type, const Visit& visit) {
  for (const SourceFile& file : *module.files) {
    for (const hcl::Block& block : file.body.blocks) {
      if (block.type == type) visit(block, file);
    }
  }
}

// Its `configuration_aliases`.
Aliases asked_for(const Module& module) {
  Aliases aliases;
  for_each_block(module, "terraform", [&](const hcl::Block& settings, const SourceFile& /*file*/) {
    for (const hcl::Block& required : settings.body.blocks) {
      for (const hcl::Attribute& provider : required.body.attributes) {
        const hcl::Expr* list = hcl::find_member(*provider.expr, "configuration_aliases");
        if (list != nullptr) std::ranges::transform(list->operands, std::inserter(aliases, aliases.end()), alias_in);
      }
    }
  });
  return aliases;
}

// The two sides of each entry of a call's `providers`, in turn.
std::span<const hcl::Expr> passed_by(const Declaration& call) {
  const auto providers = std::ranges::find(call.arguments, "providers", &BlockArgument::name);
  const bool is_map = providers != call.arguments.end() && providers->syntax.expr->kind == hcl::ExprKind::object;
  return is_map ? providers->syntax.expr->operands : std::span<const hcl::Expr>();
}

Aliases given_by(const Declaration& call) {
  Aliases aliases;
  const std::span<const hcl::Expr> passed = passed_by(call);
  for (std::size_t at = 0; at < passed.size(); at += 2) aliases.insert(alias_in(passed[at]));
  return aliases;
}

Aliases configured_in(Checked& tree, const Module& module) {
  Aliases aliases;
  std::set<std::string> once;
  for_each_block(module, "provider", [&](const hcl::Block& block, const SourceFile& file) {
    const std::string_view alias = hcl::literal_text(hcl::find_attribute(block.body, "alias").get());
    const std::string name = block.labels.front() + (alias.empty() ? "" : ".") + std::string(alias);
    aliases.insert(name);
    if (file.name.find("override.") == std::string::npos && !once.insert(name).second)
      tree.fail("", FailureReason::invalid_source, file.place(block.range),
                "provider " + name + " is configured twice");
  });
  return aliases;
}

// An empty block only stands for a configuration that is passed.
bool configures_provider(const Module& module) {
  return std::ranges::any_of(module.declarations, [](const Declaration& block) {
    return block.address.kind == NodeKind::provider &&
           (!block.source->body.attributes.empty() || !block.source->body.blocks.empty());
  });
}

void check_called(Checked& tree, const Module& called, const Declaration& call) {
  const std::string address = to_string(called.path);
  const Aliases given = given_by(call);
  for (const std::string& alias : asked_for(called)) {
    if (!given.contains(alias)) tree.fail(address, FailureReason::missing_argument, call.place, "providers." + alias);
  }
  const bool waits = std::ranges::count(call.arguments, LabelKind::depends_on, &BlockArgument::kind) > 0;
  if ((is_repeated(call) || waits) && configures_provider(called)) {
    tree.fail(address, FailureReason::invalid_source, call.place,
              to_string(call.address) + " configures a provider, so it takes no `count`, `for_each` or `depends_on`");
  }
}

}  // namespace

void check_providers(Checked& tree, const Module& module) {
  Aliases known = configured_in(tree, module);
  known.merge(asked_for(module));
  known.insert("");
  if (!module.path.empty()) {
    const Declaration& call = *tree.declaration(call_of_module(module.path));
    known.merge(given_by(call));
    check_called(tree, module, call);
  }
  for (const Declaration& block : module.declarations) {
    const auto check = [&](const hcl::Expr& choice) {
      if (known.contains(alias_in(choice))) return;
      tree.fail(to_string(address_in(module.path, block.address)), FailureReason::undeclared_reference,
                {block.place.file, choice.range.line}, "provider." + alias_in(choice));
    };
    const auto own = std::ranges::find(block.arguments, "provider", &BlockArgument::name);
    if (own != block.arguments.end() && own->kind == LabelKind::provider) check(*own->syntax.expr);
    if (block.address.kind != NodeKind::module) continue;
    const std::span<const hcl::Expr> passed = passed_by(block);
    for (std::size_t at = 1; at < passed.size(); at += 2) check(passed[at]);
  }
}

}  // namespace tfreach::ingest::validation
