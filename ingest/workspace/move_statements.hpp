#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ingest/workspace/address_steps.hpp"
#include "ingest/workspace/configuration.hpp"
#include "schema/digraph.hpp"

namespace tfreach::ingest::moves {

class DeclaredObjects;

// One `moved` block, in one call of its module.
struct Statement {
  Steps scope;  // the module that declares it; it applies in each of that module's instances
  Steps from;   // both relative to the scope
  Steps to;
  bool whole = false;  // neither end has a key, so all instances move and keep their keys
  Place place;
  bool in_cycle = false;  // it leads back to itself through others, which Terraform refuses
  std::string fault;      // another reason for which Terraform refuses it
};

// The address that the statement moves to this one, if there is one.
std::optional<Steps> undo(const Statement& statement, const Steps& address);

struct Hop {
  Steps from;
  Steps to;
  const Statement* statement = nullptr;  // none for a move that only the plan shows
};

// A configuration's statements, in the order in which Terraform applies them.
class Statements {
 public:
  explicit Statements(const Configuration& configuration = {});
  Statements(Statements&&) = default;  // no copies, since hops point into it
  Statements& operator=(Statements&&) = default;

  const std::vector<Statement>& all() const { return statements_; }
  std::size_t position(const Statement& statement) const { return &statement - statements_.data(); }

  // The hops that an object at this address would take, and those by which one may have come to it.
  std::vector<Hop> onward(Steps address) const;
  std::vector<Hop> backward(Steps address) const;

  // The statements that name exactly this address as their target.
  std::vector<const Statement*> targeting(const Steps& address) const;

 private:
  void index();
  Digraph predecessors() const;
  void order();
  void mark_conflicts(const DeclaredObjects& declared);

  std::vector<Statement> statements_;
  PatternIndex by_from_;
  PatternIndex by_to_;
};

}  // namespace tfreach::ingest::moves
