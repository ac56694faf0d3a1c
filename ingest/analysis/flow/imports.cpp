#include "ingest/analysis/flow/imports.hpp"

#include <vector>

#include "ingest/analysis/flow/arguments.hpp"

namespace tfreach::ingest {
namespace {

Trace trace_of_import(const ImportBlock& import, Evaluator& evaluator) {
  Trace all = import.id ? evaluator.value_of(*import.id).deep() : Trace();
  for (const hcl::ExprPtr& expr : import.keys) all |= evaluator.value_of(*expr).deep();
  return all;
}

}  // namespace

void add_import_flows(const ImportBlock& import, NodeId target, Evaluator& evaluator, FlowSink& sink) {
  if (!import.for_each) return sink.add(target, "import", FlowKind::import, trace_of_import(import, evaluator));
  const Value collection = evaluator.value_of(*import.for_each);
  const Value bare = collection.bare();
  const bool is_opaque = !collection.is_collection();
  // An unknown element that the block does not use fails Terraform's plan, but not OpenTofu's.
  std::vector<Trace> traces{collection.is(Value::Kind::set) ? collection.deep() : collection.shape(),
                            collection.deep().loosened(kMentioned)};
  for (std::size_t index = 0; index < (is_opaque ? 1 : bare.length()); ++index) {
    evaluator.bind("each", is_opaque ? each_object(bare, bare) : each_object(bare.key_value(index), bare.at(index)));
    const Trace trace = trace_of_import(import, evaluator);
    traces.push_back(is_opaque ? trace.loosened(kMentioned) : trace);  // the collection may be empty
    evaluator.unbind();
  }
  sink.add(target, "import", FlowKind::import, Trace::join(traces));
}

}  // namespace tfreach::ingest
