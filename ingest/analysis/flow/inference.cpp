#include "ingest/analysis/flow/inference.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <set>

#include "ingest/analysis/flow/bare_dependencies.hpp"
#include "ingest/analysis/flow/faint_matches.hpp"
#include "ingest/analysis/flow/matching.hpp"
#include "ingest/analysis/flow/unseen_locals.hpp"
#include "schema/conventions.hpp"
#include "schema/identifier.hpp"

namespace tfreach::ingest {
namespace {

// What an argument holds in one instance.
struct Held {
  std::vector<Leaf> strings;
  std::vector<Leaf> counters;
  std::list<std::string> decoded;  // owns the strings that were in base64
  bool anything = false;           // it is not null or empty
  bool unknown = false;            // a plan has yet to create it

  // Whether what it was made from cannot be seen in it, as in a hash.
  bool is_encoded() const {
    constexpr std::size_t kShortestHash = 32;
    return unknown || std::any_of(strings.begin(), strings.end(), [](const Leaf& leaf) {
             return leaf.text.size() >= kShortestHash && leaf.text.find_first_of(" -.:_") == std::string_view::npos;
           });
  }

  bool has_document() const {
    return std::any_of(strings.begin(), strings.end(), [](const Leaf& leaf) { return is_document(leaf.text); });
  }
};

// `name` is the argument's dotted name, which passes through every element of a list of blocks.
void collect_argument(Json value, std::span<const PathStep> name, const std::string& path, Held& held) {
  if (name.empty()) {
    held.anything = held.anything || !value.text().empty() || !value.items().empty() || !value.members().empty();
    collect_counters(value, path, held.counters);
    const std::size_t first = held.strings.size();
    collect_strings(value, path, held.strings);
    for (std::size_t index = first, count = held.strings.size(); index < count; ++index) {
      if (auto text = base64_text(held.strings[index].text))
        held.strings.push_back({held.strings[index].path, held.decoded.emplace_back(std::move(*text))});
    }
    return;
  }
  for (std::size_t index = 0; index < value.items().size(); ++index) {
    collect_argument(value.items()[index], name, with_index(path, static_cast<std::int64_t>(index)), held);
  }
  const auto* step = std::get_if<std::string>(&name.front());
  if (step != nullptr && value.is_object())
    collect_argument(value[*step], name.subspan(1), with_name(path, *step), held);
}

struct Consumer {
  FlowEnd end;
  NodeId node;
  const Address& address;
  FlowKind kind = FlowKind::value;
};

class Inference {
 public:
  Inference(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph, ValueIndex& index,
            FlowSink& sink)
      : workspace_(workspace),
        facts_(facts),
        graph_(graph),
        sink_(sink),
        finder_(workspace, graph),
        reach_(workspace, graph),
        matcher_(workspace, reach_, index),
        unseen_locals_(workspace, reach_),
        traces_(workspace, sink.traces()) {}

  void infer_block(NodeId node, const std::vector<InstanceId>& instances) {
    std::set<NodeId>& explained = explained_by_block_[node];
    const ModulePath* module = nullptr;
    for (const InstanceId instance : instances) {
      const Address& address = workspace_.instances[instance].address;
      if (module == nullptr || *module != address.module) find_candidates(node, address.module);
      module = &address.module;
      const Consumer consumer{instance, node, address};
      const InstanceValues& values = workspace_.values[instance];
      const Json state = values.known();
      explained_.clear();
      for (const auto& [argument, candidates] : arguments_) {
        Held held{.unknown = !values.before.is_object() && holds_true(values.after_unknown[root_of(argument->name)])};
        collect_argument(state, parse_attribute_path(argument->name), "", held);
        const bool uses_own_key = argument->uses_key || argument->uses_each_value;
        infer_argument(consumer, argument->name, uses_own_key ? address.key : InstanceKey(), held, candidates);
      }
      infer_unlisted(consumer, state);
      explained.insert(explained_.begin(), explained_.end());
    }
    if (workspace_.address(node).kind == NodeKind::resource) infer_triggers(node, instances);
  }

  void infer_output(NodeId node) {
    const Address& address = workspace_.address(node);
    const Consumer consumer{node, node, address, FlowKind::output};
    const std::string path = with_name("outputs", address.name);
    const auto output = workspace_.outputs.find(address.name);
    Held held{.unknown = output == workspace_.outputs.end() || output->second.value.is_null()};
    if (!held.unknown) collect_argument(output->second.value, {}, path, held);
    const BlockArgument* value = workspace_.argument(node, "value");
    infer_argument(consumer, path, InstanceKey(), held,
                   value != nullptr ? finder_.of_argument(node, {}, *value) : finder_.of_order_edges(node, {}));
  }

 private:
  void find_candidates(NodeId node, const ModulePath& module) {
    arguments_.clear();
    ordered_ = finder_.of_order_edges(node, module);
    if (workspace_.declaration(node) == nullptr) {
      if (ordered_.all.empty() && !has_input(workspace_, Origin::dot)) {
        for (const NodeId nearest : reach_.nearest_to(node)) ordered_.all.push_back({nearest, module});
      }
      return;
    }
    for (const BlockArgument& argument : workspace_.declaration(node)->arguments) {
      if (argument.kind != LabelKind::reference || (argument.references.empty() && !argument.uses_each_value)) continue;
      Candidates candidates = finder_.of_argument(node, module, argument);
      if (!candidates.search_from.empty() || !candidates.all.empty())
        arguments_.emplace_back(&argument, std::move(candidates));
    }
  }

  void add_matches(const Consumer& consumer, const std::vector<ValueMatch>& matches) {
    for (const ValueMatch& match : matches) {
      const bool named =
          match.candidate != nullptr && match.candidate->route == Route::direct && !match.candidate->attribute.empty();
      sink_.add(consumer.end, match.leaf->path, consumer.kind,
                sink_.traces().attribute(match.holder->instance, match.attribute()),
                named ? Evidence::reference : Evidence::value);
      explained_.insert(match.holder->node);
    }
  }

  void add_attributes(const Consumer& consumer, const Leaf& leaf, InstanceId producer,
                      const std::vector<std::string_view>& names) {
    for (const std::string_view name : names)
      sink_.add(consumer.end, leaf.path, consumer.kind, sink_.traces().attribute(producer, std::string(name)),
                Evidence::value);
  }

  // A counter may come from an instance that another part of the argument matches: a version stands beside an id.
  void add_counters(const Consumer& consumer, const std::vector<Leaf>& counters,
                    const std::vector<ValueMatch>& matches) {
    if (counters.size() > ValueIndex::kCommon) return;
    for (const Leaf& counter : counters) {
      for (const ValueMatch& match : matches) {
        if (root_of(match.leaf->path) != root_of(counter.path)) continue;
        const InstanceId producer = match.holder->instance;
        add_attributes(consumer, counter, producer,
                       attributes_with_counter(workspace_, facts_, producer, counter.text));
      }
    }
  }

  // The last try for a candidate of an argument in which no value was found as it is.
  void add_faint_matches(const Consumer& consumer, const Held& held, const Candidate& candidate) {
    const auto instances = workspace_.instances_of(candidate.node);
    if (instances.size() > ValueIndex::kCommon || held.strings.size() > ValueIndex::kCommon) return;
    for (const InstanceId instance : instances) {
      if (!candidate.admits(workspace_.instances[instance].address)) continue;
      if (held.counters.size() == 1) {
        const Leaf& counter = held.counters.front();
        add_attributes(consumer, counter, instance,
                       attributes_with_counter(workspace_, facts_, instance, counter.text));
      }
      for (const Leaf& leaf : held.strings)
        add_attributes(consumer, leaf, instance, attributes_reworded_in(workspace_, instance, leaf.text));
    }
  }

  // `own_key` is the consumer's, if the argument may pick an instance by it.
  void infer_argument(const Consumer& consumer, const std::string& name, const InstanceKey& own_key, const Held& held,
                      const Candidates& candidates) {
    const Search search{
        .consumer = consumer.node, .address = consumer.address, .candidates = candidates, .is_listed = true};
    const auto matches = matcher_.match(search, held.strings);
    add_matches(consumer, matches);
    add_counters(consumer, held.counters, matches);
    if (!held.anything && !held.unknown) return;
    if (held.unknown && candidates.all.empty()) add_unseen_sources(consumer, name, candidates.unseen_locals);
    std::set<const Candidate*> matched;
    for (const ValueMatch& match : matches) matched.insert(match.candidate);
    const bool unexplained = matches.empty();
    for (const Candidate& candidate : candidates.all) {
      if (matched.contains(&candidate)) continue;
      // No value matches, so the candidate stays only where its value could have been changed past recognition: the
      // argument names the attribute itself, merges a data source's document into its own, or has no other explanation.
      const bool is_named = candidate.route == Route::direct && !candidate.attribute.empty();
      const bool is_merged = workspace_.address(candidate.node).kind == NodeKind::data && held.has_document();
      const bool is_best_guess = unexplained && (candidate.route != Route::selected || held.is_encoded());
      if (!is_named && !is_merged && !is_best_guess) {
        if (unexplained) add_faint_matches(consumer, held, candidate);
        continue;
      }
      sink_.add(consumer.end, name, consumer.kind, traces_.of(candidate, own_key).loosened(kLossy),
                candidate.route == Route::selected ? Evidence::graph : Evidence::reference);
      explained_.insert(candidate.node);
    }
  }

  void add_unseen_sources(const Consumer& consumer, const std::string& name, const std::vector<NodeId>& locals) {
    for (const NodeId local : locals) {
      for (const NodeId source : unseen_locals_.guess_sources(local, consumer.node)) {
        const Candidate candidate{.node = source, .module = consumer.address.module, .attribute = "id"};
        sink_.add(consumer.end, name, consumer.kind, traces_.of(candidate, consumer.address.key).loosened(kLossy),
                  Evidence::graph);
      }
    }
  }

  // What the configuration does not list: dynamic blocks, or everything where there is no configuration.
  void infer_unlisted(const Consumer& consumer, Json state) {
    const bool declared = workspace_.declaration(consumer.node) != nullptr;
    const bool may_look_up = !declared && consumer.address.kind == NodeKind::data;
    Held held;
    for (const auto& [name, value] : state.members()) {
      const bool is_block = value.is_object() || (!value.items().empty() && value.items()[0].is_object());
      if (declared && (!is_block || workspace_.argument(consumer.node, name) != nullptr)) continue;
      if (!follows(Convention::merged_tags, name)) collect_argument(value, {}, std::string(name), held);
    }
    auto matches = matcher_.match({consumer.node, consumer.address, ordered_}, held.strings);
    const auto is_given = [&](const Leaf& leaf) {
      return chooser_of(workspace_, facts_, consumer.end.instance(), leaf.path) != Chooser::provider;
    };
    if (!may_look_up || !keep_look_up(consumer, matches))
      std::erase_if(matches, [&](const ValueMatch& match) { return !is_given(*match.leaf); });
    drop_weak_matches(matches);
    add_matches(consumer, matches);
    if (matches.empty() || held.counters.size() > ValueIndex::kCommon) return;
    std::erase_if(held.counters, [&](const Leaf& counter) { return !is_given(counter); });
    add_counters(consumer, held.counters, matches);
  }

  // A data source that found a managed object has all of its values, and was given just one: the id if that is drawn at
  // random, and otherwise the name. Returns whether it found one.
  bool keep_look_up(const Consumer& consumer, std::vector<ValueMatch>& matches) const {
    const auto identity = std::find_if(matches.begin(), matches.end(), [&](const ValueMatch& match) {
      const Address& producer = workspace_.instances[match.holder->instance].address;
      return producer.kind == NodeKind::resource && producer.type == consumer.address.type &&
             follows(Convention::identity, match.leaf->path) && match.end - match.begin == match.leaf->text.size();
    });
    if (identity == matches.end()) return false;
    const auto name = std::find_if(matches.begin(), matches.end(), [&](const ValueMatch& match) {
      return match.holder->instance == identity->holder->instance && match.holder->standing == Standing::name &&
             !follows(Convention::identity, match.leaf->path);
    });
    const std::string_view id = workspace_.values[identity->holder->instance].known()["id"].text();
    ValueMatch given = name == matches.end() || is_drawn(shape_of(id, true)) ? *identity : *name;
    given.is_weak = false;
    matches = {given};
    return true;
  }

  // A weak match is believed only because a dependency must have some reason. Beside a better one, it is chance.
  void drop_weak_matches(std::vector<ValueMatch>& matches) {
    for (const ValueMatch& match : matches) {
      if (!match.is_weak) explained_.insert(match.holder->node);
    }
    std::erase_if(matches,
                  [&](const ValueMatch& match) { return match.is_weak && explained_.contains(match.holder->node); });
  }

  // A block with conditions may depend on anything through them, and one with source has its triggers evaluated.
  void infer_triggers(NodeId node, const std::vector<InstanceId>& instances) {
    const Declaration* declaration = workspace_.declaration(node);
    if (workspace_.blocks[node].has_conditions || (declaration != nullptr && declaration->source != nullptr)) return;
    std::set<NodeId>& explained = explained_by_block_[node];
    // A state lists what a data source depends on under the resources that read it.
    for (const Edge* edge : graph_.edges(node)) {
      if (declaration != nullptr || workspace_.address(edge->dependency).kind != NodeKind::data) continue;
      const std::set<NodeId>& read = explained_by_block_[edge->dependency];
      explained.insert(read.begin(), read.end());
    }
    add_guessed_triggers(workspace_, graph_, instances, explained, traces_, sink_);
  }

  const Workspace& workspace_;
  const ProviderFacts& facts_;
  const DeclaredGraph& graph_;
  FlowSink& sink_;
  CandidateFinder finder_;
  Reach reach_;
  Matcher matcher_;
  UnseenLocals unseen_locals_;
  CandidateTraces traces_;
  std::map<NodeId, std::set<NodeId>> explained_by_block_;  // the blocks that each is known to take a value from
  // For the block and module instance at hand.
  std::vector<std::pair<const BlockArgument*, Candidates>> arguments_;
  Candidates ordered_;          // those that only the graph shows
  std::set<NodeId> explained_;  // for the instance at hand
};

}  // namespace

bool infer_flows(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph,
                 const Evaluated& evaluated, ValueIndex& index, FlowSink& sink) {
  std::optional<Inference> inference;
  const auto started = [&]() -> Inference& {
    return inference ? *inference : inference.emplace(workspace, facts, graph, index, sink);
  };
  for (const NodeId node : graph.in_order()) {
    const Address& address = workspace.address(node);
    if (address.kind == NodeKind::output && address.module.empty() && !evaluated.outputs[node])
      started().infer_output(node);
    std::vector<InstanceId> instances;
    std::copy_if(workspace.instances_of(node).begin(), workspace.instances_of(node).end(),
                 std::back_inserter(instances), [&](InstanceId instance) { return !evaluated.instances[instance]; });
    if (!instances.empty()) started().infer_block(node, instances);
  }
  return inference.has_value();
}

}  // namespace tfreach::ingest
