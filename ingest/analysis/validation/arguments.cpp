// Whether a block has the arguments that it needs, and no others.
#include <fmt/core.h>

#include <algorithm>

#include "ingest/analysis/validation/checks.hpp"
#include "ingest/language/evaluation/constraint.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "ingest/language/text/paths.hpp"

namespace tfreach::ingest::validation {
namespace {

const BlockArgument* argument_named(const Declaration& block, std::string_view name) {
  const auto found = std::ranges::find(block.arguments, name, &BlockArgument::name);
  return found != block.arguments.end() ? &*found : nullptr;
}

std::set<std::string_view> names_set_in(const hcl::Body& body) {
  std::set<std::string_view> names;
  for (const hcl::Attribute& attribute : body.attributes) names.insert(attribute.name);
  for (const hcl::Block& block : body.blocks) names.insert(hcl::generated_type(block));
  return names;
}

// The first part of a type constraint that is no type. The default of an `optional` is a value.
const hcl::Expr* unknown_type_in(const hcl::Expr& type) {
  const bool is_named = type.kind == hcl::ExprKind::variable || type.kind == hcl::ExprKind::call;
  if (is_named && type.text != "optional" && constraint_type(type).is(Type::Kind::unsure)) return &type;
  for (const hcl::Expr& part : type.operands) {
    if (const hcl::Expr* unknown = unknown_type_in(part)) return unknown;
    if (is_named) break;
  }
  return nullptr;
}

const hcl::Expr* first_computed_part(const hcl::Expr& expr) {
  if (expr.kind == hcl::ExprKind::call) return &expr;
  for (const hcl::Expr& part : expr.operands) {
    if (const hcl::Expr* computed = first_computed_part(part)) return computed;
  }
  return nullptr;
}

class ArgumentCheck {
 public:
  ArgumentCheck(Checked& tree, const Module& module, const Declaration& block)
      : tree_(tree), module_(module), block_(block), source_(*block.source) {}

  void run() {
    const NodeKind kind = block_.address.kind;
    if (source_.count && source_.for_each)
      fail(FailureReason::invalid_source, place_of("for_each"), "`count` and `for_each` are both set");
    if (kind == NodeKind::output && !source_.value) fail(FailureReason::missing_argument, block_.place, "value");
    if (kind == NodeKind::variable) check_variable();
    if (kind == NodeKind::module) check_call();
    if (kind == NodeKind::resource) check_resource();
  }

 private:
  Fault& fail(FailureReason reason, const Place& place, const std::string& detail,
              std::optional<Doubt> doubt = std::nullopt) {
    return tree_.fail(to_string(address_in(module_.path, block_.address)), reason, place, detail, doubt);
  }

  Place place_of(std::string_view name) {
    if (places_.empty()) {
      for (const BlockArgument& argument : block_.arguments) places_.emplace(argument.name, &argument.place);
    }
    const auto found = places_.find(name);
    return found != places_.end() ? *found->second : block_.place;
  }
  Place place_of(hcl::Range range) const { return {block_.place.file, range.line}; }

  void check_variable() {
    if (const hcl::Expr* unknown = source_.type ? unknown_type_in(*source_.type) : nullptr) {
      fail(FailureReason::invalid_source, place_of(unknown->range), fmt::format("`{}` is no type", unknown->text),
           tree_.of_new_syntax);
    }
    // The JSON syntax takes a default as it is written.
    const BlockArgument* fallback = argument_named(block_, "default");
    if (fallback == nullptr || fallback->place.file.ends_with(".json")) return;
    if (!fallback->references.empty() || first_computed_part(*source_.value) != nullptr) {
      fail(FailureReason::invalid_source, fallback->place,
           fmt::format("the default of var.{} has a reference or a function call", block_.address.name));
    }
  }

  void check_call() {
    const BlockArgument* source = argument_named(block_, "source");
    if (source == nullptr) {
      fail(FailureReason::missing_argument, block_.place, "source");
      return;
    }
    const std::string path(hcl::literal_text(source->syntax.expr));
    const bool is_local = path.starts_with("./") || path.starts_with("../");
    if (is_local && argument_named(block_, "version") != nullptr)
      fail(FailureReason::unsupported_argument, place_of("version"), "version");
    if (const Module* called = tree_.called(module_, block_.address.name)) return check_inputs(*called);
    DataFiles* files = tree_.workspace.data_files.get();
    const std::string directory = text::join_paths(module_.directory, path);
    if (is_local && files != nullptr && files->kind_of(directory) == DataFiles::Kind::absent)
      fail(FailureReason::missing_file, source->place, directory);
  }

  void check_inputs(const Module& called) {
    for (const hcl::Attribute& input : source_.body.attributes) {
      const Address variable{called.path, NodeKind::variable, "", input.name};
      if (tree_.declaration(variable) == nullptr && input.name != "ignore_nested_deprecations")
        fail(FailureReason::unsupported_argument, place_of(input.name), input.name).cause = variable;
    }
    for (const hcl::Block& nested : source_.body.blocks)
      fail(FailureReason::unsupported_argument, place_of(nested.range), nested.type);
    const std::set<std::string_view> given = names_set_in(source_.body);
    for (const Declaration& variable : called.declarations) {
      const std::string& name = variable.address.name;
      if (variable.address.kind == NodeKind::variable && !variable.source->value && !given.contains(name))
        fail(FailureReason::missing_argument, block_.place, name).cause = address_in(called.path, variable.address);
    }
  }

  void check_resource() {
    const ResourceSchema& schema = tree_.schemas.of(block_);
    if (schema.is_unknown_type) tree_.unknown_types.insert(block_.address.type);
    if (schema.versions.empty()) return;
    for (const hcl::Attribute& argument : source_.body.attributes) {
      const bool is_set = argument.expr->kind != hcl::ExprKind::null;
      if (schema.lacks(argument.name) || (is_set && schema.has_role(argument.name, SchemaRole::computed)))
        fail(FailureReason::unsupported_argument, place_of(argument.name), argument.name, schema.doubt);
    }
    for (const hcl::Block& nested : source_.body.blocks) {
      const std::string& type = hcl::generated_type(nested);
      if (schema.lacks(type)) fail(FailureReason::unsupported_argument, place_of(nested.range), type, schema.doubt);
    }
    for (const AttributePath& ignored : source_.ignore_changes) {
      const std::string name(root_of(to_string(ignored)));
      if (!ignored.empty() && schema.lacks(name))
        fail(FailureReason::bad_index, place_of("lifecycle.ignore_changes"), name, schema.doubt);
    }
    check_required(schema, source_.body, "", block_.place);
  }

  // It recurses as deep as the blocks are nested, which the parser limits.
  void check_required(const ResourceSchema& schema, const hcl::Body& body, const std::string& path,
                      const Place& place) {
    const std::set<std::string_view> given = names_set_in(body);
    const std::vector<Fact>& facts = *schema.versions.front();
    for (auto fact = std::ranges::lower_bound(facts, path, {}, &Fact::path);
         fact != facts.end() && fact->path.starts_with(path); ++fact) {
      if (fact->role != SchemaRole::required || parent_of(fact->path) != path) continue;
      const std::string_view name = fact->path.substr(path.empty() ? 0 : path.size() + 1);
      if (!given.contains(name) && schema.has_role(fact->path, SchemaRole::required))
        fail(FailureReason::missing_argument, place, std::string(fact->path), schema.doubt);
    }
    for (const hcl::Block& nested : body.blocks) {
      const std::string inner = with_name(path, hcl::generated_type(nested));
      if (nested.type != "dynamic") check_required(schema, nested.body, inner, place_of(nested.range));
      if (nested.type != "dynamic" || nested.body.blocks.empty()) continue;
      const hcl::Block& content = nested.body.blocks.front();
      check_required(schema, content.body, inner, place_of(content.range));
    }
  }

  Checked& tree_;
  const Module& module_;
  const Declaration& block_;
  const BlockSource& source_;
  std::map<std::string_view, const Place*> places_;  // of its arguments, once one has a fault
};

}  // namespace

void check_arguments(Checked& tree, const Module& module, const Declaration& block) {
  ArgumentCheck(tree, module, block).run();
}

}  // namespace tfreach::ingest::validation
