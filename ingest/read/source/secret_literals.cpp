#include "ingest/read/source/secret_literals.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "ingest/language/hcl/lookup.hpp"
#include "ingest/read/source/masking.hpp"
#include "ingest/workspace/traversal.hpp"

namespace tfreach::ingest {
namespace {

using hcl::Expr;
using hcl::ExprKind;

constexpr std::size_t kShortestSecret = 4;
constexpr std::string_view kPassingFunctions[] = {"sensitive", "nonsensitive", "coalesce",     "try",        "tostring",
                                                  "tolist",    "toset",        "tomap",        "merge",      "concat",
                                                  "trimspace", "base64encode", "base64decode", "jsonencode", "bcrypt"};

// A name only suggests a secret: `secrets = [{ name = "db" }]` holds none, and taking `db` for one would hide every
// identifier that equals it. So a name covers a single value, and only a declaration covers a collection.
enum class Reach { scalar, collection };

class SecretFinder {
 public:
  SecretFinder(ModuleTree& tree, Secrets& secrets) : secrets_(secrets) {
    for (const CalledModule& module : tree.modules) {
      const auto [entry, is_new] = calls_.try_emplace(module.source.get());
      if (module.call != nullptr) entry->second.insert({tree.modules[module.parent].source.get(), module.call});
      if (is_new) modules_.push_back(module.source.get());
    }
  }

  void run() {
    for (ModuleDefinitions* module : modules_) {
      module_ = module;
      for (Definition& definition : module->definitions) {
        if (definition.is_sensitive()) mark(definition, Reach::collection);
        if (definition.address.type.empty() && definition.address.kind != NodeKind::module &&
            is_secret_name(definition.address.name)) {
          mark(definition, Reach::scalar);
        }
      }
      for (const SourceFile& file : module->files()) search(file.body);
    }
    while (!pending_.empty()) {
      const Value value = pending_.back();
      pending_.pop_back();
      module_ = value.module;
      take(*value.expr, value.reach);
    }
  }

 private:
  struct Value {
    ModuleDefinitions* module;
    const Expr* expr;
    Reach reach;
  };

  void mark(Definition& definition, Reach reach) {
    if (!marked_.insert({&definition, reach}).second) return;
    definition.secret = true;
    if (const hcl::ExprPtr value = definition.value()) pending_.push_back({module_, value.get(), reach});
    if (definition.address.kind != NodeKind::variable) return;
    for (const auto& [caller, call] : calls_[module_]) {
      call->secret_inputs.insert(definition.address.name);
      if (const hcl::ExprPtr input = call->body.find(definition.address.name))
        pending_.push_back({caller, input.get(), reach});
    }
  }

  void search(const hcl::Body& body) {
    for (const hcl::Attribute& attribute : body.attributes) {
      search_member(attribute.name, *attribute.expr, is_named_secret(attribute.name, body));
    }
    for (const hcl::Block& block : body.blocks) search(block.body);
  }

  void search(const Expr& expr) {
    if (expr.kind == ExprKind::call && expr.text == "sensitive") take(expr, Reach::collection);
    if (expr.kind != ExprKind::object) {
      for (const Expr& operand : expr.operands) search(operand);
      return;
    }
    const Expr* name = hcl::find_member(expr, "name");
    const Expr* key = hcl::find_member(expr, "key");
    for (std::size_t i = 0; i < expr.operands.size(); i += 2) {
      const std::string_view member = hcl::literal_text(&expr.operands[i]);
      search_member(member, expr.operands[i + 1], is_named_secret(member, name, key));
    }
  }

  void search_member(std::string_view name, const Expr& value, bool named_secret) {
    if (named_secret || is_secret_name(name)) take(value, Reach::scalar);
    search(value);
  }

  // The expression's value is a secret. Only what passes into it whole is taken: a part of a template may be a name.
  void take(const Expr& expr, Reach reach) {
    switch (expr.kind) {
      case ExprKind::number:
      case ExprKind::string: take_literal(expr, reach); break;
      case ExprKind::attribute: take_named(expr, reach); break;
      case ExprKind::parentheses: take_operands(expr, reach, 0, 1); break;
      case ExprKind::conditional: take_operands(expr, reach, 1, 1); break;
      case ExprKind::tuple:
        if (reach == Reach::collection) take_operands(expr, reach, 0, 1);
        break;
      case ExprKind::object:
        if (reach == Reach::collection) take_operands(expr, reach, 1, 2);
        break;
      case ExprKind::call:
        if (std::count(std::begin(kPassingFunctions), std::end(kPassingFunctions), expr.text) > 0) {
          take_operands(expr, reach, 0, 1);
        }
        break;
      default: break;
    }
  }

  void take_operands(const Expr& expr, Reach reach, std::size_t first, std::size_t stride) {
    for (std::size_t i = first; i < expr.operands.size(); i += stride) take(expr.operands[i], reach);
  }

  void take_literal(const Expr& literal, Reach reach) {
    const bool is_string = literal.kind == ExprKind::string;
    if (literal.text == "true" || literal.text == "false" || (!is_string && reach == Reach::scalar)) return;
    if (literal.text.size() >= kShortestSecret || (is_string && reach == Reach::collection)) secrets_.add(literal.text);
  }

  void take_named(const Expr& expr, Reach reach) {
    const Traversal traversal(expr);
    const std::optional<Reference> reference = traversal.reference();
    if (!reference || !reference->subject.type.empty() || reference->subject.kind == NodeKind::module) return;
    Definition* definition = module_->find(reference->subject);
    if (definition == nullptr) return;
    if (traversal.steps.size() == 1) return mark(*definition, reach);
    const Expr* part = definition->value().get();
    for (std::size_t i = 1; i < traversal.steps.size() && part != nullptr; ++i) {
      part = hcl::find_member(*part, traversal.steps[i]->text);
    }
    if (part != nullptr && marked_.insert({part, reach}).second) pending_.push_back({module_, part, reach});
  }

  Secrets& secrets_;
  std::vector<ModuleDefinitions*> modules_;
  std::map<const ModuleDefinitions*, std::set<std::pair<ModuleDefinitions*, Definition*>>> calls_;
  ModuleDefinitions* module_ = nullptr;  // whose names the expression at hand uses
  std::set<std::pair<const void*, Reach>> marked_;
  std::vector<Value> pending_;
};

}  // namespace

void find_secret_literals(ModuleTree& tree, Secrets& secrets) { SecretFinder(tree, secrets).run(); }

}  // namespace tfreach::ingest
