#include "ingest/read/source/providers.hpp"

#include "ingest/workspace/traversal.hpp"

namespace tfreach::ingest {
namespace {

// `aws`, `aws.west` or OpenTofu's `aws.regional[key]`.
Address provider_named(const hcl::Expr& written, const ModuleDefinitions& module) {
  const hcl::Expr name = unquoted(written);
  const Traversal traversal(name);
  return module.provider(traversal.root->text, traversal.steps.empty() ? "" : traversal.steps.front()->text);
}

}  // namespace

ProviderResolver::ProviderResolver(const ModuleTree& tree) : tree_(tree), passed_(tree.modules.size()) {
  for (std::size_t index = 1; index < tree.modules.size(); ++index) {
    const CalledModule& module = tree.modules[index];
    const hcl::ExprPtr map = module.call->body.find("providers");
    if (!map || map->kind != hcl::ExprKind::object) continue;
    for (std::size_t i = 0; i < map->operands.size(); i += 2) {
      passed_[index].emplace(provider_named(map->operands[i], *module.source),
                             provider_named(map->operands[i + 1], *tree.modules[module.parent].source));
    }
  }
}

Address ProviderResolver::provider_of(const Definition& resource, std::size_t module) const {
  const ModuleDefinitions& source = *tree_.modules[module].source;
  const std::string& type = resource.address.type;
  const hcl::ExprPtr choice = resource.body.find("provider");
  Address provider = choice ? provider_named(*choice, source) : source.provider(type.substr(0, type.find('_')), "");
  for (; module != 0; module = tree_.modules[module].parent) {
    if (const auto passed = passed_[module].find(provider); passed != passed_[module].end()) {
      provider = passed->second;
    } else if (tree_.modules[module].source->find(provider) != nullptr) {
      provider.module = tree_.modules[module].path;
      break;
    }
  }
  return provider;
}

}  // namespace tfreach::ingest
