#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "ingest/language/value.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// Turns traces into flows.
//
// A trace of many attributes becomes a *wide value*: the attributes flow into it once, and it flows into each consumer.
// Consumers mostly share the very trace, as the readers of one local do. But each instance that filters a list works
// out a trace of its own, with all the list's attributes and perhaps a few that only it reads. So a new wide value is
// made only if none of the latest ones has nearly the same sources.
class FlowSink {
 public:
  explicit FlowSink(const Workspace& workspace) : workspace_(workspace) {}

  TraceArena& traces() { return traces_; }

  // The trace of these instances as wholes, which any planned change to one of them reaches.
  Trace any_change(std::span<const InstanceId> instances);

  void add(FlowEnd consumer, const std::string& argument, FlowKind kind, Trace trace,
           Evidence evidence = Evidence::evaluated);

  // Adds a flow for each part of the value, so that a reader of one part of the argument is told apart from the others.
  // Parts within `ignored` paths get FlowKind::ignored.
  void add_value(FlowEnd consumer, const std::string& argument, FlowKind kind, const Value& value,
                 std::span<const std::string> ignored = {}, Evidence evidence = Evidence::evaluated);

  // Call it once, after the last flow.
  void finish();

  std::vector<Flow> flows;
  ById<WideValueId, std::string> wide_values;

 private:
  struct Source {
    FlowEnd producer;
    std::string_view attribute;
    std::uint8_t looseness = kExact;

    bool operator<(const Source& other) const {
      return producer == other.producer ? std::tie(attribute, looseness) < std::tie(other.attribute, other.looseness)
                                        : producer < other.producer;
    }
  };
  using Sources = std::vector<Source>;  // sorted

  struct WideValue {
    WideValueId id;
    Sources sources;
  };

  Sources sources_of(const TraceNode* root, std::optional<FlowEnd> consumer);
  const Sources& shared_sources(const TraceNode* node, FlowEnd consumer);
  Sources through_wide_value(Sources sources, FlowEnd consumer);
  WideValue add_wide_value(Sources sources, FlowEnd consumer);
  void add_flows(FlowEnd consumer, const std::string& argument, FlowKind kind, Evidence evidence,
                 const Sources& sources);

  const Workspace& workspace_;
  TraceArena traces_;
  std::unordered_map<const TraceNode*, Sources> shared_;
  std::deque<WideValue> latest_;                     // the newest first
  std::unordered_map<std::string, int> wide_names_;  // how many are named after each consumer
  // The arguments that are too large to have a flow for each part.
  std::unordered_map<InstanceId, std::vector<std::string>> unsplit_;
};

}  // namespace tfreach::ingest
