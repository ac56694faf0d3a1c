#include "ingest/analysis/flow/passed_inference.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "ingest/analysis/flow/keys.hpp"
#include "ingest/analysis/flow/value_index.hpp"

namespace tfreach::ingest {
namespace {

// One passed string, number or boolean.
struct PassedScalar {
  const PassedPart* part = nullptr;
  std::string path;       // from the variable's name on
  std::string attribute;  // of the reader
  std::string_view text;
};

class PassedInference {
 public:
  PassedInference(const Workspace& workspace, const PassedParts& passed, FlowSink& sink)
      : workspace_(workspace), sink_(sink) {
    for (const auto& entry : passed) {
      std::vector<PassedScalar>& scalars = by_variable_[entry.first];
      for (const PassedPart& part : entry.second) {
        const std::string outer = to_string(starting_with(entry.first, part.within));
        if (part.value.is_null()) scalars.push_back({&part, outer, part.attribute, ""});
        AttributePath path = starting_with(entry.first, part.within);
        for_each_scalar(part.value, path, [&](const AttributePath& steps, Json scalar) {
          const std::string inner = part.is_copy ? to_string(steps) : outer;
          scalars.push_back({&part, inner, part.attribute + inner.substr(outer.size()), scalar.text()});
        });
      }
      for (const PassedScalar& scalar : scalars) {
        if (scalar.text.size() < kShortestTellingText) continue;
        index_.add(scalar.text);
        by_text_.emplace(scalar.text, &scalar);
      }
    }
  }

  void infer_instance(InstanceId id) {
    const NodeId node = workspace_.instances[id].node;
    const Declaration* declaration = workspace_.declaration(node);
    const InstanceValues& values = workspace_.values[id];
    // The planned values are made from the variables that the plan records. The state's may be from older ones.
    for (const auto& [name, value] : (values.after.is_object() ? values.after : values.before).members()) {
      std::vector<const BlockArgument*> arguments;
      if (declaration != nullptr) {
        for (const BlockArgument& argument : declaration->arguments) {
          if (argument.kind == LabelKind::reference && root_of(argument.name) == name) arguments.push_back(&argument);
        }
        // A plan leaves dynamic blocks out of its configuration.
        const bool may_be_dynamic = !value.items().empty() && value.items()[0].is_object();
        if (arguments.empty() && !may_be_dynamic) continue;
      }
      infer(id, node, std::string(name), value, arguments);
    }
  }

  void infer_output(NodeId node, const std::string& name, Json value) {
    std::vector<const BlockArgument*> arguments;
    if (const BlockArgument* argument = workspace_.argument(node, "value")) arguments.push_back(argument);
    infer(node, node, with_name("outputs", name), value, arguments);
  }

  // An instance whose key is a passed value, which its `for_each` reads, gets another key with another value.
  void add_key_flows() {
    std::map<FlowEnd, std::vector<Flow>> read;  // by the node of the `for_each`, or a wide value
    for (const Flow& flow : sink_.flows) {
      const bool may_give_keys = flow.kind == FlowKind::for_each || flow.kind == FlowKind::wide;
      if (may_give_keys && !flow.producer.is_instance() && !flow.unknown_only) read[flow.consumer].push_back(flow);
    }
    for (auto& [consumer, flows] : read) {
      for (std::size_t at = 0, count = flows.size(); at < count; ++at) {
        const auto wide = flows[at].producer.is_wide_value() ? read.find(flows[at].producer) : read.end();
        if (wide != read.end()) flows.insert(flows.end(), wide->second.begin(), wide->second.end());
      }
    }
    if (read.empty()) return;
    for_each_text_key(workspace_, [&](InstanceId instance, NodeId repeated, const std::string& key) {
      const auto flows = read.find(repeated);
      if (flows == read.end()) return;
      for (const auto& [value, scalar] : scalars_in(key)) {
        const auto flow = std::ranges::find_if(flows->second, [&, one = scalar](const Flow& other) {
          return other.producer == one->part->reader && is_within(one->attribute, other.attribute);
        });
        if (flow == flows->second.end()) continue;
        sink_.add(instance, "each.key", FlowKind::key, sink_.traces().attribute(flow->producer, scalar->attribute),
                  value == key ? flow->evidence : Evidence::mentioned);
      }
    });
  }

 private:
  std::vector<std::pair<std::string_view, const PassedScalar*>> scalars_in(std::string_view text) const {
    std::vector<std::pair<std::string_view, const PassedScalar*>> scalars;
    for (const TextIndex::Occurrence& found : index_.find_in(text)) {
      const auto [first, last] = by_text_.equal_range(found.value);
      scalars.insert(scalars.end(), first, last);
    }
    return scalars;
  }

  void infer(FlowEnd consumer, NodeId node, const std::string& path, Json value,
             const std::vector<const BlockArgument*>& arguments) {
    const auto add = [&](const std::string& argument, const PassedScalar& scalar, Evidence evidence,
                         Looseness looseness) {
      const Trace trace = sink_.traces().attribute(scalar.part->reader, scalar.attribute);
      sink_.add(consumer, argument, consumer.is_node() ? FlowKind::output : FlowKind::value,
                trace.loosened(scalar.part->is_lossy ? kLossy : looseness), evidence);
    };
    const std::vector<const PassedScalar*> referred = referred_by(node, arguments);
    // Through a local, a module or `each`, any passed value may arrive without a reference that shows it.
    const bool may_hold_any =
        arguments.empty() || std::ranges::any_of(arguments, [&](const BlockArgument* argument) {
          return argument->uses_each_value || argument->uses_key ||
                 std::ranges::any_of(argument->references, [&](const Reference& reference) {
                   return !is_resource_kind(reference.subject.kind) && !is_root_variable(node, reference);
                 });
        });
    std::set<const PassedScalar*> seen;
    std::vector<Leaf> leaves;
    collect_strings(value, path, leaves);
    for (const Leaf& leaf : leaves) {
      for (const auto& [text, scalar] : scalars_in(leaf.text)) {
        const bool is_referred = std::ranges::binary_search(referred, scalar);
        const bool is_telling = text == leaf.text || !identifiers_in(text).empty();
        if (!is_referred && !(may_hold_any && is_telling)) continue;
        add(leaf.path, *scalar, is_referred ? Evidence::reference : Evidence::value, kExact);
        seen.insert(scalar);
      }
    }
    // What is referred to and not seen may have been changed past recognition, unless another part was picked.
    const bool is_explained = std::ranges::any_of(referred, [&](const auto* scalar) { return seen.contains(scalar); });
    for (const PassedScalar* scalar : referred) {
      if (!is_explained || scalar->text.size() < kShortestTellingText) add(path, *scalar, Evidence::reference, kLossy);
    }
  }

  bool is_root_variable(NodeId node, const Reference& reference) const {
    return reference.subject.kind == NodeKind::variable && workspace_.address(node).module.empty();
  }

  // The scalars that the arguments name as parts of root variables, sorted.
  std::vector<const PassedScalar*> referred_by(NodeId node, const std::vector<const BlockArgument*>& arguments) const {
    std::vector<const PassedScalar*> referred;
    for (const BlockArgument* argument : arguments) {
      for (const Reference& reference : argument->references) {
        const auto scalars = by_variable_.find(reference.subject.name);
        if (!is_root_variable(node, reference) || scalars == by_variable_.end()) continue;
        const std::string read = to_string(starting_with(reference.subject.name, reference.rest));
        for (const PassedScalar& scalar : scalars->second) {
          if (overlaps(scalar.path, read)) referred.push_back(&scalar);
        }
      }
    }
    std::ranges::sort(referred);
    return referred;
  }

  const Workspace& workspace_;
  FlowSink& sink_;
  std::map<std::string, std::vector<PassedScalar>> by_variable_;
  TextIndex index_;
  std::multimap<std::string_view, const PassedScalar*> by_text_;
};

}  // namespace

void complete_passed_flows(const Workspace& workspace, const PassedParts& passed, const Evaluated& evaluated,
                           FlowSink& sink) {
  if (passed.empty()) return;
  PassedInference inference(workspace, passed, sink);
  for (const Block& block : workspace.blocks) {
    for (const InstanceId id : block.instances) {
      if (!evaluated.instances[id]) inference.infer_instance(id);
    }
  }
  for (const auto& [name, output] : workspace.outputs) {
    const std::optional<NodeId> node = workspace.find_node({{}, NodeKind::output, "", name});
    if (node && !evaluated.outputs[*node]) inference.infer_output(*node, name, output.value);
  }
  inference.add_key_flows();
  // Another workspace's outputs arrive known.
  std::erase_if(sink.flows, [](const Flow& flow) { return flow.producer.is_node() && flow.unknown_only; });
}

}  // namespace tfreach::ingest
