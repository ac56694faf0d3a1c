#include "ingest/analysis/preview/tree_secrets.hpp"

#include <vector>

#include "ingest/analysis/secrets/secret_literals.hpp"

namespace tfreach::ingest {
namespace {

// Thousands of instances may each hold one list of thousands. Such a list is neither searched nor shown.
constexpr std::size_t kLongestWrittenList = 1'000;

// Null for each part that is not known. It recurses as deep as the value is, which is limited.
Json known_json(const Value& value, JsonArena& arena) {
  if (value.is(Value::Kind::boolean)) return Json::boolean(value.truth());
  if (value.is(Value::Kind::number)) return arena.number(text_of(value).value_or("0"));
  if (value.is(Value::Kind::string)) return arena.string(value.text());
  if (!value.is_collection() || (value.is_sequence() && value.length() > kLongestWrittenList)) return {};
  const Value bare = value.bare();
  std::vector<Json> items;
  std::vector<JsonMember> members;
  for (std::size_t index = 0; index < bare.length(); ++index) {
    const Json part = known_json(bare.at(index), arena);
    if (bare.is_sequence()) {
      items.push_back(part);
    } else {
      members.push_back({bare.key(index), part});
    }
  }
  return bare.is_sequence() ? arena.array(items) : arena.object(members);
}

}  // namespace

TreeSecrets::TreeSecrets(const WorkspacePlan& evaluation) {
  const PlanInputs& inputs = evaluation.inputs();
  for (const Tree tree : {Tree::base, Tree::edited}) {
    for (const PlannedObject& object : evaluation.objects(tree)) write(object, tree);
  }
  secrets_.emplace(
      Secrets{{}, CopiedOutputs(written_), inputs.stored.kept, ById<NodeId, bool>(written_.blocks.size())});
  ValueJudge judge(written_, *secrets_);
  add_unmarked_secrets(written_, judge);
  if (inputs.base != nullptr) {
    search_source(*inputs.base, base_);
    search_outputs(*inputs.base, evaluation.outputs(Tree::base), judge);
  }
  search_source(inputs.edited, edited_);
  search_outputs(inputs.edited, evaluation.outputs(Tree::edited), judge);
  judge.finish();
}

void TreeSecrets::write(const PlannedObject& object, Tree tree) {
  // A key for a deposed object keeps the two trees' instances of one address apart.
  const InstanceId id = written_.add_instance(object.address, tree == Tree::base ? "base" : "", Origin::plan);
  ids_[&object] = id;
  InstanceValues& values = written_.values[id];
  const bool holds_outputs = is_state_reader(object.address);
  values.after = known_json(holds_outputs ? Value::object(object.given) : object.body.arguments, written_.arena);
  if (object.is_untyped()) values.types = values.after;  // each of its arguments can hold any type
}

void TreeSecrets::search_source(const Workspace& tree, Marks& marks) {
  marks.tree = &tree;
  Secrets& blocks =
      marks.blocks.emplace(Secrets{{}, CopiedOutputs(tree), Kept::identifiers, ById<NodeId, bool>(tree.blocks.size())});
  ValueJudge judge(tree, *secrets_);
  add_unmarked_secrets(tree, judge);
  add_secret_literals(tree, judge, blocks.secret_blocks);
  judge.finish();
  marks.reads.emplace(reads_of(blocks, tree));
}

void TreeSecrets::search_outputs(const Workspace& tree, const std::optional<Value>& outputs, ValueJudge& judge) {
  if (!outputs || tree.configuration.modules.empty()) return;
  for (const Declaration& block : tree.configuration.modules.front().declarations) {
    if (block.address.kind != NodeKind::output || !block.sensitive) continue;
    const Json value = known_json(outputs->find(block.address.name).value_or(Value()), written_.arena);
    judge.add_suspect(block.address.name, value, Suspicion::marked);
  }
}

bool TreeSecrets::reads_secret(Tree tree, const Address& address, std::string_view path) {
  Marks& marks = tree == Tree::base ? base_ : edited_;
  const std::optional<NodeId> node = marks.reads ? marks.tree->find_node(without_keys(address)) : std::nullopt;
  return node && marks.reads->any_at(*node, path);
}

}  // namespace tfreach::ingest
