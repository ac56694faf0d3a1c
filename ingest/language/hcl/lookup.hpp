#pragma once

#include <string_view>

#include "ingest/language/hcl/syntax.hpp"

namespace tfreach::hcl {

// Each gives null where there is none.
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
