#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/blast/blast.hpp"

namespace tfreach::query {

// How a value ends up once the plan is applied.
enum class AfterApply { same, may_differ, differs, gone };
constexpr auto names_of(AfterApply) { return name_list("same", "may_differ", "differs", "gone"); }

// A change that has reached an argument, or an object as a whole. spread.sql explains the members.
struct Arrival {
  static constexpr std::int64_t kHeldBack = 0;  // as a `reader`: see large_outputs.hpp

  std::int64_t id = 0;
  std::string argument;
  EffectKind effect = EffectKind::relay;
  std::optional<FlowKind> flow;
  std::optional<LinkKind> link;
  std::optional<Doubt> doubt;
  bool unknown = true;
  AfterApply after_apply = AfterApply::may_differ;
  std::int64_t via = 0;  // 0 for a subject
  std::string attribute;
  std::string evidence;
  std::string workspace;
  std::string address;
  std::optional<std::int64_t> reader;
  // These two are given to spread.sql, and are not read back.
  Cell linked;
  Cell side_effects;
  TFREACH_COLUMNS(id, argument, effect, flow, link, doubt, unknown, after_apply, via, attribute, evidence, workspace,
                  address, reader)

  Certainty certainty() const { return certainty_given(doubt); }
  // It is no action of a plan, and only takes a value further.
  bool passes_value_on() const { return effect == EffectKind::relay || effect == EffectKind::reread; }
  // The stored object goes. One that is created was lost.
  bool ends_object() const {
    return effect == EffectKind::replace || effect == EffectKind::destroy || effect == EffectKind::create;
  }
  // A look-up that gives a list, such as `ids[0]` of aws_subnets, finds one object fewer and does not fail.
  bool needs_looked_up_object() const { return link == LinkKind::lookup && !argument.ends_with(']'); }
  bool rests_on(Evidence kind) const { return flow && parse_enum<Evidence>(evidence) == kind; }
};

// The first arrivals and all that follow from them, nearest first. The flows of the `planned` workspaces are not
// followed, since a plan says what happens there.
std::vector<Arrival> spread(Session& session, const std::vector<Arrival>& first,
                            const std::vector<std::int64_t>& planned);

}  // namespace tfreach::query
