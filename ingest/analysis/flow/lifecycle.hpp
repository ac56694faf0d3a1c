#pragma once

#include <span>

#include "ingest/analysis/flow/flow_sink.hpp"
#include "ingest/analysis/flow/unaccounted.hpp"
#include "ingest/language/evaluation/evaluator.hpp"

// The flows of a `lifecycle` block. A function that takes a `resource` and `scopes` needs the resource's source, and
// all the instances of its module, evaluated to the end.
namespace tfreach::ingest {

// Adds a `trigger` flow for each entry of the instance's `replace_triggered_by`.
void add_trigger_flows(InstanceId instance, const BlockSource& source, Evaluator& evaluator, FlowSink& sink,
                       Unaccounted& unaccounted);

// Adds an `invoke` flow from each instance to each action that it triggers, and the flows into the triggers'
// conditions.
void add_action_flows(const Workspace& workspace, NodeId resource, std::span<Scope* const> scopes,
                      EvaluationContext& context, FlowSink& sink);

// Whether any resource has a `prevent_destroy` that only evaluation can decide.
bool has_computed_prevent_destroy(const Workspace& workspace);

// Whether a `prevent_destroy` that is an expression is true in every instance of the module. If not, this
// adds a `prevent_destroy` flow from each instance that is protected, or may be.
bool evaluate_prevent_destroy(const Workspace& workspace, NodeId resource, std::span<Scope* const> scopes,
                              EvaluationContext& context, FlowSink& sink);

}  // namespace tfreach::ingest
