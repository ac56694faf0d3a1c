#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "query/blast/start.hpp"

namespace tfreach::query {

// Nothing for an action that does not change a managed object.
std::optional<EffectKind> effect_of_action(const Action& action);

// Turns the changes of one workspace's plan, real or predicted, into the first arrivals of a blast.
class PlannedWorkspace {
 public:
  // `start.planned` has the workspace, unless the store does not.
  PlannedWorkspace(Session& session, std::string name, Start& start);

  // The id in the store, or 0 if it has none. An object that moves is looked for at its `previous` address first.
  std::int64_t id_of(const Address& address, const std::optional<Address>& previous = std::nullopt) const;

  // Add all objects before any output, since an output's arrivals name the objects that change it.
  void add_object(std::int64_t id, EffectKind effect, std::optional<Doubt> doubt);
  void add_argument(std::int64_t id, EffectKind effect, const Change& change, std::optional<Doubt> doubt);
  void add_output(const std::string& name, const std::string& path, const Action& action, bool may_stay);

  void add_gap(Gap::Code code, const std::vector<std::string>& names);  // unless there are none
  void add_gaps_of_outputs();

 private:
  void add_resizing(std::int64_t output, std::string_view element);
  std::vector<Arrival> sources_of(std::int64_t output, const std::string& path);

  Session& session_;
  std::string name_;
  Start& start_;
  std::int64_t id_ = 0;
  std::map<std::string, std::int64_t> ids_;
  std::map<std::int64_t, bool> is_surely_replaced_;  // of each object that changes
  std::map<std::int64_t, std::multimap<std::string, Arrival>> sources_;
  std::set<std::string> resized_;
  std::map<std::int64_t, std::vector<std::string>> removed_;  // by output, the paths of its elements that go
  std::vector<Cell> new_outputs_;
};

}  // namespace tfreach::query
