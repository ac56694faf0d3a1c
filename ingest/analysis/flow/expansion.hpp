#pragma once

#include <optional>
#include <vector>

#include "ingest/language/evaluation/evaluator.hpp"
#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// Which of `count`, `for_each` and `enabled` a block has, and its expression; null for none.
std::pair<Repetition, const hcl::Expr*> repetition_of(const BlockSource& source);

// A block's `count`, `for_each` or `enabled`, evaluated in one module instance.
class Expansion {
 public:
  Expansion(const BlockSource& source, Evaluator& evaluator);
  Expansion(Repetition repetition, Value value) : repetition_(repetition), value_(std::move(value)) {}

  Repetition repetition() const { return repetition_; }

  // What leaves the set of instances unknown, which fails a plan.
  Trace trace() const;

  // Nothing where the expression could not be evaluated.
  std::optional<std::vector<InstanceKey>> keys() const;

  // `count` or `each` for one instance.
  std::vector<Binding> bindings(const InstanceKey& key) const;

 private:
  Repetition repetition_ = Repetition::single;
  Value value_;
};

}  // namespace tfreach::ingest
