#include "ingest/analysis/moves/traits.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "ingest/analysis/moves/identifiers.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest::moves {
namespace {

void sort_unique(std::vector<PathId>& paths) {
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
}

std::uint64_t hash_of(std::uint64_t seed, std::string_view text) {
  return mix(seed, std::hash<std::string_view>{}(text));
}

// Calls `visit(path, scalar)`. Null and the empty string are both how providers say "not set".
template <typename Visit>
void for_each_scalar(Paths& paths, PathId path, const Json& value, const Visit& visit) {
  for (const Json& item : value.items()) for_each_scalar(paths, path, item, visit);
  for (const JsonMember& member : value.members()) {
    if (!member.value.is_null()) for_each_scalar(paths, paths.child(path, member.key), member.value, visit);
  }
  if (!value.text().empty()) visit(path, value);
}

Profile classify(const RecordedInstance& instance, const InstanceValues& values) {
  const Action action = instance.action();
  const bool managed = instance.address.kind == NodeKind::resource && instance.deposed.empty();
  const auto& actions = instance.actions;
  // What is imported or forgotten is not a move's to place.
  if (!managed || action == Action::none || instance.importing ||
      std::count(actions.begin(), actions.end(), "forget") > 0) {
    return {};
  }
  return {.is_object = action != Action::create && values.before.is_object(),
          .is_slot = action != Action::destroy && values.after.is_object(),
          .is_kept = action == Action::no_op || action == Action::update,
          .is_changed = action != Action::no_op};
}

class Profiler {
 public:
  Profiler(const Workspace& workspace, const std::vector<Flow>& flows, Profiles& profiles)
      : workspace_(workspace),
        paths_(profiles.paths),
        all_(profiles.all),
        identifiers_(workspace, flows, profiles.all) {}

  void describe_object(InstanceId object) {
    Profile& profile = all_[object];
    for_each_scalar(paths_, Paths::kWhole, workspace_.values[object].before, [&](PathId path, const Json& value) {
      for (const InstanceId owner : add_trait(profile.has, object, path, value)) {
        for (PathId outer = path; outer != Paths::kWhole; outer = paths_.parent(outer)) {
          profile.holds.push_back({outer, all_[owner].type, owner});
        }
      }
    });
    std::sort(profile.has.begin(), profile.has.end());
    std::stable_sort(profile.holds.begin(), profile.holds.end());
  }

  void describe_slot(InstanceId slot) {
    Profile& profile = all_[slot];
    for_each_scalar(paths_, Paths::kWhole, workspace_.values[slot].after_unknown, [&](PathId path, const Json& value) {
      if (value.is_true()) profile.unknown.push_back(path);
    });
    if (!profile.is_kept) allow_for_leftovers(slot);
    sort_unique(profile.unknown);
    profile.stated = stated_paths(slot);
    for_each_scalar(paths_, Paths::kWhole, workspace_.values[slot].after, [&](PathId path, const Json& value) {
      if (!paths_.is_under(path, profile.stated)) return;
      for (const InstanceId owner : add_trait(profile.wants, slot, path, value)) {
        if (all_[owner].is_kept) profile.refers.push_back({path, all_[owner].type, owner});
      }
    });
    std::sort(profile.wants.begin(), profile.wants.end());
  }

  // An identifier that is not known yet leaves no trace in the values. Only evaluated flows will do for those: the
  // others were inferred from what the objects hold, which presumes that each is at the right address.
  void add_unknown_references(const std::vector<Flow>& flows) {
    std::vector<bool> evaluated(all_.size());
    for (const Flow& flow : flows) {
      if (flow.kind != FlowKind::value || flow.evidence != Evidence::evaluated || flow.unknown_only) continue;
      if (!flow.consumer.is_instance() || !flow.producer.is_instance()) continue;
      evaluated[flow.consumer.instance()] = true;
      refer(flow.consumer.instance(), flow.argument, flow.producer.instance());
    }
    for (InstanceId slot{}; slot < all_.size(); ++slot) {
      if (!evaluated[slot] && all_[slot].is_slot && all_[slot].is_changed) add_plain_references(slot);
      std::stable_sort(all_[slot].refers.begin(), all_[slot].refers.end());
    }
  }

 private:
  const Declaration* declaration_of(InstanceId instance) const {
    return workspace_.declaration(workspace_.instances[instance].node);
  }

  // Of the text without the identifiers of the objects that pass the test.
  template <typename Test>
  static std::uint64_t hash_without(std::uint64_t hash, std::string_view text,
                                    const std::vector<Identifiers::Mention>& mentions, const Test& test) {
    std::size_t done = 0;
    for (const auto& mention : mentions) {
      if (std::none_of(mention.owners.begin(), mention.owners.end(), test)) continue;
      hash = hash_of(hash, text.substr(done, mention.begin - done));
      done = mention.begin + mention.size;
    }
    return hash_of(hash, text.substr(done));
  }

  // Returns the other objects that the value names.
  std::vector<InstanceId> add_trait(std::vector<Trait>& traits, InstanceId self, PathId path, const Json& value) {
    const std::string_view text = value.text();
    const auto mentions = value.is_string() ? identifiers_.find(text) : std::vector<Identifiers::Mention>{};
    std::vector<InstanceId> others;
    bool is_own = false;
    for (const auto& mention : mentions) {
      for (const InstanceId owner : mention.owners) {
        if (owner != self) others.push_back(owner);
        is_own = is_own || (owner == self && mention.size == text.size());
      }
    }
    if (is_own) traits.push_back({hash_of(mix(all_[self].type, ~path), text), path, text, true});
    // A slot can only know the identifier of an object that stays; anything else that looks like one is a name.
    const std::uint64_t seed = mix(all_[self].type, path);
    Trait trait{hash_without(seed, text, mentions, [&](InstanceId owner) { return all_[owner].is_kept; }), path, text,
                text == "false" || text == "0"};
    // But an object may hold the identifier of one that is to go, where its slot has that of one that stays.
    if (&traits == &all_[self].has && !is_own && !others.empty()) {
      trait.alias =
          hash_without(seed, text, mentions, [&](InstanceId owner) { return owner != self || all_[owner].is_kept; });
      if (trait.alias != trait.hash) traits.push_back({trait.alias, path, text, true});
    }
    traits.push_back(trait);
    return others;
  }

  // An object that was built from this very configuration can still differ from the plan for a new one. Providers fill
  // in nested blocks and defaults that they never planned (an instance's credit_specification), and ignored arguments
  // drift.
  void allow_for_leftovers(InstanceId slot) {
    const Declaration* declaration = declaration_of(slot);
    if (declaration == nullptr) return;
    Profile& profile = all_[slot];
    std::set<std::string_view> written;
    for (const BlockArgument& argument : declaration->arguments) written.insert(root_of(argument.name));
    for (const JsonMember& member : workspace_.values[slot].after.members()) {
      if (written.contains(member.key)) continue;
      if (member.value.is_null()) profile.lenient.push_back(paths_.child(Paths::kWhole, member.key));
      if (member.value.is_array() && member.value.items().empty()) {
        profile.unknown.push_back(paths_.child(Paths::kWhole, member.key));
      }
    }
    if (declaration->source) {
      for (const AttributePath& path : declaration->source->ignore_changes)
        profile.lenient.push_back(paths_.of(to_string(path)));
    }
    sort_unique(profile.lenient);
  }

  // What is planned for a new object is all wanted. For one that stays it is mixed with what its provider computed.
  std::vector<PathId> stated_paths(InstanceId slot) {
    const Declaration* declaration = declaration_of(slot);
    if (!all_[slot].is_kept || declaration == nullptr) return {Paths::kWhole};
    std::vector<PathId> stated;
    for (const BlockArgument& argument : declaration->arguments) {
      const auto covers = [&](const AttributePath& ignored) { return is_within(argument.name, to_string(ignored)); };
      const auto& source = declaration->source;
      if (source && std::any_of(source->ignore_changes.begin(), source->ignore_changes.end(), covers)) continue;
      if (argument.kind == LabelKind::reference) stated.push_back(paths_.of(argument.name));
    }
    for (const Change& change : workspace_.instances[slot].changes) {
      if (!change.unknown) stated.push_back(paths_.of(change.path));
    }
    sort_unique(stated);
    return stated;
  }

  void refer(InstanceId consumer, std::string_view argument, InstanceId producer) {
    Profile& profile = all_[consumer];
    if (!profile.is_slot || !profile.is_changed || !all_[producer].is_slot || all_[producer].is_kept) return;
    const PathId path = paths_.of(argument);
    const Json unknown = workspace_.values[consumer].after_unknown[root_of(argument)];
    const bool partly_unknown = !unknown.items().empty() || !unknown.members().empty();
    if (partly_unknown || paths_.is_under(path, profile.unknown)) {
      profile.refers.push_back({path, all_[producer].type, producer});
    }
  }

  // Without flows: `t.a.id`, `t.a["k"].id`, `t.a[each.key].id`, and `each.value.id` under `for_each = t.a`.
  void add_plain_references(InstanceId slot) {
    const Declaration* declaration = declaration_of(slot);
    if (declaration == nullptr) return;
    const Address& own = workspace_.instances[slot].address;
    const auto resolve = [&](const BlockArgument& argument, const BlockArgument& from, bool same_key) {
      if (from.references.size() != 1) return;
      Address address = from.references.front().subject;
      address.module = own.module;
      auto producer = workspace_.find_instance(address);
      if ((!producer || !all_[*producer].is_slot) && same_key && !has_key(address.key)) {
        address.key = own.key;
        producer = workspace_.find_instance(address);
      }
      if (producer) refer(slot, argument.name, *producer);
    };
    const auto& arguments = declaration->arguments;
    const auto for_each = std::find_if(arguments.begin(), arguments.end(),
                                       [](const BlockArgument& a) { return a.kind == LabelKind::for_each; });
    for (const BlockArgument& argument : arguments) {
      if (argument.kind != LabelKind::reference) continue;
      const bool reads_element = argument.uses_each_value && argument.references.empty() && for_each != arguments.end();
      resolve(argument, reads_element ? *for_each : argument, reads_element || argument.uses_key);
    }
  }

  const Workspace& workspace_;
  Paths& paths_;
  std::vector<Profile>& all_;
  Identifiers identifiers_;
};

}  // namespace

PathId Paths::child(PathId parent, std::string_view name) {
  const auto known = entries_[parent].children.find(name);
  if (known != entries_[parent].children.end()) return known->second;
  const auto path = static_cast<PathId>(entries_.size());
  const bool cosmetic = is_cosmetic(parent) || follows(Convention::tags, name) ||
                        follows(Convention::merged_tags, name) || name == "description" || name == "timeouts";
  entries_[parent].children.emplace(name, path);
  entries_.push_back({parent, with_name(text(parent), name), cosmetic, {}});
  return path;
}

PathId Paths::of(std::string_view text) {
  PathId path = kWhole;
  for (const PathStep& step : parse_attribute_path(text)) {
    if (const auto* name = std::get_if<std::string>(&step)) path = child(path, *name);
  }
  return path;
}

bool Paths::is_under(PathId path, std::span<const PathId> outer) const {
  while (!std::binary_search(outer.begin(), outer.end(), path)) {
    if (path == kWhole) return false;
    path = parent(path);
  }
  return true;
}

std::uint64_t mix(std::uint64_t seed, std::uint64_t value) {
  constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
  const std::uint64_t mixed = ((seed + 1) * kOdd ^ value) * kOdd;
  return mixed ^ (mixed >> 29U);
}

std::span<const Tie> ties_like(const std::vector<Tie>& ties, const Tie& like) {
  const auto [begin, end] = std::equal_range(ties.begin(), ties.end(), like);
  return {ties.data() + (begin - ties.begin()), static_cast<std::size_t>(end - begin)};
}

Profiles::Profiles(const Workspace& workspace, const std::vector<Flow>& flows) {
  std::unordered_map<std::string_view, std::uint32_t> types;
  for (const RecordedInstance& instance : workspace.instances) {
    all.push_back(classify(instance, workspace.values[InstanceId(all.size())]));
    all.back().type = types.try_emplace(instance.address.type, types.size()).first->second;
  }
  Profiler profiler(workspace, flows, *this);
  for (InstanceId instance{}; instance < size(); ++instance) {
    if (all[instance].is_object) profiler.describe_object(instance);
    if (all[instance].is_slot) profiler.describe_slot(instance);
  }
  profiler.add_unknown_references(flows);
}

std::vector<PathId> Profiles::differences(InstanceId object, InstanceId slot) const {
  const std::vector<Trait>& has = all[object].has;
  const Profile& wanted = all[slot];
  std::vector<PathId> differing;
  for (const Trait& trait : wanted.wants) {
    if (!trait.optional && !std::binary_search(has.begin(), has.end(), trait)) differing.push_back(trait.path);
  }
  for (const Trait& trait : has) {
    if (trait.optional || !paths.is_under(trait.path, wanted.stated)) continue;
    const auto is_wanted = [&](std::uint64_t hash) {
      return std::binary_search(wanted.wants.begin(), wanted.wants.end(), Trait{hash});
    };
    if (is_wanted(trait.hash) || is_wanted(trait.alias)) continue;
    if (!paths.is_under(trait.path, wanted.unknown) && paths.text(trait.path) != "id") differing.push_back(trait.path);
  }
  sort_unique(differing);
  return differing;
}

bool Profiles::share_name(InstanceId object, InstanceId slot) const {
  const std::vector<Trait>& has = all[object].has;
  return std::any_of(all[slot].wants.begin(), all[slot].wants.end(), [&](const Trait& wanted) {
    const std::string& path = paths.text(wanted.path);
    if (path != "name" && path != "identifier" && path != "cluster_identifier" && path != "function_name") return false;
    const auto same = [&](const Trait& trait) { return trait.path == wanted.path && trait.text == wanted.text; };
    return std::any_of(has.begin(), has.end(), same);
  });
}

}  // namespace tfreach::ingest::moves
