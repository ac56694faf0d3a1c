#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/session.hpp"

namespace tfreach::query {

// How a value ends up once the plan is applied.
enum class Fate { same, may_differ, differs, gone };

// A change that has arrived somewhere. spread.sql has the words.
struct Hit {
  std::int64_t id = 0;
  std::string argument;
  std::string effect;
  std::string kind;
  bool sure = true;
  bool unknown = true;
  Fate fate = Fate::may_differ;
  std::int64_t via = 0;  // 0 for a subject
  std::string attribute;
  std::string evidence;
  std::string side_effects;  // of a seed
  std::string workspace;
  std::string address;

  bool is_replacement() const { return effect.starts_with("replace"); }
  bool is_certain() const { return sure && !effect.ends_with('?'); }
};

// The seeds and all that follows from them, nearest first. The flows of a `settled` workspace are not followed, since
// a real plan says what happens there.
std::vector<Hit> spread(Session& session, std::vector<Hit> seeds, std::optional<std::int64_t> settled);

}  // namespace tfreach::query
