#pragma once

#include <span>

#include "ingest/analysis/flow/arguments.hpp"
#include "ingest/analysis/flow/unaccounted.hpp"

// The rule that `certain` is checked. A plan or a state records what each argument came to, so evaluation can be tested
// on the very workspace that it is asked about. Say the source has `subnet_id = aws_subnet.a.id`, which gives
// "subnet-a", and the record is:
//
//   "subnet-a"   The argument is reproduced, and its flow is certain.
//   "subnet-b"   It differs: the checkout is of another revision, a variable had another value, or evaluation is wrong.
//                The flow from `a` is `contradicted`, and inference is asked where "subnet-b" came from.
//   ""           The provider ignores it, as AWS does the VPC of a Lambda target group. The flow is `ignored`.
//
// An argument counts as checked only if all of it was compared. One that is null, could not be evaluated, is unknown in
// the plan or is ignored does not count.
namespace tfreach::ingest {

class ArgumentChecker {
 public:
  ArgumentChecker(const Workspace& workspace, const ProviderFacts& facts, ArgumentChecks& checks,
                  Unaccounted& unaccounted)
      : workspace_(workspace), facts_(facts), checks_(checks), unaccounted_(unaccounted) {}

  // `flows` are those that evaluation gave into the instance.
  void check_instance(InstanceId instance, const EvaluatedBlock& body, std::span<Flow> flows);

  // Returns false if the root output is recorded with another value. Outputs are not counted.
  bool check_output(NodeId output, const Value& value, std::span<Flow> flows) const;

 private:
  bool could_be_ignored(InstanceId instance, std::string_view path, std::span<const Flow> flows) const;

  const Workspace& workspace_;
  const ProviderFacts& facts_;
  ArgumentChecks& checks_;
  Unaccounted& unaccounted_;
};

// Makes the flows of source that a plan or a state does not bear out no more than possible.
void contradict(std::span<Flow> flows);

}  // namespace tfreach::ingest
