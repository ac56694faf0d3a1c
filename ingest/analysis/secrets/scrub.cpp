#include "ingest/analysis/secrets/scrub.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "ingest/analysis/secrets/sensitive_keys.hpp"
#include "schema/attribute_path.hpp"
#include "schema/quoting.hpp"

namespace tfreach::ingest {
namespace {

class Scrubber {
 public:
  Scrubber(Snapshot& snapshot, const Secrets& secrets) : snapshot_(snapshot), secrets_(secrets) {}

  void scrub_declared_graph();
  void scrub_instances();
  void scrub_flows_and_links();
  void scrub_moves();
  void scrub_messages();

 private:
  void key(std::string& text);
  void address(Address& address);
  void address_text(std::string& text);
  void path(std::string& text);
  void prose(std::string& text);
  void message(std::string& text);
  void value(std::string& text) const;
  void place(Place& place) const;
  bool is_declared_name(const std::string& name);

  Snapshot& snapshot_;
  const Secrets& secrets_;
  std::unordered_map<std::string, std::string> masked_keys_;
  std::optional<std::unordered_set<std::string>> declared_names_;
};

// Keys are numbered as they are met, so that two that are masked stay two.
void Scrubber::key(std::string& text) {
  if (!secrets_.is_secret(text) && text.find(kMask) == std::string::npos) return;
  const auto [masked, is_new] = masked_keys_.try_emplace(text);
  if (is_new) masked->second = secrets_.mask(text) + std::to_string(masked_keys_.size());
  text = masked->second;
}

void Scrubber::address(Address& address) {
  for (ModuleStep& step : address.module) {
    if (auto* text = std::get_if<std::string>(&step.key)) key(*text);
  }
  if (auto* text = std::get_if<std::string>(&address.key)) key(*text);
}

void Scrubber::address_text(std::string& text) {
  if (text.find('"') == std::string::npos) return;
  std::optional<Address> parsed = parse_address(text);
  if (!parsed) return prose(text);
  address(*parsed);
  text = to_string(*parsed);
}

// A password may well be `orders` or `name`. A block or an argument of that name gives nothing away, and must stay.
bool Scrubber::is_declared_name(const std::string& name) {
  if (!declared_names_) {
    declared_names_ = {"id", "arn", "name", "outputs"};
    for (const Node& node : snapshot_.nodes) declared_names_->insert({node.address.type, node.address.name});
    for (const Argument& argument : snapshot_.arguments) {
      for (PathStep& step : parse_attribute_path(argument.name)) {
        if (auto* text = std::get_if<std::string>(&step)) declared_names_->insert(std::move(*text));
      }
    }
  }
  return declared_names_->contains(name);
}

// An attribute's path, or a reference. Any step after the first may be a map's key.
void Scrubber::path(std::string& text) {
  if (text.find_first_of(".\"") == std::string::npos) return;
  AttributePath steps = parse_attribute_path(text);
  if (to_string(steps).size() < text.size()) return prose(text);
  bool changed = false;
  const bool names_output = root_of(text) == "outputs";
  for (std::size_t i = names_output ? 2 : 1; i < steps.size(); ++i) {
    auto* name = std::get_if<std::string>(&steps[i]);
    if (name == nullptr || !secrets_.is_secret(*name) || is_declared_name(*name)) continue;
    key(*name);
    changed = true;
  }
  if (changed) text = to_string(steps);
}

// An expression or a sentence. A short secret is found where it is a whole quoted string.
void Scrubber::prose(std::string& text) {
  if (text.empty() || text == "true" || text == "false") return;
  text = secrets_.mask(text);
  std::string out;
  std::string_view rest = text;
  for (std::size_t quote = rest.find('"'); quote != std::string_view::npos; quote = rest.find('"')) {
    out += rest.substr(0, quote);
    rest.remove_prefix(quote);
    std::string_view after = rest;
    const std::optional<std::string> literal = take_quoted(after);
    if (!literal) break;
    const bool is_secret = secrets_.holds_value(*literal);
    out += is_secret ? quote_hcl(secrets_.mask(*literal)) : rest.substr(0, rest.size() - after.size());
    rest = after;
  }
  text = out.append(rest);
}

// Terraform fills values into these.
void Scrubber::message(std::string& text) {
  prose(text);
  text = secrets_.copied_outputs.mask(text);
}

void Scrubber::value(std::string& text) const {
  if (secrets_.is_secret(text) || secrets_.copied_outputs.occur_in(text, AttributeRole::held)) text.clear();
}

// A module's folder is named after its call, so only a credential in a path is taken out.
void Scrubber::place(Place& place) const {
  if (place.file.find("://") != std::string::npos) place.file = secrets_.mask(place.file);
}

void Scrubber::scrub_declared_graph() {
  for (Node& node : snapshot_.nodes) place(node.place);
  for (Argument& argument : snapshot_.arguments) {
    prose(argument.expression);
    if (argument.name.find('"') != std::string::npos) prose(argument.name);
  }
  for (Edge& edge : snapshot_.edges) {
    for (Label& label : edge.labels) {
      path(label.argument);
      path(label.reference);
    }
  }
}

void Scrubber::scrub_instances() {
  for (Instance& instance : snapshot_.instances) {
    address(instance.address);
    if (instance.previous_address) address(*instance.previous_address);
    if (secrets_.is_secret(instance.cloud_id)) instance.cloud_id.clear();
    for (Change& change : instance.changes) path(change.path);
    std::erase_if(instance.attributes, [&](const Attribute& attribute) { return secrets_.is_secret(attribute.value); });
    for (Attribute& attribute : instance.attributes) path(attribute.path);
  }
  for (OutputChange& change : snapshot_.output_changes) path(change.path);
}

void Scrubber::scrub_flows_and_links() {
  for (std::size_t i = 0; i < snapshot_.wide_values.size(); ++i) {
    std::string& name = snapshot_.wide_values[i];
    const std::string written = name;
    prose(name);
    if (name != written) name += " " + std::to_string(i);
  }
  for (Flow& flow : snapshot_.flows) {
    path(flow.argument);
    path(flow.attribute);
  }
  // The keys of states and outputs are digests and names.
  std::erase_if(snapshot_.producer_keys, [&](const ProducerKey& offer) {
    return offer.producer.is_instance() && secrets_.is_secret(offer.key);
  });
  std::erase_if(snapshot_.consumer_keys, [&](const ConsumerKey& want) {
    return want.kind != LinkKind::remote_state && secrets_.is_secret(want.key);
  });
  for (ProducerKey& offer : snapshot_.producer_keys) path(offer.attribute);
  for (ConsumerKey& want : snapshot_.consumer_keys) path(want.argument);
  if (secrets_.is_secret(snapshot_.backend)) snapshot_.backend.clear();
}

void Scrubber::scrub_moves() {
  for (Move& move : snapshot_.moves) {
    for (std::string* text : {&move.from, &move.to, &move.belongs_at}) address_text(*text);
    value(move.cloud_id);
    prose(move.note);
  }
  for (MoveArgument& argument : snapshot_.move_arguments) {
    path(argument.name);
    value(argument.has);
    value(argument.wanted);
  }
  for (MoveCollateral& change : snapshot_.move_collateral) address_text(change.address);
  for (MoveFix& fix : snapshot_.move_fixes) {
    for (std::string* text : {&fix.module, &fix.from, &fix.to, &fix.old_to}) address_text(*text);
  }
  for (ImportOrRemoval& block : snapshot_.imports_and_removals) address_text(block.address);
}

void Scrubber::scrub_messages() {
  for (Condition& condition : snapshot_.conditions) {
    prose(condition.expression);
    prose(condition.note);
    message(condition.error_message);
  }
  for (Warning& warning : snapshot_.warnings) prose(warning.message);
}

}  // namespace

Snapshot scrub(Snapshot snapshot, const Workspace& workspace, const Secrets& secrets) {
  cut_sensitive_keys(snapshot, workspace);
  Scrubber scrubber(snapshot, secrets);
  scrubber.scrub_instances();
  scrubber.scrub_declared_graph();
  scrubber.scrub_flows_and_links();
  scrubber.scrub_moves();
  scrubber.scrub_messages();
  return snapshot;
}

}  // namespace tfreach::ingest
