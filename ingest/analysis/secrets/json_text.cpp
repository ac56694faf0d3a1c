#include "ingest/analysis/secrets/json_text.hpp"

#include <vector>

#include "ingest/language/hcl/json_value.hpp"
#include "ingest/language/hcl/parser.hpp"
#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

Json json_of_literals(const hcl::Expr& expr, JsonArena& arena) {
  switch (expr.kind) {
    case hcl::ExprKind::boolean: return Json::boolean(expr.text == "true");
    case hcl::ExprKind::number: return arena.number(expr.text);
    case hcl::ExprKind::string: return arena.string(expr.text);
    case hcl::ExprKind::tuple: {
      std::vector<Json> items;
      items.reserve(expr.operands.size());
      for (const hcl::Expr& item : expr.operands) items.push_back(json_of_literals(item, arena));
      return arena.array(items);
    }
    case hcl::ExprKind::object: {
      std::vector<JsonMember> members;
      for (std::size_t i = 0; i < expr.operands.size(); i += 2) {
        members.push_back({expr.operands[i].text, json_of_literals(expr.operands[i + 1], arena)});
      }
      return arena.object(members);
    }
    default: return {};
  }
}

}  // namespace

Json parse_json_text(std::string_view text, JsonArena& arena) {
  text = trimmed(text);
  if (!(text.starts_with('{') && text.ends_with('}')) && !(text.starts_with('[') && text.ends_with(']'))) return {};
  try {
    return json_of_literals(hcl::parse_json_value(text), arena);
  } catch (const hcl::SyntaxError&) {
    return {};
  }
}

}  // namespace tfreach::ingest
