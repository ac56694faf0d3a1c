#include "ingest/workspace/address_steps.hpp"

#include <algorithm>

namespace tfreach::ingest::moves {

Steps steps_of(const ModulePath& path) {
  Steps steps;
  for (const ModuleStep& step : path) steps.push_back({"module." + step.name, step.key});
  return steps;
}

Steps steps_of(const Address& address) {
  Steps steps = steps_of(address.module);
  steps.push_back({to_string(Address{{}, address.kind, address.type, address.name, {}}), address.key});
  return steps;
}

std::string spell(const Steps& steps) {
  std::string text;
  for (const ModuleStep& step : steps) text.append(text.empty() ? "" : ".").append(step.name + to_string(step.key));
  return text;
}

Steps slice(const Steps& steps, std::size_t begin, std::size_t end) {
  return {steps.begin() + static_cast<std::ptrdiff_t>(begin), steps.begin() + static_cast<std::ptrdiff_t>(end)};
}

Steps joined(Steps head, const Steps& tail) {
  head.insert(head.end(), tail.begin(), tail.end());
  return head;
}

bool starts_with(const Steps& steps, const Steps& head) {
  return head.size() <= steps.size() && std::equal(head.begin(), head.end(), steps.begin());
}

Steps pattern_of(Steps address, std::size_t scope, bool whole) {
  for (std::size_t depth = 0; depth < scope; ++depth) address[depth].key = WildcardKey{};
  if (whole) address.back().key = WildcardKey{};
  return address;
}

void PatternIndex::add(const Steps& pattern, std::size_t position) {
  std::size_t branch = 0;
  for (const ModuleStep& step : pattern) {
    branch = branches_[branch].children[step.name].try_emplace(step.key, branches_.size()).first->second;
    if (branch == branches_.size()) branches_.emplace_back();
  }
  branches_[branch].positions.push_back(position);
}

std::vector<std::size_t> PatternIndex::covering(const Steps& address, std::size_t scope) const {
  std::vector<std::size_t> found;
  std::vector<std::size_t> level{0};
  for (std::size_t depth = 0; depth < address.size(); ++depth) {
    std::vector<std::size_t> next;
    for (const std::size_t branch : level) {
      const auto named = branches_[branch].children.find(address[depth].name);
      if (named == branches_[branch].children.end()) continue;
      const auto follow = [&](const InstanceKey& key) {
        if (const auto child = named->second.find(key); child != named->second.end()) next.push_back(child->second);
      };
      if (depth < scope) {
        for (const auto& child : named->second) next.push_back(child.second);
      } else {
        follow(WildcardKey{});
        if (!std::holds_alternative<WildcardKey>(address[depth].key)) follow(address[depth].key);
      }
    }
    level = std::move(next);
    for (const std::size_t branch : level) {
      found.insert(found.end(), branches_[branch].positions.begin(), branches_[branch].positions.end());
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace tfreach::ingest::moves
