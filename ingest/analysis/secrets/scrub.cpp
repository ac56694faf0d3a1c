#include "ingest/analysis/secrets/scrub.hpp"

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "ingest/analysis/secrets/json_text.hpp"
#include "ingest/analysis/secrets/masked_keys.hpp"
#include "ingest/analysis/secrets/sensitive_keys.hpp"
#include "ingest/analysis/secrets/text_classes.hpp"
#include "schema/ascii.hpp"
#include "schema/attribute_path.hpp"
#include "schema/quoting.hpp"

namespace tfreach::ingest {
namespace {

// Masks a text by the rule for its class.
class Scrubber {
 public:
  Scrubber(const Snapshot& snapshot, const Secrets& secrets, std::span<const MaskedInstance> earlier)
      : snapshot_(snapshot), secrets_(secrets), keys_(snapshot, secrets, earlier) {}

  const TextVisitor visitor = [this](TextClass text_class, std::string& text) { return scrub(text_class, text); };

 private:
  bool scrub(TextClass text_class, std::string& text);
  void address(std::string& text);
  void path(std::string& text);
  void prose(std::string& text, TextKind kind = TextKind::code);
  bool is_in_declared_name(std::string_view text, TextSpan span);
  void wide_value(std::string& name);
  void json(std::string& text);
  bool is_declared_name(const std::string& name);

  const Snapshot& snapshot_;
  const Secrets& secrets_;
  std::size_t wide_values_ = 0;  // so far
  MaskedKeys keys_;
  std::unordered_map<std::string, std::string> scrubbed_json_;  // many instances have the same
  std::optional<std::unordered_set<std::string>> declared_names_;
};

void Scrubber::address(std::string& text) {
  if (text.find('"') == std::string::npos) return;
  std::optional<Address> parsed = parse_address(text);
  if (!parsed) return prose(text);
  for_each_text(*parsed, visitor);
  text = to_string(*parsed);
}

// A password may well be `orders` or `name`. A block or an argument of that name gives nothing away, and must stay.
bool Scrubber::is_declared_name(const std::string& name) {
  if (!declared_names_) {
    declared_names_ = {"id", "arn", "name", "outputs"};
    for (const Node& node : snapshot_.nodes)
      declared_names_->insert({node.address.type, node.address.name, node.place.file});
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
    keys_.mask(*name);
    changed = true;
  }
  if (changed) text = to_string(steps);
}

// Masking `bootstrap` in `module.cluster_bootstrap` would hide nothing, as the name is stored whole, and would tell
// which word is the secret. The same goes for a file's name.
bool Scrubber::is_in_declared_name(std::string_view text, TextSpan span) {
  constexpr std::size_t kFarthest = 256;
  for (const std::string_view others : {"_-", "_-./"}) {
    const auto continues = [&](char c) { return is_letter_or_digit(c) || others.find(c) != std::string_view::npos; };
    TextSpan name = span;
    while (name.begin > 0 && name.size() < kFarthest && continues(text[name.begin - 1])) --name.begin;
    while (name.end < text.size() && name.size() < kFarthest && continues(text[name.end])) ++name.end;
    // A secret that is all of a name, and stands where no reference does, is a value that only equals it.
    const bool is_reference = name.size() > span.size() || (name.begin > 0 && text[name.begin - 1] == '.') ||
                              text.substr(name.end).starts_with('.');
    if (is_reference && is_declared_name(std::string(name.in(text)))) return true;
  }
  return false;
}

// An expression or a sentence. A short secret is found where it is a whole quoted string.
void Scrubber::prose(std::string& text, TextKind kind) {
  if (text.empty() || text == "true" || text == "false") return;
  std::vector<TextSpan> spans = secrets_.find(text, kind);
  std::erase_if(spans, [&](TextSpan span) { return is_in_declared_name(text, span); });
  if (!spans.empty()) text = mask_spans(text, std::move(spans));
  std::string out;
  std::string_view rest = text;
  for (std::size_t quote = rest.find('"'); quote != std::string_view::npos; quote = rest.find('"')) {
    out += rest.substr(0, quote);
    rest.remove_prefix(quote);
    std::string_view after = rest;
    const std::optional<std::string> literal = take_quoted(after);
    if (!literal) break;
    const bool is_secret = literal->find("${") == std::string::npos && secrets_.holds_value(*literal);
    out += is_secret ? quote_hcl(secrets_.mask(*literal)) : rest.substr(0, rest.size() - after.size());
    rest = after;
  }
  text = out.append(rest);
}

// Two that are masked must stay two.
void Scrubber::wide_value(std::string& name) {
  const std::string written = name;
  prose(name);
  if (name != written) name += " " + std::to_string(wide_values_);
  ++wide_values_;
}

void Scrubber::json(std::string& text) {
  const auto [scrubbed, is_new] = scrubbed_json_.try_emplace(text);
  if (is_new) scrubbed->second = without_strings(text, [&](std::string_view part) { return secrets_.hides(part); });
  text = scrubbed->second;
}

bool Scrubber::scrub(TextClass text_class, std::string& text) {
  switch (text_class) {
    case TextClass::word:
    case TextClass::name: break;
    case TextClass::argument:
      if (text.find('"') != std::string::npos) prose(text);
      break;
    case TextClass::file:
      // A module's folder is named after its call, so only a credential in a URL is taken out.
      if (text.find("://") != std::string::npos) text = secrets_.mask(text);
      break;
    case TextClass::instance_key: keys_.mask(text); break;
    case TextClass::address: address(text); break;
    case TextClass::path: path(text); break;
    case TextClass::wide_value: wide_value(text); break;
    case TextClass::expression: prose(text); break;
    case TextClass::message:
      prose(text, TextKind::data);
      text = secrets_.copied_outputs.mask(text);
      break;
    case TextClass::identifier:
      if (secrets_.is_secret(text)) text.clear();
      break;
    case TextClass::json: json(text); break;
    case TextClass::value:
      if (secrets_.hides(text)) text.clear();
      break;
    case TextClass::subject: return !secrets_.is_secret(text);
  }
  return true;
}

}  // namespace

TextVisitor scrubber_of(const Snapshot& names, const Secrets& secrets, std::span<const MaskedInstance> earlier) {
  return [scrubber = std::make_shared<Scrubber>(names, secrets, earlier)](TextClass text_class, std::string& text) {
    return scrubber->visitor(text_class, text);
  };
}

Snapshot scrub(Snapshot snapshot, const Workspace& workspace, const Secrets& secrets,
               std::span<const MaskedInstance> earlier) {
  cut_sensitive_keys(snapshot, workspace);
  Scrubber scrubber(snapshot, secrets, earlier);
  for_each_text(snapshot, scrubber.visitor);
  return snapshot;
}

}  // namespace tfreach::ingest
