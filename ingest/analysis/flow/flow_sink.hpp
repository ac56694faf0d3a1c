#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ingest/language/value.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// Turns traces into flows.
class FlowSink {
 public:
  explicit FlowSink(const Workspace& workspace) : workspace_(workspace) {}

  TraceArena& traces() { return traces_; }

  // What any planned change to one of these instances changes.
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
  };

  std::vector<Source> sources_of(const TraceNode* root, const std::string* wide_name);
  const std::vector<Source>& shared_sources(const TraceNode* node, const std::string& wide_name);
  void add_flows(FlowEnd consumer, const std::string& argument, FlowKind kind, Evidence evidence,
                 const std::vector<Source>& sources);

  const Workspace& workspace_;
  TraceArena traces_;
  std::unordered_map<const TraceNode*, std::vector<Source>> shared_;
  std::unordered_map<std::string, int> wide_names_;
  // The arguments that are too large to have a flow for each part.
  std::unordered_map<InstanceId, std::vector<std::string>> unsplit_;
};

}  // namespace tfreach::ingest
