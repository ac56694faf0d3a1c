#include "ingest/analysis/secrets/secret_literals.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "ingest/analysis/secrets/masking.hpp"
#include "ingest/language/hcl/lookup.hpp"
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
  SecretFinder(const Workspace& workspace, Secrets& secrets)
      : workspace_(workspace), secrets_(secrets), written_(workspace.blocks.size()) {
    for (NodeId node{}; node < written_.size(); ++node) {
      const Declaration* declaration = workspace.declaration(node);
      if (declaration != nullptr && declaration->source) written_[node] = declaration;
    }
    for (const Module& module : workspace.configuration.modules) {
      for (const Declaration& declaration : module.overruled) {
        written_[workspace.find_node(address_in(module.path, declaration.address)).value()] = &declaration;
      }
    }
  }

  void run() {
    for (NodeId node{}; node < written_.size(); ++node) {
      if (written_[node] == nullptr) continue;
      const Address& address = workspace_.address(node);
      if (written_[node]->sensitive) mark(node, Reach::collection);
      if (address.type.empty() && address.kind != NodeKind::module && is_secret_name(address.name)) {
        mark(node, Reach::scalar);
      }
    }
    for (const Module& module : workspace_.configuration.modules) {
      if (!module.files) continue;
      module_ = &module.path;
      for (const SourceFile& file : *module.files) search(file.body);
    }
    while (!pending_.empty()) {
      const SecretExpr secret = pending_.back();
      pending_.pop_back();
      module_ = &workspace_.address(secret.block).module;
      take(*secret.expr, secret.reach);
    }
  }

 private:
  struct SecretExpr {
    NodeId block;  // in which it stands
    const Expr* expr;
    Reach reach;
  };

  // Nothing unless the source declares the block.
  std::optional<NodeId> find_written(const Address& address) const {
    const std::optional<NodeId> node = workspace_.find_node(address);
    return node && written_[*node] != nullptr ? node : std::nullopt;
  }

  void follow(NodeId block, const Expr* expr, Reach reach) {
    if (expr != nullptr && followed_.insert({block, expr, reach}).second) pending_.push_back({block, expr, reach});
  }

  // A variable takes its value from its default, or from the call of its module.
  void mark(NodeId node, Reach reach) {
    secrets_.secret_blocks[node] = true;
    follow(node, written_[node]->source->value.get(), reach);
    const Address& address = workspace_.address(node);
    if (address.kind != NodeKind::variable || address.module.empty()) return;
    if (const auto call = find_written(call_of_module(address.module))) {
      follow(*call, hcl::find_attribute(written_[*call]->source->body, address.name).get(), reach);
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
    const std::optional<NodeId> node = find_written(address_in(*module_, reference->subject));
    if (!node) return;
    if (traversal.steps.size() == 1) return mark(*node, reach);
    const Expr* part = written_[*node]->source->value.get();
    for (std::size_t i = 1; i < traversal.steps.size() && part != nullptr; ++i) {
      part = hcl::find_member(*part, traversal.steps[i]->text);
    }
    follow(*node, part, reach);
  }

  const Workspace& workspace_;
  Secrets& secrets_;
  ById<NodeId, const Declaration*> written_;  // as the source has it, or null
  const ModulePath* module_ = nullptr;        // whose names the expression at hand uses
  std::set<std::tuple<NodeId, const Expr*, Reach>> followed_;
  std::vector<SecretExpr> pending_;
};

}  // namespace

void add_secret_literals(const Workspace& workspace, Secrets& secrets) { SecretFinder(workspace, secrets).run(); }

}  // namespace tfreach::ingest
