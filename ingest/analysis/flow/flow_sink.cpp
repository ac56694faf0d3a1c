#include "ingest/analysis/flow/flow_sink.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kWide = 32;             // more sources than this make a wide value
constexpr std::size_t kLatestWideValues = 4;  // that a new one is compared with
constexpr std::size_t kMaxOwnSources = 8;     // that a consumer may have beside a wide value that it reuses
constexpr std::size_t kMaxParts = 256;        // a larger argument gets no flow for each part
constexpr std::size_t kMaxCopiedParts = 16;   // the same for a plain copy of an attribute
constexpr std::string_view kSomePart = "[*]";

// Whether a trace is large enough to be flattened once for all consumers. One that only joins a large trace with a
// little more is not: each consumer makes such a join of its own, and it is the large part that they share.
bool is_shareable(const TraceNode& node) {
  const auto is_large = [](const TraceNode* part) { return part->weight > kWide; };
  return node.weight > kWide &&
         (node.parts.size() > kWide || std::none_of(node.parts.begin(), node.parts.end(), is_large));
}

// The looseness of an attribute that arrives by two ways. It has only the bits that both ways have, except that two
// ways which are loose for different reasons do not add up to an exact one.
std::uint8_t tighter(std::uint8_t a, std::uint8_t b) {
  if (((a ^ b) & kMentioned) != 0 && (a | kMentioned) == (b | kMentioned)) return a & b;
  return a == kExact || b == kExact ? std::uint8_t{kExact} : static_cast<std::uint8_t>((a & b) | kLossy);
}

bool is_within_any(std::string_view path, std::span<const std::string> outers) {
  return std::any_of(outers.begin(), outers.end(), [&](const std::string& outer) { return is_within(path, outer); });
}

// What changes an argument although `ignore_changes` names it: Terraform does not ignore a map while that map is wholly
// unknown. It does ignore an object. A `terraform_data` holds whichever it is given, but for any other type the
// provider's schema decides, so there the trace is only mentioned.
Trace past_ignore_changes(const Workspace& workspace, FlowEnd consumer, const Value& value) {
  if (!value.is(Value::Kind::map) || !consumer.is_instance()) return {};
  if (workspace.instances[consumer.instance()].address.type != "terraform_data")
    return value.shape().loosened(kMentioned).loosened(kUnknownOnly);
  if (value.is_object()) return {};
  Trace typed;
  for (const Cause& cause : value.causes()) typed |= cause.left.typed ? cause.trace : Trace();
  return typed.loosened(value.type().is_vague() ? kMentioned : kExact).loosened(kUnknownOnly);
}

}  // namespace

Trace FlowSink::any_change(std::span<const InstanceId> instances) {
  std::vector<Trace> all;
  for (const InstanceId instance : instances) all.push_back(traces_.attribute(instance, ""));
  return Trace::join(all);
}

// Flattens a trace to its attributes. Given a consumer, it puts wide values in place of the large parts.
FlowSink::Sources FlowSink::sources_of(const TraceNode* root, std::optional<FlowEnd> consumer) {
  Sources found;
  std::set<std::pair<const TraceNode*, std::uint8_t>> seen;
  std::vector<std::pair<const TraceNode*, std::uint8_t>> stack{{root, kExact}};
  while (!stack.empty()) {
    const auto [node, outer] = stack.back();
    stack.pop_back();
    if (node->parts.empty()) {
      if (!node->unresolved && node->impurity == Impurity::none) found.push_back({node->producer, node->path, outer});
    } else if (!seen.emplace(node, outer).second) {
      continue;
    } else if (consumer && is_shareable(*node)) {
      for (const Source& source : shared_sources(node, *consumer)) found.emplace_back(source).looseness |= outer;
    } else {
      for (const TraceNode* part : node->parts) stack.emplace_back(part, outer | node->looseness);
    }
  }
  std::sort(found.begin(), found.end());
  Sources distinct;
  for (const Source& source : found) {
    if (distinct.empty() || distinct.back().producer != source.producer ||
        distinct.back().attribute != source.attribute) {
      distinct.push_back(source);
    } else {
      distinct.back().looseness = tighter(distinct.back().looseness, source.looseness);
    }
  }
  return distinct;
}

const FlowSink::Sources& FlowSink::shared_sources(const TraceNode* node, FlowEnd consumer) {
  if (const auto known = shared_.find(node); known != shared_.end()) return known->second;
  Sources sources = sources_of(node, std::nullopt);
  if (sources.size() > kWide) sources = through_wide_value(std::move(sources), consumer);
  return shared_.emplace(node, std::move(sources)).first->second;
}

// Returns a wide value, after the few sources that it does not stand for.
FlowSink::Sources FlowSink::through_wide_value(Sources sources, FlowEnd consumer) {
  for (WideValue& wide : latest_) {
    Sources common;
    std::set_intersection(sources.begin(), sources.end(), wide.sources.begin(), wide.sources.end(),
                          std::back_inserter(common));
    if (common.size() <= kWide || sources.size() - common.size() > kMaxOwnSources) continue;
    // The earlier consumer had sources of its own in it. What the two have in common will serve the next ones.
    if (common.size() < wide.sources.size()) wide = add_wide_value(std::move(common), consumer);
    Sources own;
    std::set_difference(sources.begin(), sources.end(), wide.sources.begin(), wide.sources.end(),
                        std::back_inserter(own));
    own.push_back({wide.id});
    return own;
  }
  if (latest_.size() == kLatestWideValues) latest_.pop_back();
  latest_.push_front(add_wide_value(std::move(sources), consumer));
  return {{latest_.front().id}};
}

// It is named after its first consumer, so that it keeps its id from one ingest to the next.
FlowSink::WideValue FlowSink::add_wide_value(Sources sources, FlowEnd consumer) {
  const std::string name = to_string(consumer.is_node() ? workspace_.address(consumer.node())
                                                        : workspace_.instances[consumer.instance()].address);
  const WideValueId id = wide_values.next_id();
  wide_values.push_back(fmt::format("(value {} of {})", ++wide_names_[name], name));
  add_flows(id, "", FlowKind::wide, Evidence::evaluated, sources);
  return {id, std::move(sources)};
}

void FlowSink::add_flows(FlowEnd consumer, const std::string& argument, FlowKind kind, Evidence evidence,
                         const Sources& sources) {
  for (const Source& source : sources) {
    const bool mentioned = (source.looseness & kMentioned) != 0;
    flows.push_back({.consumer = consumer,
                     .argument = argument,
                     .producer = source.producer,
                     .attribute = std::string(source.attribute),
                     .kind = kind,
                     .evidence = mentioned ? std::max(evidence, Evidence::mentioned) : evidence,
                     .unknown_only = (source.looseness & kUnknownOnly) != 0,
                     .lossy = (source.looseness & kLossy) != 0});
  }
}

void FlowSink::add(FlowEnd consumer, const std::string& argument, FlowKind kind, Trace trace, Evidence evidence) {
  if (trace) add_flows(consumer, argument, kind, evidence, sources_of(trace.node(), consumer));
}

void FlowSink::add_value(FlowEnd consumer, const std::string& argument, FlowKind kind, const Value& value,
                         std::span<const std::string> ignored, Evidence evidence) {
  if (!value.deep()) return;
  const bool named = kind == FlowKind::value && std::find(ignored.begin(), ignored.end(), argument) != ignored.end();
  if (is_within_any(argument, ignored)) kind = FlowKind::ignored;
  if (const Trace escaping = named ? past_ignore_changes(workspace_, consumer, value) : Trace()) {
    add(consumer, argument, FlowKind::value, escaping, evidence);
  } else {
    add(consumer, argument, kind, value.shape(), evidence);
  }
  if (!value.is_collection()) return;
  // An output has one consumer, and other workspaces read single parts of it.
  const bool splits = kind == FlowKind::output || value.size() <= (value.is_attribute() ? kMaxCopiedParts : kMaxParts);
  const Value bare = value.bare();
  if (!splits) {
    add(consumer, argument + std::string(kSomePart), kind, bare.deep(), evidence);
    if (consumer.is_instance()) unsplit_[consumer.instance()].push_back(argument);
    return;
  }
  for (std::size_t index = 0; index < bare.length(); ++index) {
    const Value part = bare.at(index);
    if (!part.deep()) continue;
    add_value(consumer,
              bare.is_sequence() ? with_index(argument, static_cast<std::int64_t>(index))
                                 : with_name(argument, bare.key(index)),
              kind, part, ignored, evidence);
  }
}

// Whoever reads a part of an argument that was not split may be reading the part that changes.
void FlowSink::finish() {
  for (std::size_t index = 0, count = flows.size(); index < count; ++index) {
    if (!flows[index].producer.is_instance()) continue;
    const auto arguments = unsplit_.find(flows[index].producer.instance());
    if (arguments == unsplit_.end()) continue;
    for (const std::string& argument : arguments->second) {
      const std::string& read = flows[index].attribute;
      if (!is_within(read, argument) || read == argument || read == argument + std::string(kShapeStep)) continue;
      Flow flow = flows[index];
      flow.attribute = argument + std::string(kSomePart);
      flow.evidence = std::max(flow.evidence, Evidence::mentioned);
      flows.push_back(std::move(flow));
    }
  }
}

}  // namespace tfreach::ingest
