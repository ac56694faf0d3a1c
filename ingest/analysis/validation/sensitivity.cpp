// Terraform refuses a sensitive value in a root output that is not declared so, and as the keys of a `for_each`.
//
// Values carry no marks here, so this follows them through the syntax, and keeps only those that are sure:
//
//   sensitive("a")                       all of it
//   { k = var.secret, j = 1 }            the part `k`
//   { k = var.secret, j = 1 }.j          nothing
//   lookup({ k = var.secret }, "k", 1)   nothing is sure, as this does not evaluate
#include <algorithm>
#include <span>
#include <utility>

#include "ingest/analysis/validation/checks.hpp"
#include "ingest/language/functions/function.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "ingest/workspace/traversal.hpp"

namespace tfreach::ingest::validation {
namespace {

// The paths of the parts that are sensitive. Beyond this many, or this deep, they are forgotten.
using Marks = std::vector<AttributePath>;
constexpr std::size_t kMaxMarks = 16;

const Marks kWholly{AttributePath()};

// The attributes that providers mark, of the types whose secrets are often made outputs.
constexpr std::pair<std::string_view, std::string_view> kMarkedByProvider[] = {
    {"aws_api_gateway_api_key", "value"},
    {"aws_cognito_user_pool_client", "client_secret"},
    {"aws_db_instance", "password"},
    {"aws_iam_access_key", "secret"},
    {"aws_iam_access_key", "ses_smtp_password_v4"},
    {"aws_rds_cluster", "master_password"},
    {"aws_secretsmanager_secret_version", "secret_string"},
    {"aws_ssm_parameter", "value"},
    {"random_bytes", "base64"},
    {"random_bytes", "hex"},
    {"random_password", "bcrypt_hash"},
    {"random_password", "result"},
    {"tls_private_key", "private_key_openssh"},
    {"tls_private_key", "private_key_pem"},
    {"tls_private_key", "private_key_pem_pkcs8"}};

bool is_wholly(const Marks& marks) { return std::ranges::any_of(marks, &AttributePath::empty); }

void add_under(Marks& marks, const PathStep& step, Marks inner) {
  for (AttributePath& path : inner) {
    path.insert(path.begin(), step);
    if (marks.size() < kMaxMarks && path.size() <= kMaxMarks) marks.push_back(std::move(path));
  }
}

Marks of_part(const Marks& marks, std::span<const PathStep> steps) {
  if (is_wholly(marks)) return kWholly;
  Marks inside;
  for (const AttributePath& path : marks) {
    const auto [rest, step] = std::ranges::mismatch(path, steps);
    if (rest == path.end() || step == steps.end()) inside.emplace_back(rest, path.end());
  }
  return inside;
}

// It recurses as deep as the syntax is, which the parser limits. Blocks come in the order of their dependence.
class MarkFinder {
 public:
  explicit MarkFinder(Checked& tree) : tree_(tree), workspace_(tree.workspace), marks_(workspace_.blocks.size()) {}

  void run() {
    for (const NodeId node : tree_.graph.in_order()) {
      const Declaration* block = workspace_.declaration(node);
      if (block == nullptr) continue;
      module_ = &workspace_.address(node).module;
      if (block->source->for_each && is_wholly(of(*block->source->for_each, false)))
        refuse(node, "for_each", "the `for_each` of " + to_string(block->address) + " is sensitive");
      marks_[node] = of_block(node, *block);
      if (block->address.kind == NodeKind::output && module_->empty() && !block->sensitive && !marks_[node].empty())
        refuse(node, "value", to_string(block->address) + " has a sensitive value, so it needs `sensitive = true`");
    }
  }

 private:
  void refuse(NodeId node, std::string_view argument, const std::string& why) {
    const Place& place = workspace_.argument(node, argument)->place;
    tree_.fail(to_string(workspace_.address(node)), FailureReason::invalid_source, place, why).is_late = true;
  }

  Marks of_block(NodeId node, const Declaration& block) {
    // An ephemeral value is declared alike, and has rules of its own.
    if (block.sensitive) return workspace_.argument(node, "ephemeral") == nullptr ? kWholly : Marks();
    const NodeKind kind = block.address.kind;
    if (kind == NodeKind::variable) return of_input(block);
    if (kind == NodeKind::local || kind == NodeKind::output)
      return block.source->value ? of(*block.source->value, false) : Marks();
    Marks marks;
    if (kind != NodeKind::resource) return marks;
    for (const auto& [type, attribute] : kMarkedByProvider) {
      if (type == block.address.type) add_under(marks, std::string(attribute), kWholly);
    }
    for (const hcl::Attribute& argument : block.source->body.attributes) {
      if (is_wholly(of(*argument.expr, false)) && !argument.name.ends_with("_wo"))
        add_under(marks, argument.name, kWholly);
    }
    return marks;
  }

  // A type constraint may drop members, so only a mark on the whole is sure to last.
  Marks of_input(const Declaration& variable) {
    if (module_->empty()) return {};
    const Address call = call_of_module(*module_);
    const hcl::ExprPtr given = hcl::find_attribute(tree_.declaration(call)->source->body, variable.address.name);
    const ModulePath* own = std::exchange(module_, &call.module);
    Marks marks = given ? of(*given, false) : Marks();
    module_ = own;
    return is_wholly(marks) || !variable.source->type ? marks : Marks();
  }

  // Where it `may_fail` and the plan go on, what fails has no marks.
  Marks of(const hcl::Expr& expr, bool may_fail) {
    using enum hcl::ExprKind;
    Marks marks;
    switch (expr.kind) {
      case attribute:
      case index: return of_traversal(Traversal(expr), may_fail);
      case parentheses: return of(expr.operands[0], may_fail);
      case call: return of_call(expr, may_fail);
      case splat:
      case for_tuple:
      case for_object: return wholly_if(is_wholly(of(expr.operands[0], may_fail)));
      case conditional: return wholly_if(any_wholly(expr, true));
      case unary:
      case binary:
      case template_: return wholly_if(any_wholly(expr, may_fail));
      case tuple:
        for (std::size_t at = 0; at < expr.operands.size(); ++at)
          add_under(marks, static_cast<std::int64_t>(at), of(expr.operands[at], may_fail));
        return marks;
      case object:
        for (std::size_t at = 0; at < expr.operands.size(); at += 2) {
          if (expr.operands[at].kind == string)
            add_under(marks, expr.operands[at].text, of(expr.operands[at + 1], may_fail));
        }
        return marks;
      default: return marks;
    }
  }

  static Marks wholly_if(bool is_marked) { return is_marked ? kWholly : Marks(); }

  bool any_wholly(const hcl::Expr& expr, bool may_fail) {
    return std::ranges::any_of(expr.operands, [&](const hcl::Expr& part) { return is_wholly(of(part, may_fail)); });
  }

  Marks of_call(const hcl::Expr& call, bool may_fail) {
    const std::string_view name = without_namespace(call.text);
    if (name == "sensitive") return kWholly;
    if (call.operands.empty() || name == "nonsensitive" || name == "issensitive" || name == "can") return {};
    if (name == "try") return of(call.operands[0], true);
    // Most others keep the marks of elements apart, and need not pass them on.
    const bool joins_all = name == "jsonencode" || name == "yamlencode" || name == "join" || name == "format" ||
                           name == "coalesce" || name == "toset";
    if (!joins_all) return wholly_if(is_wholly(of(call.operands[0], may_fail)));
    return wholly_if(
        std::ranges::any_of(call.operands, [&](const hcl::Expr& one) { return !of(one, may_fail).empty(); }));
  }

  Marks of_traversal(const Traversal& traversal, bool may_fail) {
    const std::optional<Reference> reference = traversal.reference();
    std::optional<NodeId> node =
        reference ? workspace_.find_node(address_in(*module_, reference->subject)) : std::nullopt;
    const Declaration* block = node ? workspace_.declaration(*node) : nullptr;
    if (block == nullptr || is_resource_kind(block->address.kind) != (block->address.type == traversal.root->text))
      return {};
    std::size_t first = is_repeated(*block) ? 2 : 1;
    if (block->address.kind == NodeKind::module) {
      if (first >= traversal.steps.size()) return {};
      node = workspace_.find_node(
          {module_of_call(workspace_.address(*node)), NodeKind::output, "", traversal.steps[first++]->text});
    }
    if (!node || first > traversal.steps.size()) return {};
    const std::size_t more = traversal.steps.size() - first;
    const bool is_resource = block->address.kind == NodeKind::resource;
    if (may_fail && (is_repeated(*block) || more > (is_resource ? 1 : 0))) return {};
    const AttributePath steps = traversal.literal_steps(first);
    const Marks marks = of_part(marks_[*node], steps);
    return steps.size() == more ? marks : wholly_if(is_wholly(marks));
  }

  Checked& tree_;
  const Workspace& workspace_;
  ById<NodeId, Marks> marks_;  // for a resource, of each instance
  const ModulePath* module_ = nullptr;
};

}  // namespace

void check_sensitivity(Checked& tree) { MarkFinder(tree).run(); }

}  // namespace tfreach::ingest::validation
