#include "ingest/analysis/secrets/json_text.hpp"

#include <algorithm>
#include <vector>

#include "ingest/analysis/secrets/secret_names.hpp"
#include "ingest/language/hcl/json_value.hpp"
#include "ingest/language/hcl/parser.hpp"
#include "schema/ascii.hpp"
#include "schema/json_writer.hpp"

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

void append_json_string(std::string& json, std::string_view text) {
  const auto needs_escape = [](char c) { return c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' '; };
  if (std::any_of(text.begin(), text.end(), needs_escape)) {
    json += JsonWriter().string(text).take();
  } else {
    json.append(1, '"').append(text).append(1, '"');
  }
}

// The text is scanned and not parsed, since this runs over the settings of every instance.
std::string without_strings(std::string_view json, const std::function<bool(std::string_view)>& hides) {
  std::string kept;
  JsonArena arena;  // for the strings that have escapes
  for (std::size_t begin = json.find('"'); begin != std::string_view::npos; begin = json.find('"')) {
    std::size_t end = begin + 1;
    while (end < json.size() && json[end] != '"') end += json[end] == '\\' ? 2 : 1;
    if (end >= json.size()) return {};
    const std::string_view quoted = json.substr(begin, end + 1 - begin);
    std::string_view text = quoted.substr(1, quoted.size() - 2);
    if (text.find('\\') != std::string_view::npos) {
      const Json list = parse_json_text("[" + std::string(quoted) + "]", arena);
      if (list.items().empty()) return {};
      text = list.items().front().text();
    }
    const bool is_key = trimmed(json.substr(end + 1)).starts_with(':');
    const bool is_hidden = !(is_key && is_schema_name(text)) && hides(text);
    if (is_hidden && (is_key || quoted.size() == json.size())) return {};
    kept.append(json.substr(0, begin)).append(is_hidden ? "null" : quoted);
    json.remove_prefix(end + 1);
  }
  kept.append(json);
  return kept;
}

}  // namespace tfreach::ingest
