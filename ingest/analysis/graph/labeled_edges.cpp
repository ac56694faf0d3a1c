#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/analysis/graph/nodes.hpp"
#include "schema/reduction.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kMaxUnresolvedWarnings = 20;

// Edges to all that a module holds wait until all of it is known.
struct WholeModuleReference {
  NodeId dependent = 0;
  NodeId call = 0;
  Label label;
};

bool is_input(const Declaration& declaration, const BlockArgument& argument) {
  return declaration.address.kind == NodeKind::module && argument.kind == LabelKind::reference &&
         argument.name != "source" && argument.name != "version" && root_of(argument.name) != "providers" &&
         root_of(argument.name) != "lifecycle";
}

// The output that a reference to a module call selects, if it selects one.
const std::string* output_name(const Reference& reference) {
  if (reference.subject.kind != NodeKind::module || reference.rest.empty()) return nullptr;
  return std::get_if<std::string>(&reference.rest.front());
}

ModulePath child_path(const Module& module, const Address& call) {
  return module_of_call(address_in(module.path, call));
}

class EdgeLabeler {
 public:
  explicit EdgeLabeler(Draft& draft) : draft_(draft), blocks_(add_declared_nodes(draft)) {
    for (const std::vector<NodeId>& nodes : blocks_) {
      for (const NodeId node : nodes) vouch_for(node);
    }
  }

  Declared run(const std::vector<StepGraph>& graphs) && {
    const std::vector<Module>& modules = draft_.configuration.modules;
    declared_.from_source = !modules.empty();
    for (std::size_t index = 0; index < modules.size(); ++index) {
      const Module& module = modules[index];
      if (module.origin != Origin::source) declared_.from_source = false;
      for (std::size_t block = 0; block < module.declarations.size(); ++block) {
        label_block(module, module.declarations[block], blocks_[index][block]);
      }
    }
    if (unresolved_ > kMaxUnresolvedWarnings) {
      draft_.warn("unresolved-reference",
                  fmt::format("{} more references name nothing declared", unresolved_ - kMaxUnresolvedWarnings));
    }
    for (const StepGraph& graph : graphs) add_graph_nodes(draft_, graph);
    const Digraph contents = wire_module_entries(draft_);
    vouch_for_undescribed();
    label_whole_modules(contents);
    return std::move(declared_);
  }

 private:
  NodeId vouch_for(NodeId node) {
    if (node >= declared_.nodes.size()) declared_.nodes.resize(node + 1);
    declared_.nodes[node] = true;
    return node;
  }

  // Nothing says that what a graph names, or what a state has in an undescribed module, is no longer declared.
  void vouch_for_undescribed() {
    const std::vector<Node>& nodes = draft_.snapshot.nodes;
    declared_.nodes.resize(nodes.size());
    for (NodeId node = 0; node < nodes.size(); ++node) {
      if (!declared_.nodes[node] && !would_be_declared(draft_.configuration, nodes[node].address)) vouch_for(node);
    }
  }

  void label_block(const Module& module, const Declaration& declaration, NodeId node) {
    const Address& address = declaration.address;
    const Origin origin = origin_of(module, declaration);
    if (origin != Origin::source) declared_.from_source = false;
    if (address.kind == NodeKind::module && !module.children.contains(address.name)) declared_.from_source = false;
    for (const BlockArgument& argument : declaration.arguments) {
      if (argument.references.empty()) continue;
      const NodeId dependent = is_input(declaration, argument) ? input_variable(module, address, argument) : node;
      label_argument(argument.in_root_module ? draft_.configuration.modules.front() : module, origin, dependent,
                     argument);
    }
    if (declaration.provider) {
      const NodeId provider = vouch_for(draft_.add_node(without_keys(*declaration.provider), module.origin));
      draft_.add_label(node, provider, {LabelKind::provider, "provider", "", declaration.place, origin});
    }
    if (!declaration.check.empty()) {
      const NodeId check = draft_.add_node({module.path, NodeKind::check, "", declaration.check}, module.origin);
      draft_.add_label(vouch_for(check), node, {LabelKind::condition, "data", "", declaration.place, module.origin});
    }
  }

  NodeId input_variable(const Module& module, const Address& call, const BlockArgument& input) {
    const Address variable{child_path(module, call), NodeKind::variable, "", input.name};
    return vouch_for(draft_.add_node(variable, module.origin));
  }

  void label_argument(const Module& module, Origin origin, NodeId dependent, const BlockArgument& argument) {
    std::set<std::tuple<std::string_view, std::string_view, int>> seen;
    for (const Reference& reference : argument.references) {
      if (!seen.emplace(reference.text, reference.argument, reference.line).second) continue;
      Label label{argument.kind, reference.argument.empty() ? argument.name : reference.argument, reference.text,
                  argument.place, origin};
      if (reference.line != 0) label.place.line = reference.line;
      const std::optional<NodeId> dependency = resolve(module, origin, reference);
      if (!dependency) {
        report_unresolved(module, label);
      } else if (reference.subject.kind == NodeKind::module && output_name(reference) == nullptr) {
        label.approximate = origin == Origin::plan && label.kind != LabelKind::depends_on;
        whole_modules_.push_back({dependent, *dependency, std::move(label)});
      } else if (*dependency != dependent || is_cycle_of_one(dependent, label)) {
        draft_.add_label(dependent, *dependency, std::move(label));
      }
    }
  }

  // A validation may name its variable and a provisioner its resource. Elsewhere it fails the plan.
  bool is_cycle_of_one(NodeId node, const Label& label) const {
    if (label.origin == Origin::plan && !draft_.snapshot.errored) return false;
    return draft_.snapshot.nodes[node].address.kind != NodeKind::variable && label.kind != LabelKind::provisioner;
  }

  std::optional<NodeId> resolve(const Module& module, Origin origin, const Reference& reference) {
    const std::optional<NodeId> subject = resolve(origin, address_in(module.path, reference.subject));
    const std::string* output = output_name(reference);
    if (!subject || output == nullptr) return subject;
    const Address address{child_path(module, reference.subject), NodeKind::output, "", *output};
    const auto child = module.children.find(reference.subject.name);
    if (child == module.children.end()) return vouch_for(draft_.add_node(address, module.origin));
    return resolve(origin == Origin::plan ? origin : draft_.configuration.modules[child->second].origin, address);
  }

  // Terraform checked a plan's references, so they name something even where the plan omits it, as it does locals.
  std::optional<NodeId> resolve(Origin described_by, const Address& address) {
    if (described_by != Origin::source) return vouch_for(draft_.add_node(address, described_by));
    const std::optional<NodeId> node = draft_.find_node(address);
    return node && *node < declared_.nodes.size() && declared_.nodes[*node] ? node : std::nullopt;
  }

  void report_unresolved(const Module& module, const Label& label) {
    if (++unresolved_ > kMaxUnresolvedWarnings) return;
    const Place& place = label.place;
    draft_.warn("unresolved-reference",
                fmt::format("{}{} names nothing declared in {}, so that dependency is missing",
                            place.file.empty() ? "" : fmt::format("{}:{}: ", place.file, place.line), label.reference,
                            module.path.empty() ? "the root module" : to_string(module.path)));
  }

  std::vector<Vertex> everything_in(NodeId call, const Digraph& contents) const {
    std::vector<Vertex> inside{call};
    for (std::size_t next = 0; next < inside.size(); ++next) {
      for (const Vertex node : contents[inside[next]]) {
        if (declared_.nodes[node]) inside.push_back(node);
      }
    }
    return inside;
  }

  void label_whole_modules(const Digraph& contents) {
    // Terraform planned, so there is no cycle: where a plan's reference would make one, it means less than the whole.
    std::vector<Proposal> planned;
    std::vector<const Label*> labels;
    for (const auto& [dependent, call, label] : whole_modules_) {
      if (label.origin == Origin::source) {
        for (const Vertex node : everything_in(call, contents)) draft_.add_label(dependent, node, label);
      } else {
        planned.push_back({dependent, everything_in(call, contents)});
        labels.push_back(&label);
      }
    }
    if (planned.empty()) return;
    drop_cycle_makers(digraph_of(draft_.snapshot), planned);
    for (std::size_t index = 0; index < planned.size(); ++index) {
      for (const Vertex node : planned[index].to) draft_.add_label(planned[index].from, node, *labels[index]);
    }
  }

  Draft& draft_;
  std::vector<std::vector<NodeId>> blocks_;
  Declared declared_;
  std::vector<WholeModuleReference> whole_modules_;
  std::size_t unresolved_ = 0;
};

}  // namespace

Declared declare_graph(Draft& draft, const std::vector<StepGraph>& graphs) { return EdgeLabeler(draft).run(graphs); }

}  // namespace tfreach::ingest
