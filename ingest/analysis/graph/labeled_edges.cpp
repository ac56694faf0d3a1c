#include <fmt/core.h>

#include <set>
#include <tuple>

#include "ingest/analysis/graph/edges.hpp"
#include "ingest/workspace/blocks.hpp"
#include "schema/reduction.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kMaxUnresolvedWarnings = 20;

// Edges to all that a module holds come last, since they may have to give way to the others.
struct WholeModuleReference {
  NodeId dependent;
  NodeId call;
  Label label;
};

class EdgeLabeler {
 public:
  explicit EdgeLabeler(const Workspace& workspace)
      : workspace_(workspace), edges_(workspace.blocks.size()), contents_(workspace.blocks.size()) {}

  Edges run() && {
    const std::vector<Module>& modules = workspace_.configuration.modules;
    edges_.from_source = !modules.empty();
    for (const Module& module : modules) {
      if (module.origin != Origin::source) edges_.from_source = false;
      for (const Declaration& declaration : module.declarations) label_block(module, declaration);
    }
    if (unresolved_ > kMaxUnresolvedWarnings) {
      warn(fmt::format("{} more references name nothing declared", unresolved_ - kMaxUnresolvedWarnings));
    }
    label_module_entries();
    label_whole_modules();
    return std::move(edges_);
  }

 private:
  // For an address that index_blocks has added.
  NodeId node_at(const Address& address) const { return workspace_.find_node(address).value(); }

  void warn(std::string message) { edges_.warnings.push_back({"unresolved-reference", std::move(message)}); }

  void label_block(const Module& module, const Declaration& declaration) {
    const Address& address = declaration.address;
    const NodeId node = node_at(address_in(module.path, address));
    const Origin origin = origin_of(module, declaration);
    const bool lacks_module = address.kind == NodeKind::module && !module.children.contains(address.name);
    if (origin != Origin::source || lacks_module) edges_.from_source = false;
    for (const BlockArgument& argument : declaration.arguments) {
      if (argument.references.empty()) continue;
      label_argument(
          argument.import_module ? workspace_.configuration.modules[*argument.import_module] : module, origin,
          address.kind == NodeKind::module ? node_at(receiver_of(module, declaration, argument)) : node, argument);
    }
    if (declaration.provider) {
      edges_.add_label(node, node_at(without_keys(*declaration.provider)),
                       {LabelKind::provider, "provider", "", declaration.place, origin});
    }
    if (!declaration.check.empty()) {
      edges_.add_label(node_at({module.path, NodeKind::check, "", declaration.check}), node,
                       {LabelKind::condition, "data", "", declaration.place, module.origin});
    }
  }

  void label_argument(const Module& module, Origin origin, NodeId dependent, const BlockArgument& argument) {
    std::set<std::tuple<std::string_view, std::string_view, int>> seen;
    for (const Reference& reference : argument.references) {
      if (!seen.emplace(reference.text, reference.argument, reference.line).second) continue;
      Label label{argument.kind, reference.argument.empty() ? argument.name : reference.argument, reference.text,
                  argument.place, origin};
      if (reference.line != 0) label.place.line = reference.line;
      const std::optional<NodeId> dependency = workspace_.find_node(target_of(workspace_, module, reference));
      if (!dependency || !workspace_.blocks[*dependency].is_declared) {
        report_unresolved(module, label);
      } else if (workspace_.address(*dependency).kind == NodeKind::module) {
        label.approximate = origin == Origin::plan && label.kind != LabelKind::depends_on;
        whole_modules_.push_back({dependent, *dependency, std::move(label)});
      } else if (*dependency != dependent || is_cycle_of_one(dependent, label)) {
        edges_.add_label(dependent, *dependency, std::move(label));
      }
    }
  }

  // A validation may name its own variable, and a provisioner its own resource. Any other block that names itself
  // fails the plan.
  bool is_cycle_of_one(NodeId node, const Label& label) const {
    if (label.origin == Origin::plan && !workspace_.errored) return false;
    return workspace_.address(node).kind != NodeKind::variable && label.kind != LabelKind::provisioner;
  }

  void report_unresolved(const Module& module, const Label& label) {
    if (++unresolved_ > kMaxUnresolvedWarnings) return;
    const Place& place = label.place;
    warn(fmt::format("{}{} names nothing declared in {}, so that dependency is missing",
                     place.file.empty() ? "" : fmt::format("{}:{}: ", place.file, place.line), label.reference,
                     module.path.empty() ? "the root module" : to_string(module.path)));
  }

  // Every block depends on the call of its module. A call has this entry node only: one node for both entry and exit
  // would make a false cycle out of a module that takes one of another's outputs and gives it an input.
  void label_module_entries() {
    for (NodeId node{}; node < workspace_.blocks.size(); ++node) {
      const Block& block = workspace_.blocks[node];
      if (block.address.module.empty()) continue;
      const NodeId call = node_at(call_of_module(block.address.module));
      const Declaration* declaration = workspace_.declaration(call);
      const Place place = declaration != nullptr ? declaration->place : Place();
      edges_.add_label(node, call, {.kind = LabelKind::module, .place = place, .origin = block.origin});
      if (block.is_declared) contents_[call].push_back(node);
    }
  }

  std::vector<Vertex> everything_in(NodeId call) const {
    std::vector<Vertex> inside{call};
    for (std::size_t next = 0; next < inside.size(); ++next) {
      const std::vector<Vertex>& more = contents_[inside[next]];
      inside.insert(inside.end(), more.begin(), more.end());
    }
    return inside;
  }

  void label_whole_modules() {
    // Terraform made the plan, so there is no cycle. Where a plan's reference to a module would close one, it must mean
    // only a part of the module.
    std::vector<Proposal> planned;
    std::vector<const Label*> labels;
    for (const auto& [dependent, call, label] : whole_modules_) {
      if (label.origin == Origin::source) {
        for (const Vertex node : everything_in(call)) edges_.add_label(dependent, NodeId(node), label);
      } else {
        planned.push_back({dependent, everything_in(call)});
        labels.push_back(&label);
      }
    }
    if (planned.empty()) return;
    drop_cycle_makers(edges_.digraph, planned);
    for (std::size_t index = 0; index < planned.size(); ++index) {
      for (const Vertex node : planned[index].to) {
        edges_.add_label(NodeId(planned[index].from), NodeId(node), *labels[index]);
      }
    }
  }

  const Workspace& workspace_;
  Edges edges_;
  Digraph contents_;  // for each module call, the declared blocks directly inside it
  std::vector<WholeModuleReference> whole_modules_;
  std::size_t unresolved_ = 0;
};

}  // namespace

Edges labeled_edges(const Workspace& workspace) { return EdgeLabeler(workspace).run(); }

}  // namespace tfreach::ingest
