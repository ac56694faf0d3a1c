#include "ingest/analysis/preview/disclosure.hpp"

#include <algorithm>
#include <set>
#include <variant>

#include "ingest/analysis/identity/resource_types.hpp"
#include "ingest/analysis/preview/shown_values.hpp"
#include "ingest/analysis/secrets/scrub.hpp"
#include "ingest/analysis/secrets/sensitive_keys.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

void for_each_shown_text(ChangeSource& source, const TextVisitor& visit) {
  visit(TextClass::file, source.edit.file);
  visit(TextClass::address, source.via);
  visit(TextClass::path, source.attribute);
}

void for_each_shown_text(PredictedInstance& instance, const TextVisitor& visit) {
  for_each_text(instance.address, visit);
  if (instance.previous_address) for_each_text(*instance.previous_address, visit);
  for_each_shown_text(instance.source, visit);
  for (PredictedChange& change : instance.changes) {
    visit(TextClass::path, change.path);
    for_each_shown_text(change.source, visit);
    for (std::string* value : {&change.old_value, &change.new_value}) {
      std::string masked = *value;
      if (!masked.empty()) visit(TextClass::json, masked);
      if (masked != *value) value->clear();
    }
  }
}

// Each text that an answer can show.
void for_each_shown_text(PredictedPlan& plan, const TextVisitor& visit) {
  for (PredictedInstance& instance : plan.instances) for_each_shown_text(instance, visit);
  for (PredictedOutput& output : plan.outputs) {
    visit(TextClass::path, output.path);
    for_each_shown_text(output.source, visit);
  }
  for (PredictedFailure& failure : plan.failures) {
    visit(TextClass::address, failure.address);
    visit(TextClass::expression, failure.detail);
    for_each_shown_text(failure.source, visit);
  }
  for (Warning& gap : plan.gaps) visit(TextClass::expression, gap.message);
  for_each_text_of_moves(plan, visit);
}

// The same for visitors that need to see the keys of a printed address.
TextVisitor taking_addresses_apart(const TextVisitor& visit) {
  return [&visit](TextClass text_class, std::string& text) {
    const bool has_keys = text_class == TextClass::address && text.find('"') != std::string::npos;
    std::optional<Address> address = has_keys ? parse_address(text) : std::nullopt;
    if (!address) return visit(text_class, text);
    for_each_text(*address, visit);
    text = to_string(*address);
    return true;
  };
}

// The secrets of another workspace that turn up in this one become its own.
void adopt_secrets(PredictedPlan& plan, TreeSecrets& own, const SecretValues& others) {
  if (others.empty()) return;
  const auto adopt = [&](std::string_view text) {
    if (!others.holds_value(text)) return;
    for (const TextSpan span : others.find(text)) own.secrets().add(span.in(text));
  };
  for (const InstanceValues& values : own.written().values) for_each_string(values.after, adopt);
  const TextVisitor visit = [&](TextClass /*text_class*/, std::string& text) {
    adopt(text);
    return true;
  };
  for_each_shown_text(plan, taking_addresses_apart(visit));
}

// The keys of a sensitive output are part of the secret.
void cut_output_keys(PredictedPlan& plan, const PlanInputs& inputs) {
  std::vector<std::string> marked;
  for (const Workspace* tree : {inputs.base, &inputs.edited}) {
    if (tree == nullptr || tree->configuration.modules.empty()) continue;
    for (const Declaration& block : tree->configuration.modules.front().declarations) {
      if (block.address.kind == NodeKind::output && block.sensitive)
        marked.push_back(with_name("outputs", block.address.name));
    }
  }
  for (PredictedOutput& output : plan.outputs) {
    if (cut_inside(output.path, marked)) output.action = Action::update;
  }
}

// The path of a missing file is the only value that a failure names. It is dropped if its block reads a secret, since
// masking would miss a secret that a function has transformed.
void drop_secret_paths(PredictedPlan& plan, TreeSecrets& own) {
  for (PredictedFailure& failure : plan.failures) {
    const auto block = failure.reason == FailureReason::missing_file ? parse_address(failure.address) : std::nullopt;
    if (block && own.reads_secret(Tree::edited, *block, "")) failure.detail.clear();
  }
}

Snapshot declared_names(const Workspace& tree) {
  Snapshot names;
  for (const Block& block : tree.blocks) {
    Node& node = names.nodes.emplace_back(Node{block.address});
    if (block.declaration == nullptr) continue;
    node.place = block.declaration->place;
    for (const BlockArgument& argument : block.declaration->arguments)
      names.arguments.push_back({NodeId(), argument.name});
  }
  return names;
}

// An instance key that the store has is shown as it is. Where the store has masked a key of a block, every new key of
// that block is masked too, since it may hold a secret that only the state gives away.
void mask_texts(PredictedPlan& plan, const PlanInputs& inputs, Secrets& secrets) {
  std::set<std::string> stored_keys;
  std::set<Address> masked_blocks;
  std::vector<MaskedInstance> masked;
  const auto for_each_key = [](Address address, const auto& take) {
    for_each_text(address, [&](TextClass text_class, std::string& text) {
      if (text_class == TextClass::instance_key) take(text);
      return true;
    });
  };
  for (const Instance& instance : inputs.stored.instances) {
    for_each_key(instance.address, [&](const std::string& key) {
      stored_keys.insert(key);
      if (key.find(kMask) == std::string::npos) return;
      masked_blocks.insert(without_keys(instance.address));
      masked.push_back({to_string(instance.address)});
    });
  }
  for (const PredictedInstance& instance : plan.instances) {
    if (!masked_blocks.contains(without_keys(instance.address))) continue;
    for_each_key(instance.address, [&](const std::string& key) {
      if (!stored_keys.contains(key)) secrets.add(key);
    });
  }
  const Snapshot names = declared_names(inputs.edited);
  const TextVisitor scrubber = scrubber_of(names, secrets, masked);
  const TextVisitor visit = [&](TextClass text_class, std::string& text) {
    return (text_class == TextClass::instance_key && stored_keys.contains(text)) || scrubber(text_class, text);
  };
  for_each_shown_text(plan, taking_addresses_apart(visit));
}

}  // namespace

Disclosure::Disclosure() = default;
Disclosure::~Disclosure() = default;

void Disclosure::apply(PredictedPlan& plan, const WorkspacePlan* evaluation,
                       std::span<const WorkspacePlan* const> upstream) {
  if (plan.instances.empty() && plan.outputs.empty() && plan.failures.empty() && plan.gaps.empty() &&
      plan.moves.empty())
    return;
  if (evaluation == nullptr) {
    const Workspace nothing;
    const Snapshot no_names;
    const Secrets by_shape{{}, CopiedOutputs(nothing)};
    return for_each_shown_text(plan, scrubber_of(no_names, by_shape, {}));
  }
  TreeSecrets& own = secrets_of(*evaluation);
  for (const WorkspacePlan* other : upstream) adopt_secrets(plan, own, secrets_of(*other).secrets());
  add_shown_values(plan, *evaluation, own);
  cut_output_keys(plan, evaluation->inputs());
  drop_secret_paths(plan, own);
  mask_texts(plan, evaluation->inputs(), own.secrets());
}

TreeSecrets& Disclosure::secrets_of(const WorkspacePlan& evaluation) {
  std::unique_ptr<TreeSecrets>& found = secrets_[&evaluation];
  if (!found) found = std::make_unique<TreeSecrets>(evaluation);
  return *found;
}

}  // namespace tfreach::ingest
