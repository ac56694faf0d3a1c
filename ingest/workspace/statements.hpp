#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ingest/workspace/configuration.hpp"
#include "schema/digraph.hpp"

// A configuration's `moved` statements, in the order in which Terraform applies them.
namespace tfreach::ingest::moves {

// An address as steps named `module.db` or `aws_subnet.public`, so that modules and resources move by the same code.
using Steps = std::vector<ModuleStep>;

Steps steps_of(const Address& address);
std::string spell(const Steps& steps);
Steps slice(const Steps& steps, std::size_t begin, std::size_t end);
Steps joined(Steps head, const Steps& tail);
bool starts_with(const Steps& steps, const Steps& head);

struct Statement {
  Steps scope;  // the module that declares it; it applies in each of that module's instances
  Steps from;   // both relative to the scope
  Steps to;
  bool whole = false;  // neither end has a key, so all instances move and keep their keys
  Place place;
  std::size_t cycle = 0;  // from 1, shared by the statements of one cycle
  std::string fault;      // another reason for which Terraform refuses it
};

// The address that the statement moves to this one, if there is one.
std::optional<Steps> undo(const Statement& statement, const Steps& address);

struct Hop {
  Steps from;
  Steps to;
  const Statement* statement = nullptr;  // none for a move that only the plan shows
};

// Finds the statements whose `from`, or whose `to`, is an address or contains it.
class EndpointIndex {
 public:
  void add(const Statement& statement, const Steps& endpoint, std::size_t position);
  // The first `scope` steps stand for any instance, and so does the last if `whole`.
  std::vector<std::size_t> covering(const Steps& address, std::size_t scope = 0, bool whole = false) const;

 private:
  struct Branch {
    std::map<std::string, std::map<InstanceKey, std::size_t>> children;
    std::vector<std::size_t> positions;
  };
  std::vector<Branch> branches_{1};
};

class Statements {
 public:
  explicit Statements(const Configuration& configuration);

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
  void find_conflicts();

  std::vector<Statement> statements_;
  EndpointIndex by_from_;
  EndpointIndex by_to_;
};

}  // namespace tfreach::ingest::moves
