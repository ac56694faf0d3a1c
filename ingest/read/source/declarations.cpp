#include "ingest/read/source/declarations.hpp"

#include <algorithm>
#include <utility>

#include "ingest/language/hcl/lookup.hpp"
#include "ingest/read/source/constants.hpp"
#include "ingest/workspace/module_versions.hpp"
#include "ingest/workspace/traversal.hpp"

namespace tfreach::ingest {
namespace {

using hcl::Expr;
using hcl::ExprKind;

// What the arguments of one body share.
struct BodyScope {
  const SourceFile* file = nullptr;
  std::string path;
  LabelKind kind = LabelKind::reference;
  const hcl::Body* nested_block = nullptr;
  std::vector<std::string_view> iterators;
};

std::vector<Expr> unquoted_elements(const Expr& list) {
  if (list.kind != ExprKind::tuple) return {unquoted(list)};
  std::vector<Expr> elements;
  elements.reserve(list.operands.size());
  for (const Expr& element : list.operands) elements.push_back(unquoted(element));
  return elements;
}

AttributePath ignored_path(const Expr& element, bool in_list) {
  const Traversal traversal(element);
  const std::string& root = traversal.root->text;
  if ((root == "all" && !in_list) || root == "*") return {};
  AttributePath path = traversal.literal_steps();
  path.insert(path.begin(), root);
  return path;
}

ActionTrigger action_trigger_of(const hcl::Body& body) {
  ActionTrigger trigger{.condition = hcl::find_attribute(body, "condition")};
  if (const hcl::ExprPtr events = hcl::find_attribute(body, "events")) {
    for (const Expr& event : unquoted_elements(*events)) {
      if (event.kind == ExprKind::variable) trigger.events.push_back(event.text);
    }
  }
  if (const hcl::ExprPtr actions = hcl::find_attribute(body, "actions")) {
    for (const Expr& action : unquoted_elements(*actions)) {
      const std::optional<Reference> reference = Traversal(action).reference();
      if (reference && reference->subject.kind == NodeKind::action)
        trigger.actions.push_back(without_keys(reference->subject));
    }
  }
  return trigger;
}

// Turns attributes and nested blocks into arguments.
class ArgumentWriter {
 public:
  explicit ArgumentWriter(std::vector<BlockArgument>& arguments) : arguments_(arguments) {}

  BlockArgument& add_without_references(const hcl::Attribute& attribute, const BodyScope& scope,
                                        std::string_view name) {
    return arguments_.emplace_back(BlockArgument{.name = with_name(scope.path, name),
                                                 .kind = scope.kind,
                                                 .syntax = {scope.file, attribute.expr.get(), scope.nested_block},
                                                 .place = scope.file->place(attribute.range)});
  }

  // An argument that holds addresses or keywords, and no values.
  BlockArgument& add_keywords(const hcl::Attribute& attribute, const BodyScope& scope) {
    BlockArgument& argument = add_without_references(attribute, scope, attribute.name);
    argument.syntax.holds_values = false;
    return argument;
  }

  void add(const hcl::Attribute& attribute, const BodyScope& scope) {
    collect_references(*attribute.expr, scope.iterators, add_without_references(attribute, scope, attribute.name));
  }

  void add_body(const hcl::Body& body, BodyScope scope) {
    scope.nested_block = &body;
    for (const hcl::Attribute& attribute : body.attributes) {
      if (scope.kind == LabelKind::provisioner && (attribute.name == "when" || attribute.name == "on_failure")) {
        add_keywords(attribute, scope);
      } else {
        add(attribute, scope);
      }
    }
    for (const hcl::Block& block : body.blocks) add_block(block, scope);
  }

  void add_block(const hcl::Block& block, BodyScope scope) {
    const std::string& type = hcl::generated_type(block);
    scope.path = with_name(scope.path, type);
    if (block.type != "dynamic") return add_body(block.body, scope);

    const hcl::ExprPtr named = hcl::find_attribute(block.body, "iterator");
    const std::string iterator = named ? unquoted(*named).text : type;
    for (const hcl::Attribute& attribute : block.body.attributes) {
      if (attribute.name == "for_each") add(attribute, scope);
    }
    scope.iterators.emplace_back(iterator);
    for (const hcl::Attribute& attribute : block.body.attributes) {
      if (attribute.name == "labels") add(attribute, scope);
    }
    for (const hcl::Block& content : block.body.blocks) add_body(content.body, scope);
  }

 private:
  std::vector<BlockArgument>& arguments_;
};

class Declarer {
 public:
  explicit Declarer(const Definition& definition)
      : definition_(definition),
        kind_(definition.address.kind),
        declaration_{.address = definition.address,
                     .place = definition.place,
                     .sensitive = definition.is_sensitive(),
                     .check = definition.check},
        writer_(declaration_.arguments) {}

  Declaration run() && {
    declaration_.arguments.reserve(definition_.body.attributes.size());
    for (const auto& attribute : definition_.body.attributes)
      read_attribute(*attribute.syntax, scope_of(attribute.file));
    for (const auto& block : definition_.body.blocks) read_block(*block.syntax, scope_of(block.file));
    for (const auto& setting : definition_.lifecycle.attributes) {
      read_lifecycle(*setting.syntax, scope_of(setting.file, "lifecycle"));
    }
    for (const auto& block : definition_.lifecycle.blocks)
      read_lifecycle(*block.syntax, scope_of(block.file, "lifecycle"));
    if (kind_ == NodeKind::module)
      declaration_.module_source =
          written_source(definition_.body.literal("source"), definition_.body.literal("version"));
    declaration_.source = std::make_shared<const BlockSource>(std::move(source_));
    return std::move(declaration_);
  }

 private:
  static BodyScope scope_of(const SourceFile* file, std::string path = "") {
    return {.file = file, .path = std::move(path)};
  }

  bool has_value() const {
    return kind_ == NodeKind::local || kind_ == NodeKind::variable || kind_ == NodeKind::output;
  }

  void read_attribute(const hcl::Attribute& attribute, BodyScope scope) {
    const std::string& name = attribute.name;
    if (has_value() && attribute.expr == definition_.value()) return read_value(attribute, scope);
    if (name == "depends_on") return read_list_of_references(attribute, scope, LabelKind::depends_on);
    if (has_value()) return read_value_setting(attribute, scope);
    if (name == "count" || name == "for_each") {
      scope.kind = name == "count" ? LabelKind::count : LabelKind::for_each;
      (name == "count" ? source_.count : source_.for_each) = attribute.expr;
      writer_.add(attribute, scope);
    } else if (name == (kind_ == NodeKind::module ? "providers" : "provider")) {
      read_provider_choice(attribute, scope);
    } else if (kind_ == NodeKind::module && name == "source") {
      writer_.add(attribute, scope);
    } else if ((kind_ == NodeKind::module && name == "version") ||
               (kind_ == NodeKind::provider && (name == "alias" || name == "version"))) {
      writer_.add_keywords(attribute, scope);
    } else {
      writer_.add(attribute, scope);
      source_.body.attributes.push_back(attribute);
    }
  }

  void read_value(const hcl::Attribute& attribute, const BodyScope& scope) {
    source_.value = attribute.expr;
    const char* name = kind_ == NodeKind::variable ? "default" : "value";
    collect_references(*attribute.expr, {}, writer_.add_without_references(attribute, scope, name));
  }

  void read_value_setting(const hcl::Attribute& attribute, const BodyScope& scope) {
    if (attribute.name == "description") return;
    if (attribute.name == "nullable") source_.nullable = constant_truth(attribute.expr.get()) != false;
    const bool is_quoted = attribute.expr->kind == ExprKind::string;
    if (attribute.name == "type") {
      source_.type = is_quoted ? std::make_shared<const Expr>(unquoted(*attribute.expr)) : attribute.expr;
    }
    writer_.add_without_references(attribute, scope, attribute.name);
  }

  void read_list_of_references(const hcl::Attribute& attribute, BodyScope scope, LabelKind kind) {
    scope.kind = kind;
    BlockArgument& argument = writer_.add_keywords(attribute, scope);
    for (Expr& element : unquoted_elements(*attribute.expr)) {
      collect_references(element, {}, argument);
      if (kind == LabelKind::trigger)
        source_.replace_triggered_by.push_back(std::make_shared<const Expr>(std::move(element)));
    }
  }

  // A provider's name is no reference, but the key of one of OpenTofu's provider instances may hold some.
  void read_provider_choice(const hcl::Attribute& attribute, BodyScope scope) {
    scope.kind = LabelKind::provider;
    BlockArgument& argument = writer_.add_keywords(attribute, scope);
    const auto read_key = [&](const Expr& written) {
      const Expr choice = unquoted(written);
      if (choice.kind == ExprKind::index) collect_references(choice.operands[1], {}, argument);
    };
    if (attribute.expr->kind != ExprKind::object) return read_key(*attribute.expr);
    for (const Expr& choice : attribute.expr->operands) read_key(choice);
  }

  void read_block(const hcl::Block& block, BodyScope scope) {
    if (has_value() || kind_ == NodeKind::check) {
      if (block.type == "validation" || block.type == "precondition" || block.type == "assert")
        read_condition(block, scope);
    } else if (kind_ == NodeKind::resource && (block.type == "provisioner" || block.type == "connection")) {
      scope.kind = LabelKind::provisioner;
      writer_.add_block(block, scope);
    } else if (block.type == "_") {
      // The escaping block holds arguments that are named like meta-arguments.
      writer_.add_body(block.body, scope);
      std::copy(block.body.attributes.begin(), block.body.attributes.end(),
                std::back_inserter(source_.body.attributes));
      std::copy(block.body.blocks.begin(), block.body.blocks.end(), std::back_inserter(source_.body.blocks));
    } else {
      writer_.add_block(block, scope);
      source_.body.blocks.push_back(block);
    }
  }

  void read_lifecycle(const hcl::Attribute& setting, BodyScope scope) {
    if (setting.name == "replace_triggered_by") return read_list_of_references(setting, scope, LabelKind::trigger);
    if (setting.name == "ignore_changes") {
      writer_.add_keywords(setting, scope);
      for (const Expr& element : unquoted_elements(*setting.expr)) {
        source_.ignore_changes.push_back(ignored_path(element, setting.expr->kind == ExprKind::tuple));
      }
      return;
    }
    const std::optional<bool> truth = constant_truth(setting.expr.get());
    if (setting.name == "create_before_destroy") source_.create_before_destroy = truth == true;
    if (setting.name == "prevent_destroy") {
      source_.prevent_destroy = truth == true;
      if (!truth.has_value()) source_.computed_prevent_destroy = setting.expr;
    }
    if (setting.name == "enabled") {
      source_.enabled = setting.expr;
      scope.kind = LabelKind::count;
    }
    writer_.add(setting, scope);
  }

  // An action runs beside the resource that triggers it and may read it, so its trigger gives no dependency.
  void read_lifecycle(const hcl::Block& block, BodyScope scope) {
    if (block.type == "precondition" || block.type == "postcondition") return read_condition(block, scope);
    if (block.type == "action_trigger") source_.action_triggers.push_back(action_trigger_of(block.body));
    scope.path = with_name(scope.path, block.type);
    for (const hcl::Attribute& attribute : block.body.attributes) {
      writer_.add_without_references(attribute, scope, attribute.name);
    }
  }

  void read_condition(const hcl::Block& block, BodyScope scope) {
    ConditionBlock condition{.kind = parse_enum<ConditionKind>(block.type).value(),
                             .condition = hcl::find_attribute(block.body, "condition"),
                             .error_message = hcl::find_attribute(block.body, "error_message"),
                             .file = scope.file,
                             .place = scope.file->place(block.range)};
    scope.path = with_name(scope.path, block.type);
    scope.kind = LabelKind::condition;
    scope.nested_block = &block.body;
    for (const hcl::Attribute& attribute : block.body.attributes) writer_.add(attribute, scope);
    source_.conditions.push_back(std::move(condition));
  }

  const Definition& definition_;
  NodeKind kind_;
  Declaration declaration_;
  BlockSource source_;
  ArgumentWriter writer_;
};

}  // namespace

Declaration declare(const Definition& definition) { return Declarer(definition).run(); }

void attach_import(const Written<hcl::Block>& import, std::size_t module, Declaration& target) {
  ImportBlock& attached = target.imports.emplace_back(ImportBlock{module});
  std::vector<BlockArgument> arguments;
  ArgumentWriter writer(arguments);
  const BodyScope scope{.file = import.file, .path = "import"};
  for (const hcl::Attribute& attribute : import->body.attributes) {
    if (attribute.name == "provider") continue;
    if (attribute.name == "for_each") attached.for_each = attribute.expr;
    if (attribute.name == "id" || attribute.name == "identity") attached.id = attribute.expr;
    if (attribute.name != "to") {
      writer.add(attribute, scope);
      continue;
    }
    BlockArgument& argument = writer.add_keywords(attribute, scope);
    const Expr address = unquoted(*attribute.expr);
    for (const Expr* step : Traversal(address).steps) {
      if (step->kind != ExprKind::index) continue;
      collect_references(step->operands[1], {}, argument);
      attached.keys.push_back(std::make_shared<const Expr>(step->operands[1]));
    }
  }
  for (BlockArgument& argument : arguments) {
    argument.import_module = module;
    argument.uses_each_value = argument.uses_key = false;  // the import's own `each`
    target.arguments.push_back(std::move(argument));
  }
}

}  // namespace tfreach::ingest
