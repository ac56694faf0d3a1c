#include "ingest/analysis/secrets/value_judge.hpp"

#include <algorithm>

#include "ingest/analysis/secrets/json_text.hpp"
#include "ingest/analysis/secrets/secret_names.hpp"
#include "ingest/analysis/secrets/urls.hpp"
#include "schema/identifier.hpp"

namespace tfreach::ingest {
namespace {

// A shorter part of a text is a setting far more often than a secret.
constexpr std::size_t kShortestSecretPart = 8;

}  // namespace

void ValueJudge::add_secret(std::string_view text) {
  secrets_.add(text);
  add_parts(text, Suspicion::in_secret_store);
}

void ValueJudge::add_secret(const Json& value) {
  if (value.kind() != Json::Kind::boolean) add_secret(value.text());
  for (const Json& item : value.items()) add_secret(item);
  for (const JsonMember& member : value.members()) add_secret(member.value);
}

void ValueJudge::add_suspect(std::string_view name, std::string_view text, Suspicion suspicion) {
  judge_text(text, {name, suspicion});
}

void ValueJudge::add_suspect(std::string_view name, const Json& value, Suspicion suspicion) {
  judge(value, {name, suspicion});
}

void ValueJudge::judge(const Json& value, Context context) {
  const bool is_number = value.kind() == Json::Kind::number;
  if (value.is_string() || (is_number && value.text().size() >= kShortestSecretNumber)) {
    judge_text(value.text(), context);
  }
  for (const Json& item : value.items()) judge(item, context);
  if (!value.is_object()) return;
  const Suspicion inside = is_secret_name(context.name) ? Suspicion::in_secret_store : context.suspicion;
  // What a copy of a whole resource has in common with it is judged there, by that resource's own marks.
  const Json original = copied_object(value);
  for (const JsonMember& member : value.members()) {
    if (member.value == original[member.key]) continue;
    judge(member.value, {name_of_member(value, member.key), inside, true});
  }
}

void ValueJudge::judge_text(std::string_view text, Context context) {
  if (text.empty()) return;
  if (is_secret_name(context.name) && !(context.is_member && points_at_secret(text))) return add_secret(text);
  Suspicion suspicion = context.suspicion;
  add_parts(text, suspicion);
  if (context.is_member) {
    const bool is_descriptive = is_descriptive_name(context.name);
    const bool in_marked_text = suspicion == Suspicion::in_marked_text;
    if (is_descriptive && (is_plain(text) || (in_marked_text && is_keyword_like(text)))) return;
    if (nested_texts_ > 0 && text.size() < kShortestSecretPart) return;
    // A secret store also holds what is needed to use the secret, such as a host or the name of a queue.
    const bool may_be_name =
        is_descriptive || is_plain(text) || shape_of(text) == Shape::host || points_at_secret(text);
    if (suspicion == Suspicion::in_secret_store && may_be_name) suspicion = Suspicion::marked;
  }
  suspect(text, suspicion);
}

void ValueJudge::suspect(std::string_view text, Suspicion suspicion) {
  Suspicion& known = suspects_.try_emplace(std::string(text), suspicion).first->second;
  known = std::max(known, suspicion);
}

void ValueJudge::add_parts(std::string_view text, Suspicion suspicion) {
  if (text.size() < kShortestSecretPart || text.find_first_of("{[:=@< ") == std::string_view::npos) return;
  const bool is_secret = suspicion == Suspicion::in_secret_store;
  // A plan gives each value several times.
  if (nested_texts_ == kMostNestedTexts || !taken_apart_.insert((is_secret ? "s" : "m") + std::string(text)).second)
    return;
  JsonArena arena;
  if (const Json document = parse_json_text(text, arena); !document.is_null()) {
    ++nested_texts_;
    judge(document, {"", is_secret ? suspicion : Suspicion::in_marked_text, true});
    --nested_texts_;
    return;
  }
  for (const TextSpan span : find_credentials(text)) {
    // `secret: db-login` in YAML may be the name of one.
    const std::string_view part = span.in(text);
    suspect(part, is_plain(part) && !is_secret ? Suspicion::marked : Suspicion::in_secret_store);
    suspect(percent_decoded(part), Suspicion::marked);
  }
  if (text.find_first_of(" \n") != std::string_view::npos) return;
  for (const Url& url : find_urls(text)) {
    std::vector<std::string_view> parts = url.segments;
    parts.push_back(url.user);
    for (const std::string_view parameter : url.parameters) parts.push_back(value_of_parameter(parameter));
    for (const std::string_view part : parts) {
      if (part.size() >= kShortestSecretPart && !is_plain(part)) suspect(percent_decoded(part), Suspicion::marked);
    }
  }
}

void ValueJudge::add_credentials_in(std::string_view text) {
  for (const TextSpan span : find_credentials(text)) {
    const std::string_view part = span.in(text);
    if (part.size() >= kShortestSecretPart && !is_plain(part)) suspect(percent_decoded(part), Suspicion::marked);
  }
}

// The values of the instance that has this object's id and most of its members; null if there is none.
Json ValueJudge::copied_object(const Json& object) {
  const std::string_view id = object["id"].text();
  if (id.empty()) return {};
  if (!by_id_) {
    by_id_.emplace();
    for (InstanceId instance{}; instance < workspace_.values.size(); ++instance) {
      const InstanceValues& values = workspace_.values[instance];
      const bool is_marked_whole = !values.sensitive_paths.empty() && values.sensitive_paths.front().empty();
      if (!is_marked_whole) by_id_->emplace(values.known()["id"].text(), instance);
    }
  }
  for (auto [entry, last] = by_id_->equal_range(id); entry != last; ++entry) {
    const Json& values = workspace_.values[entry->second].known();
    const auto same = std::count_if(values.members().begin(), values.members().end(),
                                    [&](const JsonMember& member) { return object[member.key] == member.value; });
    if (static_cast<std::size_t>(same) * 2 > values.members().size()) return values;
  }
  return {};
}

Suspects ValueJudge::finish() {
  Suspects cleared = take_public(suspects_, workspace_);
  for (const auto& suspect : suspects_) secrets_.add(suspect.first);
  return cleared;
}

}  // namespace tfreach::ingest
