#include "ingest/read/estate/root_backend.hpp"

#include "ingest/language/evaluation/evaluator.hpp"
#include "ingest/language/text/paths.hpp"
#include "ingest/read/source/backend_block.hpp"
#include "ingest/read/source/module_files.hpp"
#include "ingest/read/source/parse_file.hpp"
#include "ingest/read/source/var_files.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kStepsForBackend = 1'000'000;
constexpr int kMaxChainOfNames = 64;

// Evaluates what needs no state: variables, locals and functions. It works out only the names that are used.
class EarlyEvaluator {
 public:
  EarlyEvaluator(const FileTree& tree, const SourceDirectory& root, const std::vector<std::string>& var_files) {
    context_.steps_left = kStepsForBackend;
    for (const hcl::Attribute& local : root.locals) pending_["local." + local.name] = local.expr;
    for (const auto& [name, value] : root.variables) {
      if (value) pending_["var." + name] = value;
    }
    for (VarFile& input : load_var_files(tree.top / root.path, var_files, *tree.disk)) {
      input.parse();
      // A file that cannot be read may have set any variable.
      if (!input.problem.empty())
        std::erase_if(pending_, [](const auto& one) { return one.first.starts_with("var."); });
      for (const hcl::Attribute& line : input.file.body.attributes) pending_["var." + line.name] = line.expr;
    }
  }

  std::size_t steps_taken() const { return kStepsForBackend - context_.steps_left; }

  std::string text(const hcl::Expr& expr) {
    try {
      define_names_in(expr, 0);
      return text_of(Evaluator(context_, scope_).value_of(expr)).value_or("");
    } catch (const TooMuchWork&) {
      return "";
    }
  }

 private:
  void define_names_in(const hcl::Expr& whole, int depth) {
    for (std::vector<const hcl::Expr*> parts{&whole}; !parts.empty() && depth < kMaxChainOfNames;) {
      const hcl::Expr& expr = *parts.back();
      parts.pop_back();
      for (const hcl::Expr& operand : expr.operands) parts.push_back(&operand);
      if (expr.kind != hcl::ExprKind::attribute || expr.operands.front().kind != hcl::ExprKind::variable) continue;
      const auto found = pending_.find(expr.operands.front().text + '.' + expr.text);
      if (found == pending_.end() || !started_.insert(found->first).second) continue;
      define_names_in(*found->second, depth + 1);
      scope_.values[found->first] = Evaluator(context_, scope_).value_of(*found->second);
    }
  }

  std::map<std::string, hcl::ExprPtr> pending_;
  std::set<std::string> started_;
  EvaluationContext context_;
  Scope scope_;
};

}  // namespace

hcl::Body read_settings_body(const FileTree& tree, const std::string& path) {
  std::size_t bytes = 0;
  SourceFile file{.name = path, .text = read_source_text(*tree.disk, tree.top / path, path, bytes)};
  parse_settings_file(file);
  return std::move(file.body);
}

std::optional<Backend> backend_of_root(const FileTree& tree, const SourceDirectory& root,
                                       const std::vector<std::string>& backend_config,
                                       const std::vector<std::string>& var_files) {
  if (!root.backend) return std::nullopt;
  std::optional<EarlyEvaluator> evaluator;
  std::vector<hcl::Block> blocks;  // the evaluator remembers expressions by their address, so they must outlive it
  const SettingText evaluate = [&](const hcl::Expr& expr) {
    if (expr.kind == hcl::ExprKind::string || expr.kind == hcl::ExprKind::tuple) return std::string();
    if (!evaluator) evaluator.emplace(tree, root, var_files);
    const std::size_t before = evaluator->steps_taken();
    std::string text = evaluator->text(expr);
    tree.disk->spend_steps(evaluator->steps_taken() - before);
    return text;
  };
  Backend backend = read_backend(*root.backend, evaluate);
  for (const std::string& item : backend_config) {
    if (const std::size_t equals = item.find('='); equals != std::string::npos) {
      backend.settings[item.substr(0, equals)] = item.substr(equals + 1);
      continue;
    }
    try {
      blocks.push_back({.body = read_settings_body(tree, text::join_paths(root.path, item))});
    } catch (const SourceError&) {
      return Backend{.type = backend.type};  // the file may have set anything
    }
    for (const auto& [name, value] : read_backend(blocks.back(), evaluate).settings) backend.settings[name] = value;
  }
  return backend;
}

}  // namespace tfreach::ingest
