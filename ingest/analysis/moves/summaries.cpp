#include "ingest/analysis/moves/summaries.hpp"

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
void for_each_scalar(PathTable& paths, PathId path, const Json& value, const Visit& visit) {
  for (const Json& item : value.items()) for_each_scalar(paths, path, item, visit);
  for (const JsonMember& member : value.members()) {
    if (!member.value.is_null()) for_each_scalar(paths, paths.child(path, member.key), member.value, visit);
  }
  if (!value.text().empty()) visit(path, value);
}

Summary classify(const Workspace& workspace, InstanceId id) {
  const RecordedInstance& instance = workspace.instances[id];
  Summary summary{.chain = &workspace.moves.chain(id)};
  if (instance.address.kind != NodeKind::resource || !instance.deposed.empty()) return summary;
  summary.address = steps_of(instance.address);
  const Action action = instance.action();
  const bool forgets = std::count(instance.actions.begin(), instance.actions.end(), "forget") > 0;
  // What is imported or forgotten is not a move's to place.
  if (action == Action::none || instance.importing || forgets) return summary;
  summary.is_object = action != Action::create && workspace.values[id].before.is_object();
  summary.is_slot = action != Action::destroy && workspace.values[id].after.is_object();
  summary.is_kept = action == Action::no_op || action == Action::update;
  summary.is_changed = action != Action::no_op;
  return summary;
}

class Summariser {
 public:
  Summariser(const Workspace& workspace, const std::vector<Flow>& flows, Summaries& summaries)
      : workspace_(workspace),
        paths_(summaries.paths),
        all_(summaries.all),
        identifiers_(workspace, flows, summaries.all) {}

  void describe_object(InstanceId object) {
    Summary& summary = all_[object];
    for_each_scalar(paths_, PathTable::kWhole, workspace_.values[object].before, [&](PathId path, const Json& value) {
      for (const InstanceId owner : add_scalar(Side::object, object, path, value)) {
        for (PathId outer = path; outer != PathTable::kWhole; outer = paths_.parent(outer)) {
          summary.holds.push_back({outer, all_[owner].type, owner});
        }
      }
    });
    std::sort(summary.has.begin(), summary.has.end());
    std::stable_sort(summary.holds.begin(), summary.holds.end());
  }

  void describe_slot(InstanceId slot) {
    Summary& summary = all_[slot];
    for_each_scalar(paths_, PathTable::kWhole, workspace_.values[slot].after_unknown,
                    [&](PathId path, const Json& value) {
                      if (value.is_true()) summary.unknown.push_back(path);
                    });
    if (!summary.is_kept) allow_for_leftovers(slot);
    sort_unique(summary.unknown);
    summary.configured = configured_paths(slot);
    for_each_scalar(paths_, PathTable::kWhole, workspace_.values[slot].after, [&](PathId path, const Json& value) {
      if (!paths_.is_under(path, summary.configured)) return;
      for (const InstanceId owner : add_scalar(Side::slot, slot, path, value)) {
        if (all_[owner].is_kept) summary.refers.push_back({path, all_[owner].type, owner});
      }
    });
    std::sort(summary.wants.begin(), summary.wants.end());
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
  enum class Side { object, slot };

  const Declaration* declaration_of(InstanceId instance) const {
    return workspace_.declaration(workspace_.instances[instance].node);
  }

  // The hash of the text without the identifiers of the objects that pass the test.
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

  // Adds the value to what the object has or the slot wants. Returns the other objects that it names.
  std::vector<InstanceId> add_scalar(Side side, InstanceId self, PathId path, const Json& value) {
    std::vector<Scalar>& scalars = side == Side::object ? all_[self].has : all_[self].wants;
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
    // The next hash may leave the object's own identifier out. This one keeps it, for a slot that asks for it by name.
    if (is_own)
      scalars.push_back(
          {.hash = hash_of(mix(all_[self].type, ~path), text), .path = path, .text = text, .optional = true});
    // A slot can only know the identifier of an object that stays; anything else that looks like one is a name.
    const std::uint64_t seed = mix(all_[self].type, path);
    const auto is_kept = [&](InstanceId owner) { return all_[owner].is_kept; };
    Scalar scalar{.hash = hash_without(seed, text, mentions, is_kept),
                  .path = path,
                  .text = text,
                  .optional = text == "false" || text == "0"};
    // But an object may hold the identifier of one that is to go, where its slot has that of one that stays.
    if (side == Side::object && !is_own && !others.empty()) {
      scalar.alias =
          hash_without(seed, text, mentions, [&](InstanceId owner) { return owner != self || all_[owner].is_kept; });
      if (scalar.alias != scalar.hash)
        scalars.push_back({.hash = scalar.alias, .path = path, .text = text, .optional = true});
    }
    scalars.push_back(scalar);
    return others;
  }

  // An object that was built from this very configuration can still differ from the plan for a new one. Providers fill
  // in nested blocks and defaults that they never planned (an instance's credit_specification), and ignored arguments
  // drift.
  void allow_for_leftovers(InstanceId slot) {
    const Declaration* declaration = declaration_of(slot);
    if (declaration == nullptr) return;
    Summary& summary = all_[slot];
    std::set<std::string_view> written;
    for (const BlockArgument& argument : declaration->arguments) written.insert(root_of(argument.name));
    for (const JsonMember& member : workspace_.values[slot].after.members()) {
      if (written.contains(member.key)) continue;
      if (member.value.is_null()) summary.minor.push_back(paths_.child(PathTable::kWhole, member.key));
      if (member.value.is_array() && member.value.items().empty()) {
        summary.unknown.push_back(paths_.child(PathTable::kWhole, member.key));
      }
    }
    if (declaration->source) {
      for (const AttributePath& path : declaration->source->ignore_changes) summary.minor.push_back(paths_.of(path));
    }
    sort_unique(summary.minor);
  }

  // What is planned for a new object is all wanted. For one that stays it is mixed with what its provider computed.
  std::vector<PathId> configured_paths(InstanceId slot) {
    const Declaration* declaration = declaration_of(slot);
    if (!all_[slot].is_kept || declaration == nullptr) return {PathTable::kWhole};
    std::vector<PathId> configured;
    for (const BlockArgument& argument : declaration->arguments) {
      const auto covers = [&](const AttributePath& ignored) { return is_within(argument.name, to_string(ignored)); };
      const auto& source = declaration->source;
      if (source && std::any_of(source->ignore_changes.begin(), source->ignore_changes.end(), covers)) continue;
      if (argument.kind == LabelKind::reference) configured.push_back(paths_.of(argument.name));
    }
    for (const Change& change : workspace_.instances[slot].changes) {
      if (!change.unknown) configured.push_back(paths_.of(change.path));
    }
    sort_unique(configured);
    return configured;
  }

  void refer(InstanceId consumer, std::string_view argument, InstanceId producer) {
    Summary& summary = all_[consumer];
    if (!summary.is_slot || !summary.is_changed || !all_[producer].is_slot || all_[producer].is_kept) return;
    const PathId path = paths_.of(argument);
    const Json unknown = workspace_.values[consumer].after_unknown[root_of(argument)];
    const bool partly_unknown = !unknown.items().empty() || !unknown.members().empty();
    if (partly_unknown || paths_.is_under(path, summary.unknown)) {
      summary.refers.push_back({path, all_[producer].type, producer});
    }
  }

  // For a slot without evaluated flows, follows the references that are plain enough: `t.a.id`, `t.a["k"].id`,
  // `t.a[each.key].id`, and `each.value.id` under `for_each = t.a`.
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
  PathTable& paths_;
  std::vector<Summary>& all_;
  Identifiers identifiers_;
};

}  // namespace

std::uint64_t mix(std::uint64_t seed, std::uint64_t value) {
  constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
  const std::uint64_t mixed = ((seed + 1) * kOdd ^ value) * kOdd;
  return mixed ^ (mixed >> 29U);
}

std::span<const Dependency> at_same_path(const std::vector<Dependency>& dependencies, const Dependency& like) {
  const auto [begin, end] = std::equal_range(dependencies.begin(), dependencies.end(), like);
  return {dependencies.data() + (begin - dependencies.begin()), static_cast<std::size_t>(end - begin)};
}

Summaries::Summaries(const Workspace& workspace, const std::vector<Flow>& flows) {
  std::unordered_map<std::string_view, std::uint32_t> types;
  for (const RecordedInstance& instance : workspace.instances) {
    all.push_back(classify(workspace, size()));
    all.back().type = types.try_emplace(instance.address.type, types.size()).first->second;
  }
  Summariser summariser(workspace, flows, *this);
  for (InstanceId instance{}; instance < size(); ++instance) {
    if (all[instance].is_object) summariser.describe_object(instance);
    if (all[instance].is_slot) summariser.describe_slot(instance);
  }
  summariser.add_unknown_references(flows);
}

std::vector<PathId> Summaries::differences(InstanceId object, InstanceId slot) const {
  const std::vector<Scalar>& has = all[object].has;
  const Summary& wanted = all[slot];
  std::vector<PathId> differing;
  for (const Scalar& scalar : wanted.wants) {
    if (!scalar.optional && !std::binary_search(has.begin(), has.end(), scalar)) differing.push_back(scalar.path);
  }
  for (const Scalar& scalar : has) {
    if (scalar.optional || !paths.is_under(scalar.path, wanted.configured)) continue;
    const auto is_wanted = [&](std::uint64_t hash) {
      return std::binary_search(wanted.wants.begin(), wanted.wants.end(), Scalar{hash});
    };
    if (is_wanted(scalar.hash) || is_wanted(scalar.alias)) continue;
    if (!paths.is_under(scalar.path, wanted.unknown) && paths.text(scalar.path) != "id")
      differing.push_back(scalar.path);
  }
  sort_unique(differing);
  return differing;
}

bool Summaries::share_name(InstanceId object, InstanceId slot) const {
  const std::vector<Scalar>& has = all[object].has;
  return std::any_of(all[slot].wants.begin(), all[slot].wants.end(), [&](const Scalar& wanted) {
    if (!follows(Convention::unique_name, paths.text(wanted.path))) return false;
    const auto same = [&](const Scalar& scalar) { return scalar.path == wanted.path && scalar.text == wanted.text; };
    return std::any_of(has.begin(), has.end(), same);
  });
}

}  // namespace tfreach::ingest::moves
