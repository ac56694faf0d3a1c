#pragma once

#include <string>
#include <vector>

#include "ingest/analysis/flow/configured.hpp"
#include "ingest/analysis/flow/flow_sink.hpp"
#include "ingest/language/evaluation/evaluator.hpp"

namespace tfreach::ingest {

// Evaluates the body of one block instance, with its nested and dynamic blocks, into flows.
class ArgumentWalk {
 public:
  ArgumentWalk(Evaluator& evaluator, FlowSink& sink, FlowEnd consumer, FlowKind kind)
      : evaluator_(evaluator), sink_(sink), consumer_(consumer), kind_(kind) {}

  // For a resource instance: notes what it configures, and honours `ignore_changes`. An `untyped` one takes
  // values of any type.
  void describe(ConfiguredPaths& configured, const InstanceValues& values,
                const std::vector<AttributePath>& ignore_changes, bool untyped);

  // Returns whether every value could be followed to its end.
  bool run(const hcl::Body& body);

 private:
  // `doubt` is set inside a dynamic block whose rounds are not known.
  void walk(const hcl::Body& body, const std::string& path, bool doubt);
  void argument(const std::string& path, Value value, bool doubt);
  void dynamic_block(const hcl::Block& block, const std::string& path, std::int64_t& count, bool doubt);
  void nested_block(const hcl::Body& body, const std::string& path, std::int64_t& count, bool doubt);

  Evaluator& evaluator_;
  FlowSink& sink_;
  FlowEnd consumer_;
  FlowKind kind_;
  ConfiguredPaths* configured_ = nullptr;
  const InstanceValues* values_ = nullptr;
  std::vector<std::string> ignored_;
  // Ignoring `input["key"]` ignores all of `input` if that is an object and not a map, which only a schema could tell.
  std::vector<std::string> maybe_ignored_;
  bool resolved_ = true;
};

// The `each` of an instance, or the iterator of a dynamic block.
Value each_object(Value key, Value value);

}  // namespace tfreach::ingest
