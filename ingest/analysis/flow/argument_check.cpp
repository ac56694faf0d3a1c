#include "ingest/analysis/flow/argument_check.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "ingest/analysis/flow/rewording.hpp"
#include "ingest/analysis/flow/value_index.hpp"
#include "schema/identifier.hpp"

namespace tfreach::ingest {
namespace {

// A set of nested blocks is recorded in an order of its own, so each is tried against each.
constexpr std::size_t kMaxBlockPairs = 250'000;

// What became of an argument that is not simply reproduced.
struct Deviation {
  enum class Kind {
    differs,
    recorded_empty,  // though the source sets it
    recorded_only,   // the source does not set it, and the provider would not
    null_value,      // as Mismatch::null_value
  };
  Kind kind;
  std::string path;

  bool is_written() const { return kind == Kind::differs || kind == Kind::recorded_empty; }
};

struct BlockReport {
  std::size_t reproduced = 0;
  std::vector<Deviation> deviations;

  // How badly a written block fits a recorded one, which may be taken by an earlier block. What the source leaves out
  // says little about which block it is, so the written arguments count first.
  std::tuple<std::size_t, std::size_t, bool> misfit(bool is_taken) const {
    return {std::ranges::count_if(deviations, &Deviation::is_written), deviations.size(), is_taken};
  }
  void add(const BlockReport& inner) {
    reproduced += inner.reproduced;
    deviations.insert(deviations.end(), inner.deviations.begin(), inner.deviations.end());
  }
};

// A part of an instance's values, with the plan's mirror of what is unknown in it.
struct RecordedPart {
  Json value;
  Json unknown;

  RecordedPart member(std::string_view name) const {
    return {value[name], unknown.is_true() ? unknown : unknown[name]};
  }
  // A block that can occur only once may be recorded without a list.
  std::vector<RecordedPart> blocks() const {
    if (value.is_object()) return {*this};
    std::vector<RecordedPart> all;
    for (const Json item : value.items())
      all.push_back({item, all.size() < unknown.items().size() ? unknown.items()[all.size()] : Json()});
    return all;
  }
};

bool has_nothing(Json value) { return value.text().empty() && value.items().empty() && value.members().empty(); }

// Only a text is likely to have come from another object. A flag or a small number is not.
bool has_text(Json value) {
  std::vector<Leaf> leaves;
  collect_strings(value, "", leaves);
  return !leaves.empty();
}

bool has_identifier(Json value) {
  std::vector<Leaf> leaves;
  collect_strings(value, "", leaves);
  return std::any_of(leaves.begin(), leaves.end(), [](const Leaf& leaf) { return is_unique(shape_of(leaf.text)); });
}

bool is_map_of_texts(Json value) {
  const auto members = value.members();
  return value.is_object() &&
         std::all_of(members.begin(), members.end(), [](const JsonMember& member) { return member.value.is_string(); });
}

bool keeps_values_verbatim(const Address& address) { return address.type == "terraform_data"; }

// Compares the evaluated body of one instance with its record. It recurses as deep as blocks nest.
class BodyComparison {
 public:
  BodyComparison(const Workspace& workspace, const ProviderFacts& facts, InstanceId instance)
      : facts_(facts), address_(workspace.instances[instance].address) {
    for (const AttributePath& path : workspace.declaration(workspace.instances[instance].node)->source->ignore_changes)
      ignored_.push_back(schema_path(to_string(path)));
  }

  // `recorded` is null where there is no such block.
  BlockReport of(const EvaluatedBlock& block, const RecordedPart& recorded) {
    BlockReport report;
    const auto is_recorded = [&](std::string_view name) {
      return recorded.value.is_null() || recorded.value.find(name) != nullptr;
    };
    for (const EvaluatedArgument& argument : block.arguments) {
      if (is_recorded(argument.name)) compare_argument(argument, recorded.member(argument.name), report);
    }
    std::map<std::string_view, std::vector<const EvaluatedBlock*>> by_type;
    for (const EvaluatedBlock& inner : block.blocks) by_type[inner.type].push_back(&inner);
    for (const auto& [type, blocks] : by_type) {
      if (is_recorded(type)) compare_blocks(blocks, recorded.member(type), report);
    }
    for (const JsonMember& member : recorded.value.members()) {
      const auto is_it = [&](const EvaluatedArgument& argument) { return argument.name == member.key; };
      const bool is_flag_or_number = !member.value.is_string() && !member.value.text().empty();
      if (is_flag_or_number || has_nothing(member.value) || by_type.contains(member.key) ||
          std::any_of(block.arguments.begin(), block.arguments.end(), is_it))
        continue;
      std::string path = with_name(block.path, member.key);
      if (stays_null_unless_set(path) && has_text(member.value) && !is_ignored(path))
        report.deviations.push_back({Deviation::Kind::recorded_only, std::move(path)});
    }
    return report;
  }

 private:
  bool is_ignored(std::string_view path) const {
    return std::any_of(ignored_.begin(), ignored_.end(),
                       [&](const std::string& ignored) { return overlaps(schema_path(path), ignored); });
  }

  bool stays_null_unless_set(std::string_view path) const {
    const Fact* fact = fact_of(facts_, address_, schema_path(path));
    return fact != nullptr && fact->when_unset == WhenUnset::null &&
           (fact->role == SchemaRole::optional || fact->role == SchemaRole::block);
  }

  // An object has attributes that the provider fills in. A map, such as one of tags, has only what is written.
  Leeway leeway_of(std::string_view path, Json recorded) const {
    if (keeps_values_verbatim(address_)) return Leeway::none;
    if (address_.kind != NodeKind::resource) return Leeway::more_items;
    return is_map_of_texts(recorded) && stays_null_unless_set(path) ? Leeway::rewording : Leeway::more_keys;
  }

  void compare_argument(const EvaluatedArgument& argument, const RecordedPart& recorded, BlockReport& report) const {
    const Value& value = argument.value;
    if (holds_true(recorded.unknown) || is_ignored(argument.path)) return;
    if (value.is(Value::Kind::null) && has_nothing(recorded.value)) return;
    const Agreement agreement = compare_with_recorded(value, recorded.value, leeway_of(argument.path, recorded.value));
    if (agreement == Agreement::same && !value.is(Value::Kind::null)) ++report.reproduced;
    if (agreement != Agreement::differs) return;
    const bool is_unset = value.length() == 0 && is_blank(value) && (!text_of(value) || value.is(Value::Kind::string));
    if (!is_unset || stays_null_unless_set(argument.path)) {
      const auto kind = has_nothing(recorded.value) ? Deviation::Kind::recorded_empty : Deviation::Kind::differs;
      report.deviations.push_back({kind, argument.path});
    } else if (has_identifier(recorded.value)) {
      report.deviations.push_back({Deviation::Kind::null_value, argument.path});
    }
  }

  void compare_blocks(const std::vector<const EvaluatedBlock*>& blocks, const RecordedPart& recorded,
                      BlockReport& report) {
    if (recorded.unknown.is_true()) return;
    const std::vector<RecordedPart> records = recorded.blocks();
    std::vector<bool> is_taken(records.size());
    for (std::size_t position = 0; position < blocks.size(); ++position) {
      if (records.empty()) {
        report.add(of(*blocks[position], {}));
        continue;
      }
      // Starting at its own position, a list in its written order takes one try for each block.
      std::size_t best_at = position % records.size();
      BlockReport best = of(*blocks[position], records[best_at]);
      for (std::size_t step = 1; step < records.size() && (!best.deviations.empty() || is_taken[best_at]); ++step) {
        if (++pairs_ > kMaxBlockPairs) return;
        const std::size_t at = (position + step) % records.size();
        BlockReport tried = of(*blocks[position], records[at]);
        if (tried.misfit(is_taken[at]) >= best.misfit(is_taken[best_at])) continue;
        best = std::move(tried);
        best_at = at;
      }
      report.add(best);
      is_taken[best_at] = true;
    }
    const auto is_guessed = [](const EvaluatedBlock* block) { return block->stands_for_any_number; };
    const std::string_view first = blocks.front()->path;
    if (address_.kind == NodeKind::resource && records.size() > blocks.size() && !is_ignored(first) &&
        std::none_of(blocks.begin(), blocks.end(), is_guessed))
      report.deviations.push_back({Deviation::Kind::recorded_only, std::string(parent_of(first))});
  }

  const ProviderFacts& facts_;
  const Address& address_;
  std::vector<std::string> ignored_;  // schema paths
  std::size_t pairs_ = 0;
};

}  // namespace

// An argument that is set and recorded as empty may be one that the provider ignores. But the source may also be ahead
// of the state, and set an argument that has yet to be applied. A plan rules that out.
// Without one, the state must show that the object already depended on all that the argument reads.
bool ArgumentChecker::could_be_ignored(InstanceId instance, std::string_view path, std::span<const Flow> flows) const {
  const RecordedInstance& recorded = workspace_.instances[instance];
  if (path.ends_with("_wo")) return true;  // write-only
  // Only the legacy SDK, which makes `id` optional, may record anything but what is configured.
  if (role_of(facts_, recorded.address, "id") == SchemaRole::computed) return false;
  if (!recorded.actions.empty() || recorded.address.kind != NodeKind::resource) return true;
  const std::vector<std::uint32_t>& dependencies = workspace_.values[instance].dependencies;
  return std::all_of(flows.begin(), flows.end(), [&](const Flow& flow) {
    if (!is_within(flow.argument, path) || flow.producer.is_node()) return true;
    return flow.producer.is_instance() &&
           std::any_of(dependencies.begin(), dependencies.end(), [&](std::uint32_t position) {
             return workspace_.state_dependencies[position] ==
                    workspace_.address(workspace_.instances[flow.producer.instance()].node);
           });
  });
}

void ArgumentChecker::check_instance(InstanceId instance, const EvaluatedBlock& body, std::span<Flow> flows) {
  const InstanceValues& values = workspace_.values[instance];
  if (!values.after.is_object()) return;
  const BlockReport report =
      BodyComparison(workspace_, facts_, instance).of(body, {values.after, values.after_unknown});
  checks_.reproduced += report.reproduced;
  checks_.checked += report.reproduced;
  const RecordedInstance& recorded = workspace_.instances[instance];
  for (const Deviation& deviation : report.deviations) {
    const std::string& path = deviation.path;
    const bool is_ignored =
        deviation.kind == Deviation::Kind::recorded_empty && could_be_ignored(instance, path, flows);
    const bool differs = !is_ignored && deviation.is_written();
    for (Flow& flow : flows) {
      if (flow.kind != FlowKind::value || !is_within(flow.argument, path)) continue;
      // An unknown argument puts off the read of a data source, whatever the provider would do with it.
      if (is_ignored && recorded.address.kind == NodeKind::resource) flow.kind = FlowKind::ignored;
      if (!differs) continue;
      contradict({&flow, 1});
      // A flow from a variable counts only if the store links it to another workspace, so it gets no warning.
      if (flow.producer.is_node() && workspace_.address(flow.producer.node()).kind == NodeKind::variable) continue;
      unaccounted_.blocks.emplace_back(recorded.node, Mismatch::other_value);
    }
    if (is_ignored) continue;
    const Mismatch why = deviation.kind == Deviation::Kind::null_value ? Mismatch::null_value : Mismatch::other_value;
    unaccounted_.arguments.push_back({instance, std::string(root_of(path)), why});
    if (!differs) continue;
    ++checks_.checked;
    checks_.differing.push_back({instance, path});
  }
}

bool ArgumentChecker::check_output(NodeId output, const Value& value, std::span<Flow> flows) const {
  // With a plan the two cannot be compared: the output is recorded as it was, and evaluated as it will be.
  const auto recorded = workspace_.outputs.find(workspace_.address(output).name);
  if (has_input(workspace_, Origin::plan) || recorded == workspace_.outputs.end()) return true;
  if (compare_with_recorded(value, recorded->second.value, Leeway::rewording) != Agreement::differs) return true;
  contradict(flows);
  return false;
}

void contradict(std::span<Flow> flows) {
  for (Flow& flow : flows) {
    // A wide value has other readers.
    if (flow.kind != FlowKind::wide) flow.evidence = std::max(flow.evidence, Evidence::contradicted);
  }
}

}  // namespace tfreach::ingest
