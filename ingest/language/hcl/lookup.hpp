#pragma once

#include <string_view>

#include "ingest/language/hcl/syntax.hpp"

namespace tfreach::hcl {

inline bool is_for(const Expr& expr) { return expr.kind == ExprKind::for_tuple || expr.kind == ExprKind::for_object; }

inline bool is_call_to(const Expr& expr, std::string_view function) {
  return expr.kind == ExprKind::call && expr.text == function;
}

// Each of these two gives null where there is none.
inline ExprPtr find_attribute(const Body& body, std::string_view name) {
  for (const Attribute& attribute : body.attributes) {
    if (attribute.name == name) return attribute.expr;
  }
  return nullptr;
}

inline const Expr* find_member(const Expr& object, std::string_view key) {
  for (std::size_t i = 0; object.kind == ExprKind::object && i < object.operands.size(); i += 2) {
    if (object.operands[i].kind == ExprKind::string && object.operands[i].text == key) return &object.operands[i + 1];
  }
  return nullptr;
}

// The text of a literal string, number or boolean; empty for anything else.
inline std::string_view literal_text(const Expr* expr) {
  if (expr == nullptr) return {};
  if (expr->kind == ExprKind::parentheses) return literal_text(&expr->operands.front());
  const bool literal =
      expr->kind == ExprKind::string || expr->kind == ExprKind::number || expr->kind == ExprKind::boolean;
  return literal ? std::string_view(expr->text) : std::string_view();
}

// The type of the blocks that this one gives: for `dynamic "x"`, x.
inline const std::string& generated_type(const Block& block) {
  return block.type == "dynamic" && !block.labels.empty() ? block.labels.front() : block.type;
}

}  // namespace tfreach::hcl
