#include "ingest/read/source/definitions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "ingest/language/hcl/lookup.hpp"
#include "ingest/read/source/backend_block.hpp"
#include "ingest/read/source/constants.hpp"
#include "ingest/read/source/module_files.hpp"
#include "ingest/read/source/parse_file.hpp"
#include "ingest/workspace/providers.hpp"
#include "ingest/workspace/traversal.hpp"
#include "schema/quoting.hpp"
#include "schema/requirement.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::pair<std::string_view, NodeKind> kNamedBlocks[] = {
    {"resource", NodeKind::resource}, {"data", NodeKind::data},         {"ephemeral", NodeKind::ephemeral},
    {"action", NodeKind::action},     {"module", NodeKind::module},     {"variable", NodeKind::variable},
    {"output", NodeKind::output},     {"provider", NodeKind::provider}, {"check", NodeKind::check}};

bool is_valid_name(std::string_view label) { return !take_name(label).empty() && label.empty(); }

// Empty if the labels are those of a block of this kind.
std::string fault_in_labels(const hcl::Block& block, NodeKind kind) {
  const bool typed = is_resource_kind(kind);
  if (block.labels.size() != (typed ? 2U : 1U)) {
    return fmt::format("a `{}` block takes {}", block.type, typed ? "a type and a name" : "one name");
  }
  if (std::all_of(block.labels.begin(), block.labels.end(), is_valid_name)) return "";
  return "a name starts with a letter or `_`, and holds only letters, digits, `_` and `-`";
}

void append(MergedBody& merged, const hcl::Body& body, const SourceFile& file, MergedBody* lifecycle) {
  for (const hcl::Attribute& attribute : body.attributes) merged.attributes.push_back({&attribute, &file});
  for (const hcl::Block& block : body.blocks) {
    if (lifecycle != nullptr && block.type == "lifecycle") {
      append(*lifecycle, block.body, file, nullptr);
    } else {
      merged.blocks.push_back({&block, &file});
    }
  }
}

// An argument replaces the argument, and a nested block all the blocks of its type, static or dynamic.
void apply_override(MergedBody& base, const MergedBody& override) {
  std::set<std::string_view> names;
  for (const auto& attribute : override.attributes) names.insert(attribute->name);
  for (const auto& block : override.blocks) names.insert(hcl::generated_type(*block.syntax));
  std::erase_if(base.attributes, [&](const auto& attribute) { return names.contains(attribute->name); });
  std::erase_if(base.blocks, [&](const auto& block) { return names.contains(hcl::generated_type(*block.syntax)); });
  base.attributes.insert(base.attributes.end(), override.attributes.begin(), override.attributes.end());
  base.blocks.insert(base.blocks.end(), override.blocks.begin(), override.blocks.end());
}

// Terraform passes over these in an override, without a word.
bool has_no_effect_in_override(const Written<hcl::Attribute>& setting) {
  const bool empty_list = setting->expr->kind == hcl::ExprKind::tuple && setting->expr->operands.empty();
  return setting->name == "replace_triggered_by" ||
         (empty_list && (setting->name == "ignore_changes" || setting->name == "depends_on"));
}

}  // namespace

hcl::ExprPtr MergedBody::find(std::string_view name) const {
  const auto found =
      std::find_if(attributes.begin(), attributes.end(), [&](const auto& one) { return one->name == name; });
  return found == attributes.end() ? nullptr : (*found)->expr;
}

std::string_view MergedBody::literal(std::string_view name) const { return hcl::literal_text(find(name).get()); }

hcl::ExprPtr Definition::value() const {
  if (address.kind == NodeKind::local) return body.attributes.front()->expr;
  if (address.kind == NodeKind::output) return body.find("value");
  return address.kind == NodeKind::variable ? body.find("default") : nullptr;
}

bool Definition::is_sensitive() const {
  return (address.kind == NodeKind::variable || address.kind == NodeKind::output) &&
         (constant_truth(body.find("sensitive").get()) == true || constant_truth(body.find("ephemeral").get()) == true);
}

ModuleDefinitions::ModuleDefinitions(std::vector<SourceFile> files) : files_(std::move(files)) {
  std::stable_partition(files_.begin(), files_.end(),
                        [](const SourceFile& file) { return !is_override_file(file.name); });
  for (SourceFile& file : files_) {
    parse_file(file);
    for (const hcl::Block& block : file.body.blocks) {
      if (block.type == "terraform") read_settings(block, file);
    }
  }
  for (const SourceFile& file : files_) {
    for (const hcl::Block& block : file.body.blocks) read_block(block, file, "");
  }
}

const Definition* ModuleDefinitions::find(const Address& address) const {
  const auto found = positions_.find(to_string(address));
  return found == positions_.end() ? nullptr : &definitions[found->second];
}

Address ModuleDefinitions::provider(std::string_view local_name, std::string_view alias) const {
  const auto required = required_providers.find(local_name);
  const std::string_view source = required == required_providers.end() ? local_name : required->second.source;
  return {.kind = NodeKind::provider,
          .type = std::string(source.substr(source.rfind('/') + 1)),
          .name = std::string(alias)};
}

void ModuleDefinitions::read_settings(const hcl::Block& block, const SourceFile& file) {
  if (const hcl::ExprPtr constraint = hcl::find_attribute(block.body, "required_version")) {
    if (is_override_file(file.name)) required_version.clear();
    constrain(required_version, hcl::literal_text(constraint.get()));
  }
  for (const hcl::Block& setting : block.body.blocks) {
    if (is_backend_block(setting)) backend = {&setting, &file};
    if (setting.type != "required_providers") continue;
    for (const hcl::Attribute& requirement : setting.body.attributes) {
      const std::string_view source = hcl::literal_text(hcl::find_member(*requirement.expr, "source"));
      // Before Terraform 0.13, the constraint was the whole value.
      const hcl::Expr* version = hcl::find_member(*requirement.expr, "version");
      required_providers[requirement.name] = {
          .source = source.empty() ? requirement.name : short_source(source),
          .constraint = std::string(hcl::literal_text(version != nullptr ? version : requirement.expr.get()))};
    }
  }
}

// Block types that are not known are passed over: Terraform keeps adding them.
void ModuleDefinitions::read_block(const hcl::Block& block, const SourceFile& file, const std::string& check) {
  if (block.type == "moved" || block.type == "import" || block.type == "removed") read_refactoring(block, file);
  if (block.type == "locals") {
    for (const hcl::Attribute& local : block.body.attributes) {
      define({.address = {.kind = NodeKind::local, .name = local.name}, .body = {.attributes = {{&local, &file}}}},
             file, local.range);
    }
  }
  const auto* named = std::find_if(std::begin(kNamedBlocks), std::end(kNamedBlocks),
                                   [&](const auto& entry) { return entry.first == block.type; });
  if (named == std::end(kNamedBlocks)) return;
  if (const std::string fault = fault_in_labels(block, named->second); !fault.empty())
    return skipped.push_back(file.error(block.range, fault));
  const bool typed = is_resource_kind(named->second);
  Definition definition{
      .address = {.kind = named->second, .type = typed ? block.labels.front() : "", .name = block.labels.back()},
      .check = check};
  const bool is_provider = named->second == NodeKind::provider;
  append(definition.body, block.body, file, is_provider ? nullptr : &definition.lifecycle);
  skip_empty_conditions(definition.lifecycle);
  // In a resource or a provider, a block of such a name is the provider's own.
  if (!typed && !is_provider) skip_empty_conditions(definition.body);
  if (is_provider) definition.address = provider(block.labels.front(), definition.body.literal("alias"));
  define(std::move(definition), file, block.range);
  if (named->second != NodeKind::check) return;
  for (const hcl::Block& scoped : block.body.blocks) {
    if (scoped.type == "data") read_block(scoped, file, block.labels.front());
  }
}

void ModuleDefinitions::read_refactoring(const hcl::Block& block, const SourceFile& file) {
  using Kind = Refactoring::Kind;
  const Kind kind = block.type == "moved" ? Kind::moved : block.type == "import" ? Kind::import : Kind::removed;
  Refactoring refactoring{.kind = kind, .place = file.place(block.range)};
  const auto read_address = [&](const char* name, std::optional<Address>& address) {
    if (const hcl::ExprPtr written = hcl::find_attribute(block.body, name))
      address = Traversal(unquoted(*written)).address();
    if (!address)
      skipped.push_back(
          file.error(block.range, fmt::format("this `{}` block needs an address in `{}`", block.type, name)));
    return address.has_value();
  };
  if (kind != Kind::import && !read_address("from", refactoring.from)) return;
  if (kind != Kind::removed && !read_address("to", refactoring.to)) return;
  for (const hcl::Block& lifecycle : block.body.blocks) {
    if (constant_truth(hcl::find_attribute(lifecycle.body, "destroy").get()) == false) refactoring.destroy = false;
  }
  refactorings.push_back({std::move(refactoring), {&block, &file}});
}

void ModuleDefinitions::skip_empty_conditions(MergedBody& body) {
  std::erase_if(body.blocks, [&](const Written<hcl::Block>& block) {
    if (!parse_enum<ConditionKind>(block->type) || hcl::find_attribute(block->body, "condition")) return false;
    skipped.push_back(block.file->error(block->range, "this `" + block->type + "` block has no `condition`"));
    return true;
  });
}

void ModuleDefinitions::define(Definition definition, const SourceFile& file, hcl::Range range) {
  definition.place = file.place(range);
  const bool overrides = is_override_file(file.name);
  const bool is_provider = definition.address.kind == NodeKind::provider;
  const auto [position, is_new] = positions_.try_emplace(to_string(definition.address), definitions.size());
  if (is_new && overrides && !is_provider) {
    skipped.push_back(file.error(range, "there is no " + position->first + " to override"));
    positions_.erase(position);
    return;
  }
  if (is_new) {
    definitions.push_back(std::move(definition));
    return;
  }
  Definition& base = definitions[position->second];
  if (overrides) {
    std::erase_if(definition.body.attributes,
                  [](const auto& one) { return one->name == "depends_on" && has_no_effect_in_override(one); });
    apply_override(base.body, definition.body);
    std::erase_if(definition.lifecycle.attributes, has_no_effect_in_override);
    apply_override(base.lifecycle, definition.lifecycle);
    if (base.address.kind == NodeKind::local) base.place = definition.place;
  } else if (is_provider) {
    // Providers of one type from two namespaces share a node, which depends on what either does.
    for (const auto& attribute : definition.body.attributes) base.body.attributes.push_back(attribute);
    for (const auto& block : definition.body.blocks) base.body.blocks.push_back(block);
  } else {
    file.fail(range, fmt::format("{} is already declared at {}:{}", position->first, base.place.file, base.place.line));
  }
}

}  // namespace tfreach::ingest
