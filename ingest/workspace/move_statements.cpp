#include "ingest/workspace/move_statements.hpp"

#include <algorithm>
#include <set>

#include "ingest/workspace/declared_objects.hpp"

namespace tfreach::ingest::moves {
namespace {

Steps pattern(const Statement& statement, const Steps& endpoint) {
  return pattern_of(joined(statement.scope, endpoint), statement.scope.size(), statement.whole);
}

Steps rewrite(const Steps& address, const Statement& statement, const Steps& from, const Steps& to) {
  const std::size_t end = statement.scope.size() + from.size();
  Steps moved = joined(slice(address, 0, statement.scope.size()), to);
  if (statement.whole) moved.back().key = address[end - 1].key;
  return joined(std::move(moved), slice(address, end, address.size()));
}

// Whether two endpoints that overlap name the same thing, rather than one naming a part of the other.
bool is_level(const Statement& a, const Steps& of_a, const Statement& b, const Steps& of_b) {
  return a.whole == b.whole && a.scope.size() + of_a.size() == b.scope.size() + of_b.size();
}

// A statement inside a module matches both ends of a move that changes only that module's keys. It runs afterwards.
bool rekeys_scope_of(const Statement& outer, const Statement& inner) {
  return outer.scope.size() < inner.scope.size() && without_keys(outer.from) == without_keys(outer.to);
}

std::vector<Statement> statements_of(const Module& module, const DeclaredObjects& declared) {
  std::vector<Statement> statements;
  std::set<std::pair<Steps, Steps>> seen;  // Terraform accepts an exact duplicate
  for (const Refactoring& block : module.refactorings) {
    if (block.kind != Refactoring::Kind::moved || !block.from || !block.to) continue;
    Statement statement{.scope = steps_of(module.path),
                        .from = steps_of(*block.from),
                        .to = steps_of(*block.to),
                        .whole = !has_key(block.from->key) && !has_key(block.to->key),
                        .place = block.place};
    if (statement.from == statement.to) {
      statement.fault = "its two addresses are the same";
    } else if ((block.from->kind == NodeKind::module) != (block.to->kind == NodeKind::module)) {
      statement.fault = "one address is a resource and the other a module";
    } else if (declared.has(statement.scope, statement.from, statement.whole)) {
      statement.fault = "what it moves is still declared";
    }
    if (seen.emplace(statement.from, statement.to).second) statements.push_back(std::move(statement));
  }
  return statements;
}

using End = Steps Statement::*;

// Whether Terraform refuses two statements whose `end` names the same thing. A statement in a module stands for one in
// each instance of that module. So one in a caller conflicts with it only where that names an instance that exists, and
// is not the very same move.
bool conflict(const Statement& a, const Statement& b, End end, const DeclaredObjects& declared) {
  if (a.scope.size() == b.scope.size()) return a.scope == b.scope;
  const Statement& outer = a.scope.size() < b.scope.size() ? a : b;
  const Statement& inner = a.scope.size() < b.scope.size() ? b : a;
  const Steps instance = slice(outer.*end, 0, inner.scope.size() - outer.scope.size());
  const End other_end = end == &Statement::from ? &Statement::to : &Statement::from;
  return declared.has(outer.scope, instance, /*whole=*/false) && outer.*other_end != joined(instance, inner.*other_end);
}

}  // namespace

std::optional<Steps> undo(const Statement& statement, const Steps& address) {
  PatternIndex target;
  target.add(pattern(statement, statement.to), 0);
  if (target.covering(address).empty()) return std::nullopt;
  return rewrite(address, statement, statement.to, statement.from);
}

Statements::Statements(const Configuration& configuration) {
  const auto has_none = [](const Module& module) { return module.refactorings.empty(); };
  if (std::ranges::all_of(configuration.modules, has_none)) return;
  const DeclaredObjects declared(configuration);
  for (const Module& module : configuration.modules) {
    for (Statement& statement : statements_of(module, declared)) statements_.push_back(std::move(statement));
  }
  index();
  mark_conflicts(declared);
  order();
  index();  // again, since the positions have changed
}

void Statements::index() {
  by_from_ = by_to_ = {};
  for (const Statement& statement : statements_) {
    by_from_.add(pattern(statement, statement.from), position(statement));
    by_to_.add(pattern(statement, statement.to), position(statement));
  }
}

void Statements::mark_conflicts(const DeclaredObjects& declared) {
  for (Statement& statement : statements_) {
    const auto conflicts_at = [&](const PatternIndex& by_end, End end) {
      const auto found = by_end.covering(pattern(statement, statement.*end), statement.scope.size());
      return std::any_of(found.begin(), found.end(), [&](std::size_t at) {
        const Statement& other = statements_[at];
        return &other != &statement && is_level(statement, statement.*end, other, other.*end) &&
               conflict(statement, other, end, declared);
      });
    };
    if (conflicts_at(by_from_, &Statement::from)) statement.fault = "another block moves the same address elsewhere";
    if (conflicts_at(by_to_, &Statement::to))
      statement.fault = "another block moves something else to the same address";
  }
}

// What lies at or inside another statement's `to` moves after it; what lies inside its `from`, before it.
Digraph Statements::predecessors() const {
  Digraph before(statements_.size());
  for (const Statement& inner : statements_) {
    for (const Steps* endpoint : {&inner.from, &inner.to}) {
      const Steps address = pattern(inner, *endpoint);
      for (const std::size_t at : by_to_.covering(address, inner.scope.size())) {
        const bool same_target =
            endpoint == &inner.to && is_level(inner, inner.to, statements_[at], statements_[at].to);
        if (at != position(inner) && !same_target) before[position(inner)].push_back(at);
      }
      for (const std::size_t at : by_from_.covering(address, inner.scope.size())) {
        const Statement& outer = statements_[at];
        if (at == position(inner) || is_level(inner, *endpoint, outer, outer.from)) continue;
        if (!rekeys_scope_of(outer, inner)) before[at].push_back(position(inner));
      }
    }
  }
  return before;
}

void Statements::order() {
  const Components components = strong_components(predecessors());
  std::vector<std::vector<Statement>> members(components.count);
  for (Statement& statement : statements_) members[components.of[position(statement)]].push_back(std::move(statement));
  statements_.clear();
  for (const std::vector<Statement>& component : members) {
    for (const Statement& statement : component) statements_.emplace_back(statement).in_cycle = component.size() > 1;
  }
}

std::vector<Hop> Statements::onward(Steps address) const {
  std::vector<Hop> hops;
  for (std::size_t next = 0; next < statements_.size();) {
    const auto found = by_from_.covering(address);
    const auto at = std::lower_bound(found.begin(), found.end(), next);
    if (at == found.end()) break;
    next = *at + 1;
    const Statement& statement = statements_[*at];
    if (statement.in_cycle || !statement.fault.empty()) continue;
    hops.push_back({address, rewrite(address, statement, statement.from, statement.to), &statement});
    address = hops.back().to;
  }
  return hops;
}

std::vector<Hop> Statements::backward(Steps address) const {
  std::vector<Hop> hops;
  for (std::size_t end = statements_.size(); end > 0;) {
    const auto found = by_to_.covering(address);
    const auto after = std::lower_bound(found.begin(), found.end(), end);
    if (after == found.begin()) break;
    end = *(after - 1);
    const Statement& statement = statements_[end];
    if (statement.in_cycle || !statement.fault.empty()) continue;
    hops.push_back({rewrite(address, statement, statement.to, statement.from), address, &statement});
    address = hops.back().from;
  }
  std::reverse(hops.begin(), hops.end());
  return hops;
}

std::vector<const Statement*> Statements::targeting(const Steps& address) const {
  std::vector<const Statement*> found;
  for (const std::size_t at : by_to_.covering(address)) {
    const Statement& statement = statements_[at];
    const bool names_it = !statement.whole || !has_key(address.back().key);
    if (names_it && statement.scope.size() + statement.to.size() == address.size()) found.push_back(&statement);
  }
  return found;
}

}  // namespace tfreach::ingest::moves
