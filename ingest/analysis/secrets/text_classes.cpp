#include "ingest/analysis/secrets/text_classes.hpp"

#include <cstddef>
#include <cstdlib>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace tfreach::ingest {
namespace {

// C++20 cannot list a struct's fields, but it can count them: braces take at most one value for each, and for a base.
template <std::size_t>
struct AnyField {
  template <typename Field>
  operator Field() const {
    std::abort();
  }  // never called
};

template <typename Struct, std::size_t... kPositions>
constexpr bool takes_values(std::index_sequence<kPositions...>) {
  return requires { Struct{AnyField<kPositions>()...}; };
}

template <typename Struct, std::size_t kCount>
constexpr bool kHasFields = takes_values<Struct>(std::make_index_sequence<kCount>()) &&
                            !takes_values<Struct>(std::make_index_sequence<kCount + 1>());

// Numbers, ids and enums. An Action is one of Terraform's own words.
template <typename Field>
concept Textless = std::is_convertible_v<Field, double> || std::is_enum_v<Field> || std::is_same_v<Field, FlowEnd> ||
    std::is_same_v<Field, Action> || std::is_same_v<Field, Timestamp>;

// A field that holds text, with its class.
template <typename Field>
struct Classed {
  TextClass text_class;
  Field& field;
};

template <typename Field>
Classed<Field> as(TextClass text_class, Field& field) {
  return {text_class, field};
}

// Each `walk` returns whether its row stays. Fields are visited in the order in which they are listed.
class TextWalker {
 public:
  using enum TextClass;

  explicit TextWalker(const TextVisitor& visitor) : visitor_(visitor) {}

  bool walk(Snapshot& s) {
    return fields(s, static_cast<Provenance&>(s), as(name, s.workspace), as(identifier, s.backend), s.kept, s.instances,
                  s.output_changes, s.nodes, s.arguments, s.edges, as(wide_value, s.wide_values), s.flows, s.switches,
                  s.argument_checks, s.producer_keys, s.consumer_keys, s.unread_readers, s.moves, s.move_arguments,
                  s.move_collateral, s.move_fixes, s.imports_and_removals, s.conditions, s.search_terms, s.warnings,
                  s.observations, s.module_calls, s.apply_cycles, s.apply_targets, s.apply_doubt);
  }
  bool walk(Address& a) {
    return fields(a, a.module, a.kind, as(name, a.type), as(name, a.name), as(instance_key, a.key));
  }
  bool walk_moves(PredictedPlan& p) {
    return walk(p.moves) && walk(p.move_arguments) && walk(p.move_collateral) && walk(p.move_fixes);
  }

 private:
  bool walk(Provenance& p) {
    return fields(p, p.captured_at, as(word, p.terraform_version), as(word, p.required_version), p.providers, p.inputs,
                  as(file, p.root), as(name, p.owner), as(file, p.repository), as(file, p.backend_config),
                  as(file, p.named_var_files), as(name, p.cli_workspace), as(word, p.lineage), p.serial, p.errored,
                  p.complete, p.empty_state);
  }
  bool walk(ModuleStep& m) { return fields(m, as(name, m.name), as(instance_key, m.key)); }
  bool walk(Place& p) { return fields(p, as(file, p.file), p.line); }
  bool walk(Warning& w) { return fields(w, as(word, w.code), as(expression, w.message), w.nodes); }
  bool walk(Observation& o) {
    return fields(o, as(name, o.type), as(name, o.requirement), as(path, o.path), o.forces_replacement);
  }
  bool walk(UsedProvider& p) { return fields(p, as(name, p.source), as(word, p.version), as(word, p.constraint)); }

  bool walk(Node& n) {
    return fields(n, n.address, n.origin, n.place, n.cycle, n.create_before_destroy, n.prevent_destroy,
                  as(name, n.requirement), n.sensitive);
  }
  bool walk(ModuleCall& c) { return fields(c, static_cast<ModuleSource&>(c), c.node, c.place); }
  bool walk(ModuleSource& m) { return fields(m, as(file, m.source), as(file, m.version), as(word, m.constraint)); }
  bool walk(ApplyStep& s) {
    return fields(s, s.cycle, s.address, s.action, s.reason, s.closes, s.place, s.is_dependency);
  }
  bool walk(ApplyTarget& t) { return fields(t, t.apply, t.address); }
  bool walk(Argument& a) { return fields(a, a.node, as(argument, a.name), as(expression, a.expression), a.place); }
  bool walk(Edge& e) { return fields(e, e.dependent, e.dependency, e.labels); }
  bool walk(Label& l) {
    return fields(l, l.kind, as(path, l.argument), as(path, l.reference), l.place, l.origin, l.approximate);
  }

  bool walk(Instance& i) {
    return fields(i, static_cast<RecordedInstance&>(i), as(identifier, i.cloud_id), as(identifier, i.account),
                  as(identifier, i.region), i.attributes, i.planned, as(json, i.settings), as(json, i.naming_settings),
                  as(json, i.tags), i.drifted);
  }
  bool walk(DriftedPath& d) { return fields(d, as(path, d.path), as(json, d.old_value), as(json, d.new_value)); }
  bool walk(RecordedInstance& i) {
    return fields(i, i.address, as(word, i.deposed), i.node, as(name, i.provider), as(word, i.actions),
                  as(word, i.action_reason), i.previous_address, as(word, i.drift), i.in_state, i.tainted, i.importing,
                  i.create_before_destroy, i.changes);
  }
  bool walk(Change& c) { return fields(c, as(path, c.path), c.unknown, c.forces_replacement, c.sensitivity_only); }
  bool walk(Attribute& a) { return fields(a, as(subject, a.value), as(path, a.path), a.role); }
  bool walk(OutputChange& c) { return fields(c, c.output, as(path, c.path), as(word, c.action), c.unknown); }
  bool walk(Switch& s) { return fields(s, s.instance, as(word, s.argument), s.is_on); }
  bool walk(ArgumentChecks& c) { return fields(c, c.checked, c.reproduced, c.differing); }
  bool walk(DifferingArgument& a) { return fields(a, a.instance, as(path, a.path)); }
  bool walk(Flow& f) {
    return fields(f, f.consumer, as(path, f.argument), f.producer, as(path, f.attribute), f.kind, f.evidence, f.set_by,
                  f.unknown_only, f.lossy);
  }

  // The key of a state is a digest, or a workspace's name.
  bool walk(ProducerKey& k) {
    return fields(k, as(k.is_of_instance() ? subject : word, k.key), k.producer, as(path, k.attribute), k.set_by,
                  as(name, k.output));
  }
  bool walk(ConsumerKey& k) {
    return fields(k, as(k.kind == LinkKind::remote_state || k.kind == LinkKind::dependency ? word : subject, k.key),
                  k.consumer, as(path, k.argument), k.kind, k.evidence, k.rank, as(name, k.output), k.optional);
  }
  bool walk(UnreadReader& r) { return fields(r, r.address, r.node, as(identifier, r.location), r.keys); }

  bool walk(SearchTerm& t) {
    return fields(t, as(subject, t.object), t.reader, as(path, t.argument), as(path, t.attribute),
                  as(identifier, t.value), t.basis);
  }

  bool walk(Move& m) {
    return fields(m, as(address, m.from), as(address, m.to), m.chain, m.hop, m.status, m.place, as(value, m.cloud_id),
                  as(address, m.belongs_at), as(expression, m.note), m.pending);
  }
  bool walk(MoveArgument& a) { return fields(a, a.chain, as(path, a.name), as(value, a.has), as(value, a.wanted)); }
  bool walk(MoveCollateral& c) { return fields(c, c.chain, as(address, c.address), c.action); }
  bool walk(MoveFix& f) {
    return fields(f, f.chain, f.group, f.action, as(address, f.module), as(address, f.from), as(address, f.to),
                  as(address, f.old_to), f.place);
  }
  bool walk(ImportOrRemoval& b) { return fields(b, b.kind, as(address, b.address), b.destroy, b.status, b.place); }

  bool walk(Condition& c) {
    return fields(c, c.node, c.kind, as(expression, c.expression), as(message, c.error_message), c.status, c.place,
                  c.decided, as(expression, c.note));
  }

  template <typename Struct, typename... Fields>
  bool fields(const Struct&, Fields&&... listed) {
    static_assert(kHasFields<Struct, sizeof...(Fields)>,
                  "list each field of this struct, and give each text its class");
    return (walk(std::forward<Fields>(listed)) && ...);
  }

  bool walk(std::string& needs_a_class) = delete;
  bool walk(Classed<std::string> text) { return visitor_(text.text_class, text.field); }
  bool walk(Classed<InstanceKey> key) {
    auto* text = std::get_if<std::string>(&key.field);
    return text == nullptr || visitor_(key.text_class, *text);
  }
  bool walk(Classed<std::vector<std::string>> texts) {
    for (std::string& text : texts.field) visitor_(texts.text_class, text);
    return true;
  }
  static bool walk(const Textless auto&) { return true; }

  template <typename Field>
  bool walk(std::optional<Field>& field) {
    return !field || walk(*field);
  }

  template <typename Row>
  bool walk(std::vector<Row>& rows) {
    auto kept = rows.begin();
    for (Row& row : rows) {
      if (!walk(row)) continue;
      if (&*kept != &row) *kept = std::move(row);
      ++kept;
    }
    rows.erase(kept, rows.end());
    return true;
  }

  const TextVisitor& visitor_;
};

}  // namespace

void for_each_text(Snapshot& snapshot, const TextVisitor& visitor) { TextWalker(visitor).walk(snapshot); }
void for_each_text(Address& address, const TextVisitor& visitor) { TextWalker(visitor).walk(address); }
void for_each_text_of_moves(PredictedPlan& plan, const TextVisitor& visitor) { TextWalker(visitor).walk_moves(plan); }

}  // namespace tfreach::ingest
