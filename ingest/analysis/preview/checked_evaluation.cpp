#include "ingest/analysis/preview/checked_evaluation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ingest/analysis/preview/marks.hpp"
#include "ingest/language/evaluation/naming.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "ingest/language/text/paths.hpp"

namespace tfreach::ingest {
namespace {

// One tree of a workspace may take this many steps, and this many more for each stored instance.
constexpr std::size_t kTreeSteps = 5'000'000;
constexpr std::size_t kTreeStepsPerInstance = 1'000;

std::size_t allowed_steps(const PlanInputs& inputs) {
  return kTreeSteps + kTreeStepsPerInstance * inputs.stored.instances.size();
}

const SourceFile* file_of(const hcl::Expr& expr, const Declaration& declaration) {
  const SourceFile* any = nullptr;
  for (const BlockArgument& argument : declaration.arguments) {
    if (argument.syntax.expr == &expr) return argument.syntax.file;
    if (any == nullptr) any = argument.syntax.file;
  }
  return any;
}

// The name of the attribute or the function at which an expression fails. A key is a value, and is left out.
std::string subject_of(const hcl::Expr& fault) {
  const bool is_named = fault.kind == hcl::ExprKind::attribute || fault.kind == hcl::ExprKind::call ||
                        fault.kind == hcl::ExprKind::binary || fault.kind == hcl::ExprKind::variable;
  return is_named ? fault.text : "";
}

FailureReason reason_of(const hcl::Expr& fault) {
  if (fault.kind != hcl::ExprKind::attribute && fault.kind != hcl::ExprKind::index) return FailureReason::invalid_value;
  const hcl::Expr& whole = fault.operands.front();
  const bool is_output = whole.kind == hcl::ExprKind::attribute &&
                         whole.operands.front().kind != hcl::ExprKind::variable &&
                         (whole.text == "outputs" || whole.text == "nonsensitive_values" || whole.text == "values");
  return is_output ? FailureReason::missing_output : FailureReason::bad_index;
}

}  // namespace

CheckedEvaluation::CheckedEvaluation(const PlanInputs& inputs, const Workspace& workspace,
                                     const CheckedEvaluation* base)
    : inputs_(inputs), base_(base), reader_(inputs.influences, inputs.name) {
  context_.dialect = Dialect::of_version(inputs.stored.terraform_version);
  context_.steps_left = allowed_steps(inputs);
  context_.workspace = workspace.terraform_workspace;
  context_.files = workspace.data_files.get();
  context_.symbols = &inputs.symbols;
  context_.watch_file = [this](const Value& path) { return watch_file(path); };
  if (base != nullptr && inputs.base != nullptr) lines_.emplace(*inputs.base);
}

Value CheckedEvaluation::value_of(const hcl::Expr& expr, Evaluator& evaluator, const Site& site) {
  const std::size_t unread = context_.unread_files.size();
  const Value value = evaluator.evaluate(expr);
  const hcl::Expr* fault = evaluator.fault();
  if (context_.unread_files.size() > unread) note_unread_files(expr, site);
  const auto [marks, is_new] = marks_.try_emplace(&expr);
  if (is_new) marks->second = marks_of_calls(expr, inputs_.name, inputs_.influences);
  if (!value.is(Value::Kind::error)) return value.with(marks->second);
  // With an unknown value in its way, a plan does not get as far as the error.
  const std::optional<Certainty> unknown = reader_.unknown(value.deep());
  const Value opaque = evaluator.value_of(expr).with(value.deep());
  if (!unknown) fail_expression(expr, fault != nullptr ? *fault : expr, opaque.deep(), site);
  return inputs_.symbols.named(opaque, fingerprint_of(expr));
}

void CheckedEvaluation::fail_expression(const hcl::Expr& whole, const hcl::Expr& fault, Trace trace, const Site& site) {
  Place place = place_of(whole, site);
  place.line = std::max(place.line, fault.range.line);
  const FailureReason reason = reason_of(fault);
  const bool is_keyed = reason == FailureReason::missing_output && fault.kind == hcl::ExprKind::index;
  const std::string detail = is_keyed ? std::string(hcl::literal_text(&fault.operands.back())) : subject_of(fault);
  const auto doubt = reader_.of(trace).by_guessed_link ? std::optional(Doubt::guessed_link) : std::nullopt;
  fail({to_string(site.address), reason, doubt, place, detail, source_of(trace | edit_within(whole, site), {})},
       &fault);
}

// A file that neither tree has may be made by a build. One that the edit takes away is not.
void CheckedEvaluation::note_unread_files(const hcl::Expr& expr, const Site& site) {
  if (base_ == nullptr || context_.files == nullptr) return;
  for (const std::string& path : context_.unread_files) {
    if (base_->context_.unread_files.contains(path)) continue;
    DataFiles* base_files = base_->context_.files;
    if (context_.files->kind_of(path) != DataFiles::Kind::absent) {
      add_gap("unread-file", fmt::format("{} reads a file that is outside the checkout or too large, so what comes of "
                                         "it is not known",
                                         to_string(without_keys(site.address))));
      continue;
    }
    if (has_call_of(expr, "try") || has_call_of(expr, "can")) continue;
    const bool was_there = base_files != nullptr && base_files->kind_of(path) == DataFiles::Kind::file;
    if (!gap_messages_.insert("missing " + path).second) continue;
    fail({to_string(site.address), FailureReason::missing_file,
          was_there ? std::nullopt : std::optional(Doubt::fallback), place_of(expr, site), path});
  }
}

std::size_t CheckedEvaluation::steps_taken() const { return allowed_steps(inputs_) - context_.steps_left; }

void CheckedEvaluation::check_conditions(Evaluator& evaluator, const Site& site) {
  for (const ConditionBlock& condition : site.declaration.source->conditions) {
    if (!condition.condition || condition.kind == ConditionKind::assertion) continue;
    const Value value = value_of(*condition.condition, evaluator, site);
    const Trace trace = value.deep() | edit_within(*condition.condition, site);
    const Influenced influenced = reader_.of(trace);
    const std::optional<bool> holds = influenced.unknown ? std::nullopt : truth_of(value);
    if (holds == false) {
      fail({to_string(site.address), FailureReason::failed_condition,
            influenced.by_guessed_link ? std::optional(Doubt::guessed_link) : std::nullopt, condition.place,
            std::string(enum_name(condition.kind)), source_of(trace, {})},
           condition.condition.get());
    } else if (!holds && influenced.nearest && open_conditions_.insert(&condition).second) {
      plan_.conditions.push_back({to_string(without_keys(site.address)), condition.kind, condition.place});
    }
  }
}

Value CheckedEvaluation::with_mark(const Value& value, const Site& site) {
  const Workspace* base = base_ != nullptr ? inputs_.base : nullptr;
  const Declaration* former = base != nullptr ? declaration_of(*base, site.address) : nullptr;
  const bool is_marked = site.declaration.sensitive;
  const Trace edit = former != nullptr && former->sensitive != is_marked ? edit_at(site.declaration.place) : Trace();
  return value.with(is_marked ? edit | inputs_.influences.add({Influence::Kind::mark, inputs_.name}) : edit);
}

void CheckedEvaluation::check_is_unmarked(Trace trace, const Site& site, const std::string& what) {
  const Influenced influenced = reader_.of(trace);
  if (!influenced.mark || influenced.is_unmarked) return;
  fail({to_string(site.address), FailureReason::invalid_value,
        influenced.is_marked() ? std::nullopt : std::optional(Doubt::possible_cause), site.declaration.place,
        "sensitive " + what, source_of(trace, {})});
}

Trace CheckedEvaluation::edit_at(const Place& place) {
  if (base_ == nullptr) return {};
  return inputs_.influences.add({.workspace = inputs_.name, .source = {place, inputs_.name}});
}

Trace CheckedEvaluation::edit_within(const hcl::Expr& expr, const Site& site) {
  if (!lines_) return {};
  const auto [known, is_new] = edits_.try_emplace(&expr);
  const SourceFile* file = is_new ? file_of(expr, site.declaration) : nullptr;
  if (const auto line = file != nullptr ? lines_->within(*file, expr.range) : std::nullopt)
    known->second = Place{file->name, *line};
  return known->second ? edit_at(*known->second) : Trace();
}

Value CheckedEvaluation::with_edit(const Value& value, const Value* before, const hcl::Expr* expr, const Site& site) {
  if (base_ == nullptr) return value;
  if (before != nullptr && inputs_.symbols.fingerprint(*before) == inputs_.symbols.fingerprint(value)) return value;
  if (const Trace edit = expr != nullptr ? edit_within(*expr, site) : Trace()) return value.with(edit);
  if (before == nullptr || reader_.of(value.deep()).nearest) return value;
  return value.with(edit_at(expr != nullptr ? place_of(*expr, site) : site.declaration.place));
}

ChangeSource CheckedEvaluation::source_of(Trace trace, const Place& otherwise) {
  ChangeSource source = reader_.source_of(trace);
  return source.edit.file.empty() && source.via.empty() ? ChangeSource{otherwise, inputs_.name} : source;
}

WatchedFile CheckedEvaluation::watch_file(const Value& path) {
  if (context_.files == nullptr) return {};
  // With a path that is not known, it may be any file under the directory that it starts with.
  const std::string text = path.is(Value::Kind::string) ? path.text() : text::directory_name(path.known().prefix + '_');
  const auto [known, is_new] = watched_.try_emplace(text);
  auto& [content, edit] = known->second;
  if (is_new) {
    const DataFingerprint found = fingerprint_of_data(*context_.files, text);
    content = found.fingerprint;
    if (!found.is_whole) large_directories_.insert(text);
    if (base_ != nullptr && base_->context_.files != nullptr)
      edit = edit_of_data(*base_->context_.files, *context_.files, text);
  }
  return {content, edit ? edit_at(*edit) : Trace()};
}

Place CheckedEvaluation::place_of(const hcl::Expr& expr, const Site& site) const {
  const SourceFile* file = file_of(expr, site.declaration);
  return file != nullptr ? file->place(expr.range) : Place{site.declaration.place.file, expr.range.line};
}

void CheckedEvaluation::fail(PredictedFailure failure, const hcl::Expr* expr) {
  const std::pair by_address(failure.reason, failure.address + '\n' + failure.detail);
  const std::pair by_expression(failure.reason, expr != nullptr ? fingerprint_of(*expr) : Fingerprint());
  failed_addresses_.insert(by_address);
  if (expr != nullptr) failed_expressions_.insert(by_expression);
  if (base_ == nullptr || base_->failed_addresses_.contains(by_address) ||
      base_->failed_expressions_.contains(by_expression))
    return;
  // One line fails alike for all the instances of its block, but each protected object is worth naming.
  const bool is_new = failed_lines_.emplace(failure.reason, failure.place.file, failure.place.line).second;
  if (is_new || failure.reason == FailureReason::prevent_destroy) plan_.failures.push_back(std::move(failure));
}

void CheckedEvaluation::add_gap(const std::string& code, const std::string& message) {
  if (gap_messages_.insert(message).second) plan_.gaps.push_back({code, message});
}

}  // namespace tfreach::ingest
