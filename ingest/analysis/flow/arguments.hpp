#pragma once

#include <string>
#include <vector>

#include "ingest/analysis/flow/configured.hpp"
#include "ingest/analysis/flow/flow_sink.hpp"
#include "ingest/language/evaluation/evaluator.hpp"

namespace tfreach::ingest {

struct EvaluatedArgument {
  std::string_view name;
  std::string path;  // `rule[0].port`
  Value value;
};

// A resource's body, or a nested block, with its dynamic blocks written out.
struct EvaluatedBlock {
  std::string_view type;
  std::string path;
  bool stands_for_any_number = false;  // it is in a dynamic block whose `for_each` is not known
  std::vector<EvaluatedArgument> arguments;
  std::vector<EvaluatedBlock> blocks;
};

// Evaluates the body of one block instance, with its nested and dynamic blocks, into flows.
class ArgumentWalk {
 public:
  ArgumentWalk(Evaluator& evaluator, FlowSink& sink, FlowEnd consumer, FlowKind kind)
      : evaluator_(evaluator), sink_(sink), consumer_(consumer), kind_(kind) {}

  // Call it first for an instance. The walk then notes what that configures, and honours `ignore_changes`.
  void set_instance(ConfiguredPaths& configured, const InstanceValues& values,
                    const std::vector<AttributePath>& ignore_changes, Typing typing);

  EvaluatedBlock run(const hcl::Body& body);

  // The paths of the arguments whose values are not known in full.
  const std::vector<std::string>& undecided() const { return undecided_; }
  // The paths of the arguments and dynamic blocks that read something that was not evaluated at all.
  const std::vector<std::string>& unresolved() const { return unresolved_; }

 private:
  void walk(const hcl::Body& body, EvaluatedBlock& into);
  void argument(const std::string& path, const Value& value);
  // `count` is the number of blocks of the type that `outer` has so far.
  void dynamic_block(const hcl::Block& block, EvaluatedBlock& outer, std::int64_t& count);
  EvaluatedBlock& add_block(std::string_view type, EvaluatedBlock& outer, std::int64_t& count);

  Evaluator& evaluator_;
  FlowSink& sink_;
  FlowEnd consumer_;
  FlowKind kind_;
  ConfiguredPaths* configured_ = nullptr;
  const InstanceValues* values_ = nullptr;
  std::vector<std::string> ignored_;
  // Ignoring `input["key"]` ignores all of `input` if that is an object and not a map, which only a schema could tell.
  std::vector<std::string> maybe_ignored_;
  std::vector<std::string> undecided_;
  std::vector<std::string> unresolved_;
};

// The `each` of an instance, or the iterator of a dynamic block.
Value each_object(Value key, Value value);

}  // namespace tfreach::ingest
