// Links from the readers of remote state that no plan or state holds: the source alone says what they will read.
#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "ingest/analysis/flow/declared_instances.hpp"
#include "ingest/analysis/links/context.hpp"
#include "ingest/analysis/links/state_keys.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

// `backend` and `config = { workspaces = { name = ... } }` are the shallowest and the deepest.
constexpr int kDeepestSetting = 3;

std::string nested_name(const std::string& outer, std::string_view inner) {
  return (outer.empty() ? outer : outer + ".") + std::string(inner);
}

void add_value(Backend& backend, const std::string& name, const Value& value, int depth) {
  if (value.is(Value::Kind::null) || depth > kDeepestSetting) return;
  if (!value.is_collection()) {
    backend.settings[name] = text_of(value).value_or(kUnknownSetting);
    return;
  }
  for (std::size_t at = 0; at < value.length(); ++at)
    add_value(backend, value.is_sequence() ? name : nested_name(name, value.key(at)), value.at(at), depth + 1);
}

// A template keeps the parts that are known: `"${var.unset}/net.tfstate"` gives `?/net.tfstate`.
void add_expression(Backend& backend, const std::string& name, const hcl::Expr& expr, Evaluator& evaluator, int depth) {
  const Value value = evaluator.value_of(expr);
  add_value(backend, name, value, depth);
  if (value.is_concrete() || depth > kDeepestSetting) return;
  if (expr.kind == hcl::ExprKind::template_ && name != "address" && name != "conn_str") {
    std::string& text = backend.settings[name] = "";
    for (const hcl::Expr& part : expr.operands) text += text_of(evaluator.value_of(part)).value_or(kUnknownSetting);
  } else if (expr.kind == hcl::ExprKind::object) {
    for (std::size_t at = 0; at + 1 < expr.operands.size(); at += 2) {
      if (const auto key = text_of(evaluator.value_of(expr.operands[at])))
        add_expression(backend, nested_name(name, *key), expr.operands[at + 1], evaluator, depth + 1);
    }
  }
}

Backend evaluate_backend(const Address& reader, const hcl::Body& body, Evaluator& evaluator) {
  Backend backend;
  const auto add = [&](std::string_view argument, const std::string& name) {
    if (const hcl::ExprPtr expr = hcl::find_attribute(body, argument))
      add_expression(backend, name, *expr, evaluator, 0);
  };
  if (reader.type == "tfe_outputs") {
    backend.type = "remote";
    add("organization", "organization");
    add("workspace", "workspaces.name");
    return backend;
  }
  add("config", "");
  // Before Terraform 0.12 it was a block.
  for (const hcl::Block& block : body.blocks) {
    if (block.type != "config") continue;
    for (const hcl::Attribute& one : block.body.attributes) add_expression(backend, one.name, *one.expr, evaluator, 1);
  }
  add("workspace", kWorkspaceSetting);
  add("backend", "backend");
  backend.type = backend.settings["backend"];
  // Where `config` as a whole is not known, no setting has its default.
  if (backend.settings.contains("")) {
    for (const char* name : {"path", "workspace_dir", "prefix", "key", "workspaces.name"})
      backend.settings[name] = kUnknownSetting;
  }
  return as_read(std::move(backend));
}

// The outputs that expressions take, by the reader's path to each, and whether the reader can do without it.
using TakenOutputs = std::map<std::string, bool>;

// Finds those of each reader. One that is used in any other way, as when all its outputs go into a module, takes all.
class OutputUses {
 public:
  OutputUses(const Workspace& workspace, const Module& module) : workspace_(workspace), module_(module) {
    for (const Declaration& declaration : module.declarations) {
      if (declaration.address.kind != NodeKind::local || declaration.source == nullptr || !declaration.source->value)
        continue;
      if (auto use = use_of(*declaration.source->value); use && use->names.size() < 2)
        aliases_.emplace(declaration.address.name, std::pair(declaration.source->value.get(), std::move(*use)));
    }
  }

  struct Use {
    NodeId reader;
    InstanceKey key;                 // none unless it is a literal
    std::vector<std::string> names;  // after the reader: `outputs`, `vpc_id`
    bool optional = false;
  };

  std::vector<Use> find() const {
    std::vector<Use> uses;
    for (const Declaration& declaration : module_.declarations) {
      const auto alias = aliases_.find(declaration.address.name);
      for (const BlockArgument& argument : declaration.arguments) {
        const hcl::Expr* expr = argument.syntax.expr;
        if (expr == nullptr || !argument.syntax.holds_values ||
            (alias != aliases_.end() && alias->second.first == expr))
          continue;
        // Terraform does not evaluate a block that has no instance.
        const BlockSource* source = declaration.source.get();
        add_uses(*expr, source != nullptr && (source->count || source->for_each || source->enabled), uses);
      }
    }
    return uses;
  }

 private:
  void add_uses(const hcl::Expr& whole, bool may_be_skipped, std::vector<Use>& uses) const {
    std::vector<std::pair<const hcl::Expr*, bool>> pending{{&whole, may_be_skipped}};
    while (!pending.empty()) {
      const auto [expr, optional] = pending.back();
      pending.pop_back();
      std::vector<const hcl::Expr*> inner;
      if (std::optional<Use> use = use_of(*expr, &inner)) {
        use->optional = use->optional || optional;
        uses.push_back(std::move(*use));
      } else {
        inner.clear();
        for (const hcl::Expr& operand : expr->operands) inner.push_back(&operand);
      }
      const bool guards = expr->kind == hcl::ExprKind::conditional ||
                          (expr->kind == hcl::ExprKind::call && (expr->text == "try" || expr->text == "can"));
      for (const hcl::Expr* operand : inner) pending.emplace_back(operand, optional || guards);
    }
  }

  // The steps of a traversal, from its root. `inner` gets the other expressions within it, such as computed keys.
  static std::vector<const hcl::Expr*> steps_of(const hcl::Expr& expr, std::vector<const hcl::Expr*>* inner) {
    using enum hcl::ExprKind;
    std::vector<const hcl::Expr*> steps;
    std::vector<const hcl::Expr*> splatted;
    for (const hcl::Expr* step = &expr;;) {
      const bool is_call = step->kind == call && !step->operands.empty();
      const bool is_keyed = step->kind == index || (is_call && step->text == "lookup" && step->operands.size() > 1);
      if (step->kind == splat) {
        splatted.push_back(step->operands.data());
        step = &step->operands[1];
      } else if (step->kind == splat_item && !splatted.empty()) {
        step = splatted.back();
        splatted.pop_back();
      } else if (step->kind == parentheses || (is_call && (step->text == "one" || step->text == "nonsensitive"))) {
        step = step->operands.data();
      } else {
        steps.push_back(step);
        if (step->kind != attribute && !is_keyed) break;
        for (std::size_t at = 1; inner != nullptr && at < step->operands.size(); ++at)
          inner->push_back(&step->operands[at]);
        step = step->operands.data();
      }
    }
    std::reverse(steps.begin(), steps.end());
    return steps;
  }

  std::optional<Use> use_of(const hcl::Expr& expr, std::vector<const hcl::Expr*>* inner = nullptr) const {
    const std::vector<const hcl::Expr*> steps = steps_of(expr, inner);
    if (steps.size() < 2 || steps[0]->kind != hcl::ExprKind::variable) return std::nullopt;
    Use use;
    std::size_t at = 2;
    if (const auto alias = aliases_.find(steps[1]->text); steps[0]->text == "local" && alias != aliases_.end()) {
      use = alias->second.second;
    } else if (steps[0]->text == "data" && steps.size() > 2) {
      const Address address{
          .module = module_.path, .kind = NodeKind::data, .type = steps[1]->text, .name = steps[at++]->text};
      const auto node = is_state_reader(address) ? workspace_.find_node(address) : std::nullopt;
      if (!node) return std::nullopt;
      use.reader = *node;
    } else {
      return std::nullopt;
    }
    for (; at < steps.size() && use.names.size() < 2; ++at) {
      const hcl::Expr& step = *steps[at];
      const bool is_named = step.kind == hcl::ExprKind::attribute || step.operands[1].kind == hcl::ExprKind::string;
      const std::string& name = step.kind == hcl::ExprKind::attribute ? step.text : step.operands[1].text;
      if (use.names.empty() && !holds_outputs(name)) {
        if (is_named && workspace_.argument(use.reader, "for_each") != nullptr) use.key = name;
      } else {
        use.names.emplace_back(is_named ? name : kEveryOutput);
        use.optional = step.kind == hcl::ExprKind::call;
      }
    }
    return use;
  }

  static bool holds_outputs(std::string_view attribute) {
    return attribute == "outputs" || attribute == "values" || attribute == "nonsensitive_values";
  }

  const Workspace& workspace_;
  const Module& module_;
  // The locals that only give another name to a reader or to its outputs, with their expressions.
  std::map<std::string, std::pair<const hcl::Expr*, Use>, std::less<>> aliases_;
};

class UnreadStates {
 public:
  UnreadStates(const Workspace& workspace, LinkKeys& keys) : workspace_(workspace), keys_(keys) {
    for (const ProducerKey& key : keys.producer_keys) own_keys_.insert(key.key);
  }

  void add(NodeId node, const Address& address, const Backend& backend, bool is_sure) {
    const std::string directory = local_directory(workspace_);
    const StateLocation location = locate_state(backend, directory);
    UnreadReader& reader = keys_.unread_readers.emplace_back(UnreadReader{address, node, to_string(location), {}});
    const TakenOutputs outputs = outputs_taken(node, address);
    const bool has_defaults = workspace_.argument(node, "defaults") != nullptr;
    const auto add_key = [&](const std::string& key, LinkEvidence evidence, int rank) {
      reader.keys.push_back({.key = key, .evidence = evidence, .rank = rank});
      for (const auto& [path, optional] : outputs) {
        const AttributePath steps = parse_attribute_path(path);
        const std::string output = steps.size() > 1 ? std::get<std::string>(steps[1]) : kEveryOutput;
        reader.keys.push_back({.key = key,
                               .argument = path,
                               .evidence = evidence,
                               .rank = rank,
                               .output = output,
                               .optional = optional || has_defaults || !is_sure || is_unknown(reader.location)});
      }
    };
    add_key(key_of(location), LinkEvidence::backend, 1);
    for (const std::string& pattern : patterns_of_reader(backend, directory)) {
      if (!own_keys_.contains(pattern)) add_key(pattern, LinkEvidence::partial_backend, 2);
    }
  }

 private:
  TakenOutputs outputs_taken(NodeId node, const Address& address) {
    const std::string all = address.type == "tfe_outputs" ? "values" : "outputs";
    // Only source tells which outputs are used. A block that just a graph gives is not even in a module.
    const Declaration* declaration = workspace_.declaration(node);
    if (declaration == nullptr || declaration->source == nullptr) return {{all, true}};
    const std::size_t module = workspace_.blocks[node].module;
    const auto [uses, is_new] = uses_.try_emplace(module);
    if (is_new) uses->second = OutputUses(workspace_, workspace_.configuration.modules[module]).find();
    TakenOutputs outputs;
    for (const OutputUses::Use& use : uses->second) {
      const bool is_any_key = use.key == InstanceKey() || address.key == InstanceKey();
      if (use.reader != node || (!is_any_key && use.key != address.key)) continue;
      if (use.names.size() < 2 || use.names[1] == kEveryOutput) {
        outputs[all] = true;
      } else {
        // A computed key may never come to this instance.
        const bool optional = use.optional || use.key != address.key;
        bool& is_optional = outputs.try_emplace(with_name(use.names[0], use.names[1]), true).first->second;
        is_optional = is_optional && optional;
      }
    }
    return outputs;
  }

  const Workspace& workspace_;
  LinkKeys& keys_;
  std::set<std::string> own_keys_;                            // no workspace is guessed to read itself
  std::map<std::size_t, std::vector<OutputUses::Use>> uses_;  // by module
};

}  // namespace

void link_unread_states(const Workspace& workspace, const DeclaredGraph& graph, LinkKeys& keys) {
  std::set<NodeId> unread;
  for (NodeId id{}; id < workspace.blocks.size(); ++id) {
    if (is_state_reader(workspace.address(id))) unread.insert(id);
  }
  for (const RecordedInstance& instance : workspace.instances) unread.erase(instance.node);
  if (unread.empty()) return;
  // Where a whole plan or a state lacks a reader, its `count` is 0 unless the source shows otherwise.
  const bool is_whole = (has_input(workspace, Origin::plan) || has_input(workspace, Origin::state)) &&
                        !workspace.errored && workspace.complete;
  UnreadStates states(workspace, keys);
  const auto add = [&](NodeId node, const Address& address, Evaluator& evaluator, bool is_sure) {
    if (!is_sure && is_whole) return;
    states.add(node, address, evaluate_backend(address, workspace.declaration(node)->source->body, evaluator), is_sure);
  };
  for (const NodeId node : visit_declared_instances(workspace, graph, {unread.begin(), unread.end()}, add)) {
    if (!is_whole) states.add(node, workspace.address(node), {}, false);
  }
}

}  // namespace tfreach::ingest
