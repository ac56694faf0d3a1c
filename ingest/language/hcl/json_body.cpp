#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include "ingest/language/hcl/json_value.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "ingest/language/hcl/parser.hpp"
#include "ingest/language/hcl/scanner.hpp"

namespace tfreach::hcl {
namespace {

// The JSON syntax writes a block as it writes an object, so the kind of body in which a key stands decides which it is.
// `schema` is a body that a provider defines, `call` that of a module call, `settings` the `terraform` block and those
// in it, `values` a var file, and `plain` a body without blocks.
enum class Context {
  file,
  resource,
  schema,
  action,
  call,
  lifecycle,
  dynamic,
  variable,
  output,
  check,
  settings,
  values,
  plain,
  terragrunt,
  terragrunt_settings
};

struct BlockType {
  Context parent;
  std::string_view name;
  std::size_t labels;
  Context context;
};

constexpr BlockType kBlockTypes[] = {
    {Context::file, "resource", 2, Context::resource},
    {Context::file, "data", 2, Context::resource},
    {Context::file, "ephemeral", 2, Context::resource},
    {Context::file, "action", 2, Context::action},
    {Context::file, "module", 1, Context::call},
    {Context::file, "variable", 1, Context::variable},
    {Context::file, "output", 1, Context::output},
    {Context::file, "provider", 1, Context::schema},
    {Context::file, "check", 1, Context::check},
    {Context::file, "locals", 0, Context::plain},
    {Context::file, "terraform", 0, Context::settings},
    {Context::file, "moved", 0, Context::plain},
    {Context::file, "import", 0, Context::plain},
    {Context::file, "removed", 0, Context::resource},
    {Context::resource, "lifecycle", 0, Context::lifecycle},
    {Context::resource, "connection", 0, Context::plain},
    {Context::resource, "provisioner", 1, Context::resource},
    {Context::resource, "_", 0, Context::schema},
    {Context::call, "_", 0, Context::plain},
    {Context::resource, "dynamic", 1, Context::dynamic},
    {Context::schema, "dynamic", 1, Context::dynamic},
    {Context::dynamic, "content", 0, Context::schema},
    {Context::action, "config", 0, Context::schema},
    {Context::call, "lifecycle", 0, Context::lifecycle},
    {Context::lifecycle, "precondition", 0, Context::plain},
    {Context::lifecycle, "postcondition", 0, Context::plain},
    {Context::lifecycle, "action_trigger", 0, Context::plain},
    {Context::variable, "validation", 0, Context::plain},
    {Context::output, "precondition", 0, Context::plain},
    {Context::check, "data", 2, Context::resource},
    {Context::check, "assert", 0, Context::plain},
    {Context::settings, "backend", 1, Context::settings},
    {Context::settings, "cloud", 0, Context::settings},
    {Context::settings, "workspaces", 0, Context::settings},
    {Context::settings, "required_providers", 0, Context::settings},
    {Context::terragrunt, "locals", 0, Context::plain},
    {Context::terragrunt, "terraform", 0, Context::terragrunt_settings},
    {Context::terragrunt, "include", 1, Context::plain},
    {Context::terragrunt, "dependency", 1, Context::plain},
    {Context::terragrunt, "dependencies", 0, Context::plain},
    {Context::terragrunt, "remote_state", 0, Context::plain},
    {Context::terragrunt, "generate", 1, Context::plain},
    {Context::terragrunt, "feature", 1, Context::plain},
    {Context::terragrunt_settings, "extra_arguments", 1, Context::plain},
};

constexpr std::string_view kCommentKey = "//";

// A block is an object, and several are a list of objects. Empty for any other value.
std::span<const Expr> objects_in(const Expr& value) {
  if (value.kind == ExprKind::object) return {&value, 1};
  const auto is_object = [](const Expr& element) { return element.kind == ExprKind::object; };
  const bool lists_objects =
      value.kind == ExprKind::tuple && std::all_of(value.operands.begin(), value.operands.end(), is_object);
  return lists_objects ? std::span<const Expr>(value.operands) : std::span<const Expr>();
}

// Whether the value of a key `dynamic` has the form `{"TYPE": {"for_each": ..., "content": {...}}}`. A map may have a
// key of that name too.
bool is_dynamic_block(const Expr& value) {
  const auto is_complete = [](const Expr& block) {
    const Expr* content = find_member(block, "content");
    return find_member(block, "for_each") != nullptr && content != nullptr && !objects_in(*content).empty();
  };
  bool has_any = false;
  for (const Expr& types : objects_in(value)) {
    for (std::size_t i = 0; i < types.operands.size(); i += 2) {
      if (types.operands[i].text == kCommentKey) continue;
      const std::span<const Expr> blocks = objects_in(types.operands[i + 1]);
      if (blocks.empty() || !std::all_of(blocks.begin(), blocks.end(), is_complete)) return false;
      has_any = true;
    }
  }
  return has_any;
}

bool holds_dynamic_block(const Expr& value) {
  for (const Expr& object : objects_in(value)) {
    for (std::size_t i = 0; i < object.operands.size(); i += 2) {
      const Expr& member = object.operands[i + 1];
      if (object.operands[i].text == "dynamic" ? is_dynamic_block(member) : holds_dynamic_block(member)) return true;
    }
  }
  return false;
}

bool has_providers_schema(Context context) { return context == Context::resource || context == Context::schema; }

std::optional<BlockType> find_block_type(Context parent, std::string_view name, const Expr& value) {
  if (name == "dynamic" && !is_dynamic_block(value)) return std::nullopt;
  // Terragrunt's `include` may go without its label.
  if (const Expr* path = parent == Context::terragrunt && name == "include" ? find_member(value, "path") : nullptr;
      path != nullptr && path->kind == ExprKind::string) {
    return BlockType{parent, name, 0, Context::plain};
  }
  for (const BlockType& type : kBlockTypes) {
    if (type.parent == parent && type.name == name) return type;
  }
  if (has_providers_schema(parent) && holds_dynamic_block(value)) return BlockType{parent, name, 0, Context::schema};
  return std::nullopt;
}

int height_of(const Expr& expr) {
  int height = 0;
  for (const Expr& operand : expr.operands) height = std::max(height, height_of(operand));
  return height + 1;
}

class BodyReader {
 public:
  explicit BodyReader(std::string_view text) : text_(text) {}

  Body read(const Expr& object, Context context) const {
    Body body;
    std::set<std::string_view> names;
    for (std::size_t i = 0; i < object.operands.size(); i += 2) {
      const Expr& key = object.operands[i];
      const Expr& value = object.operands[i + 1];
      if (key.text == kCommentKey) continue;
      // A key is repeated for each block of its type.
      const bool may_be_block = has_providers_schema(context) && !objects_in(value).empty();
      if (const auto type = find_block_type(context, key.text, value)) {
        add_blocks(body, *type, {.type = key.text, .range = key.range}, value);
      } else if (names.insert(key.text).second || may_be_block) {
        body.attributes.emplace_back(attribute(key, value, context)).may_be_block = may_be_block;
      } else {
        throw SyntaxError("this argument is already set", key.range.begin);
      }
    }
    return body;
  }

 private:
  Attribute attribute(const Expr& key, const Expr& value, Context context) const {
    const bool literal = context == Context::variable || context == Context::settings || context == Context::file ||
                         context == Context::values || (context == Context::output && key.text == "description");
    auto expr = std::make_shared<const Expr>(literal ? value : with_templates(value));
    if (height_of(*expr) > kMaxDepth) throw_too_deep(value.range.begin);
    return {key.text, std::move(expr), {key.range.begin, value.range.end, key.range.line}};
  }

  Expr with_templates(const Expr& value) const {
    if (value.kind == ExprKind::string) return parse_json_template(text_, value);
    Expr expr{.kind = value.kind, .text = value.text, .range = value.range};
    for (std::size_t i = 0; i < value.operands.size(); ++i) {
      try {
        expr.operands.push_back(with_templates(value.operands[i]));
      } catch (const SyntaxError&) {
        // The comment key is an ordinary one in a value, but this object may be a nested block.
        if (value.kind != ExprKind::object || value.operands[i - i % 2].text != kCommentKey) throw;
        expr.operands.push_back(value.operands[i]);
      }
    }
    return expr;
  }

  // Each label is a level of objects, and at any level an array stands for several.
  void add_blocks(Body& body, const BlockType& type, const Block& header, const Expr& value) const {
    if (value.kind == ExprKind::null) return;
    if (value.kind == ExprKind::tuple) {
      for (const Expr& element : value.operands) {
        add_blocks(body, type, {.type = header.type, .labels = header.labels, .range = element.range}, element);
      }
      return;
    }
    if (value.kind != ExprKind::object) throw SyntaxError("expected an object for this block", value.range.begin);
    if (header.labels.size() == type.labels) {
      const Range range{header.range.begin, value.range.end, header.range.line};
      body.blocks.push_back({header.type, header.labels, read(value, type.context), range});
      return;
    }
    for (std::size_t i = 0; i < value.operands.size(); i += 2) {
      if (value.operands[i].text == kCommentKey) continue;
      Block labeled{.type = header.type, .labels = header.labels, .range = value.operands[i].range};
      labeled.labels.push_back(value.operands[i].text);
      add_blocks(body, type, labeled, value.operands[i + 1]);
    }
  }

  std::string_view text_;
};

Body read_root(std::string_view text, const Expr& root, Context context) {
  if (root.kind != ExprKind::object) throw SyntaxError("expected an object", root.range.begin);
  return BodyReader(text).read(root, context);
}

}  // namespace

Body parse_json_body(std::string_view text) {
  Expr root = parse_json_value(text);
  if (root.kind == ExprKind::tuple) {
    Expr merged{.kind = ExprKind::object};
    for (Expr& element : root.operands) {
      if (element.kind != ExprKind::object) throw SyntaxError("expected an object", element.range.begin);
      std::move(element.operands.begin(), element.operands.end(), std::back_inserter(merged.operands));
    }
    root = std::move(merged);
  }
  return read_root(text, root, Context::file);
}

std::vector<Block> json_blocks_of(const Attribute& attribute) {
  std::vector<Block> blocks;
  for (const Expr& object : objects_in(*attribute.expr)) {
    Body& body = blocks.emplace_back(Block{.type = attribute.name, .range = object.range}).body;
    for (std::size_t i = 0; i < object.operands.size(); i += 2) {
      const Expr& key = object.operands[i];
      const Expr& value = object.operands[i + 1];
      if (key.text == kCommentKey) continue;
      body.attributes.push_back({key.text, ExprPtr(attribute.expr, &value), key.range, !objects_in(value).empty()});
    }
  }
  return blocks;
}

Body parse_json_attributes(std::string_view text) { return read_root(text, parse_json_value(text), Context::values); }

Body parse_json_terragrunt(std::string_view text) {
  return read_root(text, parse_json_value(text), Context::terragrunt);
}

}  // namespace tfreach::hcl
