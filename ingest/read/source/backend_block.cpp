#include "ingest/read/source/backend_block.hpp"

#include "ingest/language/hcl/lookup.hpp"

namespace tfreach::ingest {
namespace {

void add_setting(const std::string& name, const hcl::Expr& value, const SettingText& evaluate, Backend& backend) {
  if (value.kind == hcl::ExprKind::object) {
    for (std::size_t i = 0; i < value.operands.size(); i += 2) {
      add_setting(name + "." + value.operands[i].text, value.operands[i + 1], evaluate, backend);
    }
    return;
  }
  std::string text(hcl::literal_text(&value));
  if (text.empty() && evaluate) text = evaluate(value);
  if (!text.empty() || (value.kind == hcl::ExprKind::string && may_be_empty(name))) backend.settings[name] = text;
}

void add_settings(const std::string& prefix, const hcl::Body& body, const SettingText& evaluate, Backend& backend) {
  for (const hcl::Attribute& attribute : body.attributes) {
    add_setting(prefix + attribute.name, *attribute.expr, evaluate, backend);
  }
  for (const hcl::Block& block : body.blocks) add_settings(prefix + block.type + ".", block.body, evaluate, backend);
}

}  // namespace

bool is_backend_block(const hcl::Block& block) {
  return block.type == "cloud" || (block.type == "backend" && !block.labels.empty());
}

bool may_be_empty(std::string_view setting) { return setting == "workspace_key_prefix" || setting == "prefix"; }

Backend read_backend(const hcl::Block& block, const SettingText& evaluate) {
  Backend backend{.type = block.labels.empty() ? block.type : block.labels.front()};
  add_settings("", block.body, evaluate, backend);
  return backend;
}

}  // namespace tfreach::ingest
