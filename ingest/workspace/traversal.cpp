#include "ingest/workspace/traversal.hpp"

#include <algorithm>
#include <charconv>

#include "ingest/language/hcl/parser.hpp"
#include "schema/quoting.hpp"

namespace tfreach::ingest {
namespace {

using hcl::Expr;
using hcl::ExprKind;

struct Root {
  std::string_view name;
  NodeKind kind;
  std::size_t names;  // that follow it
};

constexpr Root kRoots[] = {{"var", NodeKind::variable, 1},        {"local", NodeKind::local, 1},
                           {"module", NodeKind::module, 1},       {"data", NodeKind::data, 2},
                           {"ephemeral", NodeKind::ephemeral, 2}, {"action", NodeKind::action, 2},
                           {"resource", NodeKind::resource, 2}};
constexpr std::string_view kOtherRoots[] = {"each", "count", "self", "path", "terraform", "tofu", "caller"};

std::optional<PathStep> literal_step(const Expr& step) {
  if (step.kind == ExprKind::attribute) return step.text;
  const Expr& key = step.operands[1];
  if (key.kind == ExprKind::string) return key.text;
  std::int64_t index = 0;
  const char* end = key.text.data() + key.text.size();
  const auto parsed = std::from_chars(key.text.data(), end, index);
  const std::string_view rest(parsed.ptr, end);
  const bool is_whole =
      rest.empty() || (rest.front() == '.' && rest.find_first_not_of('0', 1) == std::string_view::npos);
  if (key.kind == ExprKind::number && is_whole && parsed.ec == std::errc()) return index;
  return std::nullopt;
}

// A traversal in its plain spelling. A computed key may hold any literal, so only one that is a traversal is shown.
std::string spell(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::variable:
    case ExprKind::number: return expr.text;
    case ExprKind::string: return quote_hcl(expr.text);
    case ExprKind::splat_item: return "";
    case ExprKind::attribute: return spell(expr.operands[0]) + "." + expr.text;
    case ExprKind::splat: return spell(expr.operands[0]) + "[*]" + spell(expr.operands[1]);
    case ExprKind::index: return spell(expr.operands[0]) + "[" + spell(expr.operands[1]) + "]";
    default: return "(...)";
  }
}

class Collector {
 public:
  Collector(std::vector<std::string_view> bound, BlockArgument& argument)
      : bound_(std::move(bound)), argument_(argument) {}

  // `is_part` says that the expression's value is the value at `path`, so that its keys extend the path.
  void walk(const Expr& expr, const std::string& path, bool is_part) {
    switch (expr.kind) {
      case ExprKind::variable:
      case ExprKind::attribute:
      case ExprKind::index: walk_traversal(expr, expr, path); return;
      case ExprKind::splat:
        walk_traversal(expr.operands[0], expr, path);
        walk(expr.operands[1], path, false);
        return;
      case ExprKind::for_tuple:
      case ExprKind::for_object: walk_for(expr, path); return;
      case ExprKind::object: walk_object(expr, path, is_part); return;
      default: break;
    }
    const bool keeps_shape = expr.kind == ExprKind::parentheses || expr.kind == ExprKind::conditional ||
                             (expr.kind == ExprKind::call && (expr.text == "merge" || expr.text == "tomap"));
    for (const Expr& operand : expr.operands) walk(operand, path, is_part && keeps_shape);
  }

 private:
  void walk_object(const Expr& object, const std::string& path, bool is_part) {
    for (std::size_t i = 0; i < object.operands.size(); i += 2) {
      const Expr& key = object.operands[i];
      const Expr& value = object.operands[i + 1];
      walk(key, path, false);
      if (value.operands.empty()) continue;  // a literal, for which no path need be made
      const bool named = is_part && key.kind == ExprKind::string;
      walk(value, named ? with_name(path, key.text) : path, named);
    }
  }

  void walk_for(const Expr& loop, const std::string& path) {
    walk(loop.operands[0], path, false);
    bound_.insert(bound_.end(), {loop.text, loop.key_variable});
    for (std::size_t i = 1; i < loop.operands.size(); ++i) walk(loop.operands[i], path, false);
    bound_.resize(bound_.size() - 2);
  }

  void walk_traversal(const Expr& expr, const Expr& whole, const std::string& path) {
    const Traversal traversal(expr);
    if (traversal.root->kind != ExprKind::variable) {
      walk(*traversal.root, path, false);
    } else if (std::find(bound_.begin(), bound_.end(), traversal.root->text) == bound_.end()) {
      add(traversal, whole, path);
    }
    for (const Expr* step : traversal.steps) {
      if (step->kind == ExprKind::index) walk(step->operands[1], path, false);
    }
  }

  void add(const Traversal& traversal, const Expr& whole, const std::string& path) {
    const std::string& root = traversal.root->text;
    if (root == "each" || root == "count") {
      const bool is_key = root == "count" || (!traversal.steps.empty() && traversal.steps.front()->text == "key");
      (is_key ? argument_.uses_key : argument_.uses_each_value) = true;
      return;
    }
    std::optional<Reference> reference = traversal.reference();
    if (!reference) return;
    reference->text = spell(whole);
    if (path != argument_.name) reference->argument = path;
    reference->line = traversal.root->range.line;
    argument_.references.push_back(std::move(*reference));
  }

  std::vector<std::string_view> bound_;
  BlockArgument& argument_;
};

// Gives all of a tree the place of the string that it was parsed from.
void move_to(Expr& expr, hcl::Range range) {
  expr.range = range;
  for (Expr& operand : expr.operands) move_to(operand, range);
}

}  // namespace

Traversal::Traversal(const Expr& expr) : root(&expr) {
  for (; root->kind == ExprKind::attribute || root->kind == ExprKind::index; root = &root->operands.front()) {
    steps.push_back(root);
  }
  std::reverse(steps.begin(), steps.end());
}

AttributePath Traversal::literal_steps(std::size_t first) const {
  AttributePath path;
  for (std::size_t i = first; i < steps.size(); ++i) {
    std::optional<PathStep> step = literal_step(*steps[i]);
    if (!step) break;
    path.push_back(std::move(*step));
  }
  return path;
}

std::optional<Reference> Traversal::reference() const {
  const std::string& name = root->text;
  if (root->kind != ExprKind::variable || std::count(std::begin(kOtherRoots), std::end(kOtherRoots), name) > 0) {
    return std::nullopt;
  }
  const auto* known =
      std::find_if(std::begin(kRoots), std::end(kRoots), [&](const Root& one) { return one.name == name; });
  const bool is_type = known == std::end(kRoots);
  std::size_t next = is_type ? 1 : known->names;
  if (steps.size() < next || steps.front()->kind != ExprKind::attribute ||
      steps[next - 1]->kind != ExprKind::attribute) {
    return std::nullopt;
  }
  Reference reference;
  Address& subject = reference.subject;
  subject.kind = is_type ? NodeKind::resource : known->kind;
  if (is_type || next == 2) subject.type = is_type ? name : steps.front()->text;
  subject.name = steps[next - 1]->text;
  const bool has_instances = subject.kind != NodeKind::variable && subject.kind != NodeKind::local;
  if (has_instances && next < steps.size() && steps[next]->kind == ExprKind::index) {
    const std::optional<PathStep> key = literal_step(*steps[next++]);
    if (!key) return reference;
    std::visit([&](const auto& value) { subject.key = value; }, *key);
  }
  reference.rest = literal_steps(next);
  return reference;
}

std::optional<Address> Traversal::address() const {
  if (root->kind != ExprKind::variable) return std::nullopt;
  std::vector<std::string> names{root->text};  // each with its key
  for (const Expr* step : steps) {
    if (step->kind == ExprKind::attribute) {
      names.push_back(step->text);
    } else if (literal_step(*step)) {
      names.back() += "[" + spell(step->operands[1]) + "]";
    }
  }
  // After its modules, a managed resource may have the prefix `resource.`.
  std::size_t own = 0;
  while (own + 2 < names.size() && names[own] == "module") own += 2;
  const bool has_prefix = own + 3 == names.size() && names[own] == "resource";
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i != own || !has_prefix) text += (text.empty() ? "" : ".") + names[i];
  }
  return parse_address(text);
}

Expr unquoted(const Expr& expr) {
  if (expr.kind == ExprKind::parentheses) return expr.operands.front();
  if (expr.kind != ExprKind::string) return expr;
  try {
    Expr parsed = hcl::parse_expression(expr.text);
    move_to(parsed, expr.range);
    return parsed;
  } catch (const hcl::SyntaxError&) {
    return expr;
  }
}

void collect_references(const Expr& expr, std::vector<std::string_view> iterators, BlockArgument& argument) {
  Collector(std::move(iterators), argument).walk(expr, argument.name, true);
}

}  // namespace tfreach::ingest
