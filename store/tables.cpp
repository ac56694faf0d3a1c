// How a snapshot becomes rows. A new table or column needs its `fill_` function and its entry in history_tables() here,
// its place in the latest of schema/migrations, and a view in schema/format_1.sql. The writer, `--at`, `prune` and
// `forget` then cover it.
#include "store/tables.hpp"

#include <algorithm>

#include "schema/json_writer.hpp"
#include "store/indirect_edges.hpp"

namespace tfreach::store {
namespace {

// Numbers the rows that share the rest of their key, in the snapshot's order.
const Field kOrdinal(Field::Kind::ordinal, 0);

Field or_null(std::string_view text) { return text.empty() ? Field() : Field(text); }
Field or_null(int number) { return number == 0 ? Field() : Field(number); }

// Of rows with one key the first is kept, so the strongest must come first.
template <typename Item, typename Rank>
std::vector<const Item*> ordered_by(const std::vector<Item>& items, Rank Item::*rank) {
  std::vector<const Item*> ordered;
  ordered.reserve(items.size());
  for (const Item& item : items) ordered.push_back(&item);
  std::stable_sort(ordered.begin(), ordered.end(), [&](const Item* a, const Item* b) { return a->*rank < b->*rank; });
  return ordered;
}

void fill_export(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  std::vector<std::string> inputs;
  inputs.reserve(snapshot.inputs.size());
  for (const Origin input : snapshot.inputs) inputs.emplace_back(enum_name(input));
  const std::optional<ArgumentChecks>& checks = snapshot.argument_checks;
  rows.add({ids.workspace, or_null(snapshot.terraform_version), json_strings(inputs), or_null(snapshot.backend),
            or_null(snapshot.lineage), snapshot.serial ? Field(*snapshot.serial) : Field(), snapshot.errored,
            snapshot.complete, checks ? Field(checks->checked) : Field(), checks ? Field(checks->reproduced) : Field(),
            snapshot.kept, or_null(snapshot.required_version)});
}

void fill_root(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  if (snapshot.root.empty()) return;
  rows.add({ids.workspace, snapshot.root, or_null(snapshot.repository), or_null(snapshot.owner),
            json_strings(snapshot.backend_config), json_strings(snapshot.named_var_files),
            or_null(snapshot.cli_workspace)});
}

void fill_warnings(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const Warning& warning : snapshot.warnings) rows.add({ids.workspace, warning.code, warning.message});
}

void fill_warned_nodes(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const Warning& warning : snapshot.warnings) {
    for (const NodeId node : warning.nodes) rows.add({ids.nodes.at(node), warning.code, kOrdinal, warning.message});
  }
}

void fill_nodes(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (NodeId id{}; id < snapshot.nodes.size(); ++id) {
    const Node& node = snapshot.nodes[id];
    rows.add({ids.nodes[id], node.address.kind, or_null(node.address.type), ids.modules[id], node.origin,
              or_null(node.place.file), or_null(node.place.line), or_null(node.cycle), node.create_before_destroy,
              node.prevent_destroy, or_null(node.requirement)});
  }
}

void fill_arguments(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const Argument& argument : snapshot.arguments) {
    rows.add({ids.nodes.at(argument.node), argument.name, kOrdinal, or_null(argument.expression),
              or_null(argument.place.file), or_null(argument.place.line)});
  }
}

void fill_module_calls(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const ModuleCall& call : snapshot.module_calls) {
    rows.add({call.node ? ids.nodes.at(*call.node) : ids.workspace, or_null(call.source), or_null(call.version),
              or_null(call.constraint), or_null(call.place.file), or_null(call.place.line)});
  }
}

void fill_outputs(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (NodeId id{}; id < snapshot.nodes.size(); ++id) {
    if (const std::optional<bool>& sensitive = snapshot.nodes[id].sensitive) rows.add({ids.nodes[id], *sensitive});
  }
}

void add_ways(Rows& rows, const Ways& ways, const Ids& ids) {
  rows.add({ids.nodes.at(ways.dependent), ids.nodes.at(ways.dependency), ways.is_explicit, ways.is_implicit});
}

void fill_edges(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const Edge& edge : snapshot.edges) add_ways(rows, way_of(edge), ids);
}

void fill_indirect_edges(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  const std::optional<std::vector<Ways>> found = indirect_edges(snapshot);
  if (!found) return;
  rows.add({ids.workspace, ids.workspace, false, false});
  for (const Ways& ways : *found) add_ways(rows, ways, ids);
}

void fill_labels(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const Edge& edge : snapshot.edges) {
    for (const Label& label : edge.labels) {
      rows.add({ids.nodes.at(edge.dependent), ids.nodes.at(edge.dependency), kOrdinal, label.kind,
                or_null(label.argument), or_null(label.reference), or_null(label.place.file), or_null(label.place.line),
                label.origin, label.approximate});
    }
  }
}

void fill_instances(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (InstanceId id{}; id < snapshot.instances.size(); ++id) {
    const Instance& instance = snapshot.instances[id];
    std::string actions;
    for (const std::string& action : instance.actions) actions.append(actions.empty() ? "" : ",").append(action);
    rows.add({ids.instances[id], instance.deposed, ids.nodes.at(instance.node), or_null(instance.provider),
              or_null(instance.cloud_id), or_null(instance.action().word()), or_null(actions),
              or_null(instance.action_reason),
              or_null(instance.previous_address ? to_string(*instance.previous_address) : ""), or_null(instance.drift),
              instance.in_state, instance.tainted, instance.importing, instance.create_before_destroy});
  }
}

void fill_changes(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (InstanceId id{}; id < snapshot.instances.size(); ++id) {
    if (!snapshot.instances[id].deposed.empty()) continue;
    for (const Change& change : snapshot.instances[id].changes) {
      rows.add({ids.instances[id], change.path, change.unknown, change.forces_replacement, change.sensitivity_only});
    }
  }
  for (const OutputChange& change : snapshot.output_changes) {
    rows.add({ids.nodes.at(change.output), change.path, change.unknown, false, false});
  }
}

void fill_attributes(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (InstanceId id{}; id < snapshot.instances.size(); ++id) {
    const Instance& instance = snapshot.instances[id];
    for (const Attribute& attribute : instance.attributes) {
      rows.add({ids.instances[id], instance.deposed, attribute.path, attribute.value, attribute.role});
    }
  }
}

void fill_settings(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (InstanceId id{}; id < snapshot.instances.size(); ++id) {
    const Instance& instance = snapshot.instances[id];
    if (!instance.settings.empty()) rows.add({ids.instances[id], instance.deposed, instance.settings});
  }
}

void fill_resources(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (InstanceId id{}; id < snapshot.instances.size(); ++id) {
    const Instance& one = snapshot.instances[id];
    if (one.account.empty() && one.region.empty() && one.tags.empty() && one.naming_settings.empty()) continue;
    rows.add({ids.instances[id], or_null(one.account), or_null(one.region), or_null(one.tags),
              or_null(one.naming_settings)});
  }
}

void fill_drifted_paths(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (InstanceId id{}; id < snapshot.instances.size(); ++id) {
    for (const DriftedPath& drift : snapshot.instances[id].drifted) {
      rows.add({ids.instances[id], drift.path, or_null(drift.old_value), or_null(drift.new_value)});
    }
  }
}

void fill_flows(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const Flow* flow : ordered_by(snapshot.flows, &Flow::evidence)) {
    rows.add({ids.of(flow->producer), flow->attribute, ids.of(flow->consumer), flow->argument, flow->kind,
              flow->evidence, flow->set_by, flow->unknown_only, flow->lossy});
  }
}

void fill_switches(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const Switch& one : snapshot.switches) rows.add({ids.instances[one.instance], one.argument, one.is_on});
}

void fill_search_terms(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const SearchTerm& term : snapshot.search_terms)
    rows.add({ids.of(term.reader), term.argument, term.value, term.attribute, term.object, term.basis});
}

void fill_providers(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const UsedProvider& provider : snapshot.providers) {
    rows.add({ids.workspace, provider.source, or_null(provider.version), or_null(provider.constraint)});
  }
}

void fill_observations(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const Observation& seen : snapshot.observations) {
    rows.add({ids.workspace, seen.type, seen.path, seen.requirement, seen.forces_replacement});
  }
}

void fill_differing_arguments(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  if (!snapshot.argument_checks) return;
  for (const DifferingArgument& argument : snapshot.argument_checks->differing)
    rows.add({ids.instances.at(argument.instance), argument.path});
}

void fill_moves(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const Move& move : snapshot.moves) {
    rows.add({ids.workspace, move.chain, move.hop, move.from, move.to, move.status, or_null(move.place.file),
              or_null(move.place.line), or_null(move.cloud_id), or_null(move.belongs_at), or_null(move.note),
              move.pending});
  }
}

void fill_move_arguments(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const MoveArgument& argument : snapshot.move_arguments) {
    rows.add({ids.workspace, argument.chain, argument.name, or_null(argument.has), or_null(argument.wanted)});
  }
}

void fill_move_collateral(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const MoveCollateral& change : snapshot.move_collateral) {
    rows.add({ids.workspace, change.chain, change.address, std::string(change.action.word())});
  }
}

void fill_move_fixes(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const MoveFix& fix : snapshot.move_fixes) {
    rows.add({ids.workspace, rows.size() + 1, fix.chain, fix.group, fix.action, or_null(fix.module), fix.from,
              or_null(fix.to), or_null(fix.old_to), or_null(fix.place.file), or_null(fix.place.line)});
  }
}

void fill_imports_and_removals(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const ImportOrRemoval& block : snapshot.imports_and_removals) {
    rows.add({ids.workspace, block.kind, block.address, kOrdinal, block.destroy, block.status,
              or_null(block.place.file), or_null(block.place.line)});
  }
}

void fill_apply_steps(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const ApplyStep& step : snapshot.apply_cycles) {
    rows.add({ids.workspace, step.cycle, kOrdinal, to_string(step.address), step.action, step.reason,
              step.is_dependency, step.closes, or_null(step.place.file), or_null(step.place.line)});
  }
}

void fill_apply_targets(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const ApplyTarget& target : snapshot.apply_targets) {
    rows.add({ids.workspace, target.apply, kOrdinal, to_string(target.address)});
  }
}

void fill_apply_doubt(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  if (snapshot.apply_doubt) rows.add({ids.workspace, *snapshot.apply_doubt});
}

void fill_conditions(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const Condition& condition : snapshot.conditions) {
    rows.add({ids.nodes.at(condition.node), kOrdinal, condition.kind, or_null(condition.expression),
              or_null(condition.error_message), condition.status, or_null(condition.place.file),
              or_null(condition.place.line), condition.decided, or_null(condition.note)});
  }
}

void fill_producer_keys(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const ProducerKey& key : snapshot.producer_keys) {
    rows.add({key.producer ? ids.of(*key.producer) : ids.workspace, key.attribute, key.key, key.output, key.set_by});
  }
}

void fill_consumer_keys(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  const auto add = [&](const Field& consumer, const ConsumerKey& key) {
    rows.add({consumer, key.argument, key.key, key.output, key.kind, key.evidence, key.rank, key.optional});
  };
  for (const ConsumerKey* key : ordered_by(snapshot.consumer_keys, &ConsumerKey::rank))
    add(ids.instances.at(key->consumer), *key);
  for (std::size_t i = 0; i < snapshot.unread_readers.size(); ++i) {
    for (const ConsumerKey& key : snapshot.unread_readers[i].keys) add(ids.unread_readers.at(i), key);
  }
}

void fill_state_readers(Rows& rows, const Snapshot& snapshot, const Ids& ids) {
  for (const ConsumerKey& key : snapshot.consumer_keys) {
    if (key.kind != LinkKind::remote_state) continue;
    rows.add({ids.instances.at(key.consumer), ids.nodes.at(snapshot.instances.at(key.consumer).node), Field()});
  }
  for (std::size_t i = 0; i < snapshot.unread_readers.size(); ++i) {
    const UnreadReader& reader = snapshot.unread_readers[i];
    rows.add({ids.unread_readers.at(i), ids.nodes.at(reader.node), reader.location});
  }
}

}  // namespace

Field Ids::of(const FlowEnd& end) const {
  if (end.is_instance()) return instances.at(end.instance());
  return end.is_node() ? nodes.at(end.node()) : wide_values.at(end.wide_value());
}

std::vector<std::string_view> HistoryTable::columns() const {
  std::vector<std::string_view> all = key;
  all.insert(all.end(), values.begin(), values.end());
  return all;
}

std::size_t HistoryTable::position_of(std::string_view column) const {
  const std::vector<std::string_view> all = columns();
  return std::find(all.begin(), all.end(), column) - all.begin();
}

bool HistoryTable::holds_id(std::string_view column) const {
  return column == key[0] || column == "node" || column == "dependency" || column == "consumer" ||
         (column == "module" && name == "node_history");
}

const std::vector<HistoryTable>& history_tables() {
  constexpr bool kDescribesState = true;
  static const std::vector<HistoryTable> tables = {
      {"export_history",
       {"id"},
       {"terraform_version", "inputs", "backend", "lineage", "serial", "errored", "complete", "arguments_checked",
        "arguments_reproduced", "kept", "required_version"},
       fill_export},
      {"root_history",
       {"id"},
       {"root", "repository", "owner", "backend_config", "var_files", "cli_workspace"},
       fill_root},
      {"warning_history", {"id", "code", "message"}, {}, fill_warnings},
      {"warned_node_history",
       {"node", "code", "ordinal"},
       {"message"},
       fill_warned_nodes,
       !kDescribesState,
       {"message"}},
      {"node_history",
       {"id"},
       {"kind", "type", "module", "origin", "file", "line", "cycle", "create_before_destroy", "prevent_destroy",
        "requirement"},
       fill_nodes,
       kDescribesState,
       {"requirement"}},
      {"argument_history",
       {"node", "name", "ordinal"},
       {"expression", "file", "line"},
       fill_arguments,
       !kDescribesState,
       {"expression", "file"}},
      {"module_call_history",
       {"id"},
       {"source", "version", "version_constraint", "file", "line"},
       fill_module_calls,
       !kDescribesState,
       {"source", "file"}},
      {"output_history", {"id"}, {"sensitive"}, fill_outputs},
      {"edge_history", {"dependent", "dependency"}, {"explicit", "implicit"}, fill_edges},
      {"indirect_edge_history", {"dependent", "dependency"}, {"explicit", "implicit"}, fill_indirect_edges},
      {"label_history",
       {"dependent", "dependency", "ordinal"},
       {"kind", "argument", "reference", "file", "line", "origin", "approximate"},
       fill_labels,
       !kDescribesState,
       {"argument", "reference", "file"}},
      {"instance_history",
       {"id", "deposed"},
       {"node", "provider", "cloud_id", "action", "actions", "action_reason", "previous_address", "drift", "in_state",
        "tainted", "importing", "create_before_destroy"},
       fill_instances,
       kDescribesState,
       {"provider"}},
      {"change_history", {"id", "path"}, {"unknown", "forces_replacement", "sensitivity_only"}, fill_changes},
      {"attribute_history", {"instance", "deposed", "path", "value"}, {"role"}, fill_attributes, kDescribesState},
      {"setting_history", {"instance", "deposed"}, {"settings"}, fill_settings, kDescribesState, {"settings"}},
      {"resource_history",
       {"instance"},
       {"account", "region", "tags", "naming_settings"},
       fill_resources,
       kDescribesState,
       {"account", "region", "tags"}},
      {"drifted_path_history", {"instance", "path"}, {"old_value", "new_value"}, fill_drifted_paths},
      {"flow_history",
       {"producer", "attribute", "consumer", "argument", "kind"},
       {"evidence", "set_by", "unknown_only", "lossy"},
       fill_flows,
       kDescribesState},
      {"switch_history", {"instance", "argument"}, {"is_on"}, fill_switches, kDescribesState},
      {"search_term_history",
       {"reader", "argument", "value"},
       {"attribute", "object", "basis"},
       fill_search_terms,
       kDescribesState},
      {"provider_history", {"id", "provider"}, {"version", "version_constraint"}, fill_providers},
      {"observation_history", {"id", "type", "path", "requirement", "forces_replacement"}, {}, fill_observations},
      {"differing_argument_history", {"instance", "path"}, {}, fill_differing_arguments},
      {"move_history",
       {"id", "chain", "hop"},
       {"from_address", "to_address", "status", "file", "line", "cloud_id", "belongs_at", "note", "pending"},
       fill_moves},
      {"move_argument_history", {"id", "chain", "name"}, {"has", "wanted"}, fill_move_arguments},
      {"move_collateral_history", {"id", "chain", "address"}, {"action"}, fill_move_collateral},
      {"move_fix_history",
       {"id", "step"},
       {"chain", "fix_group", "action", "module", "from_address", "to_address", "old_to", "file", "line"},
       fill_move_fixes},
      {"handover_history",
       {"id", "kind", "address", "ordinal"},
       {"destroy", "status", "file", "line"},
       fill_imports_and_removals},
      {"apply_step_history",
       {"id", "cycle", "ordinal"},
       {"address", "action", "reason", "is_dependency", "closes", "file", "line"},
       fill_apply_steps},
      {"apply_target_history", {"id", "apply", "ordinal"}, {"address"}, fill_apply_targets},
      {"apply_doubt_history", {"id"}, {"doubt"}, fill_apply_doubt},
      {"condition_history",
       {"node", "ordinal"},
       {"kind", "expression", "error_message", "status", "file", "line", "decided", "note"},
       fill_conditions},
      {"producer_key_history",
       {"producer", "attribute", "key", "output"},
       {"setting"},
       fill_producer_keys,
       kDescribesState},
      {"consumer_key_history",
       {"consumer", "argument", "key", "output"},
       {"kind", "evidence", "rank", "optional"},
       fill_consumer_keys,
       kDescribesState},
      {"state_reader_history", {"id"}, {"node", "unread"}, fill_state_readers, kDescribesState},
  };
  return tables;
}

std::size_t table_position(std::string_view name) {
  const auto& tables = history_tables();
  return std::find_if(tables.begin(), tables.end(), [&](const auto& table) { return table.name == name; }) -
         tables.begin();
}

}  // namespace tfreach::store
