#include "query/blast/blast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/blast/report.hpp"
#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/questions.hpp"
#include "cli/terminal.hpp"
#include "ingest/pipeline.hpp"
#include "query/cells.hpp"
#include "query/json.hpp"
#include "schema/error.hpp"
#include "store/facts.hpp"

namespace tfreach::cli {
namespace {

using query::BlastRequest;
using query::Cell;
using query::text_or_null;

Snapshot read_plan(Invocation& invocation, std::vector<std::string>& notes) {
  if (!invocation.texts("SUBJECT").empty() || invocation.flag("--action") || invocation.flag("--attribute"))
    throw Error(ErrorCode::usage, "--plan gives the changes itself, so it takes no subject, --action or --attribute.");
  // Nothing of it is stored, and a look-up may search by a value that is no identifier.
  return ingest::read_workspace(invocation.texts("--plan"), {.kept = Kept::values},
                                store::provider_facts(invocation.session().database()), notes);
}

BlastRequest request_of(Invocation& invocation, const std::optional<Snapshot>& plan) {
  if (plan) return {.kind = BlastRequest::Kind::plan, .plan = &*plan, .workspace = invocation.text("--workspace")};
  if (invocation.texts("SUBJECT").empty())
    throw Error(ErrorCode::usage, "name what is replaced, or give a plan with --plan FILE.");
  if (invocation.flag("--workspace"))
    throw Error(ErrorCode::usage, "--workspace goes with --plan. Write a subject as WORKSPACE:ADDRESS.");
  return blast_request(invocation.session(), invocation.texts("SUBJECT"), invocation.text("--action"),
                       invocation.texts("--attribute"));
}

std::string question_of(const BlastRequest& request, const query::Blast& blast) {
  if (request.kind == BlastRequest::Kind::plan) return "Applying this plan to " + blast.subject_workspaces.front();
  const query::Subject& first = request.subjects.front();
  const std::string named =
      (first.gone              ? first.gone->value
       : first.address.empty() ? "all of " + first.workspace
                               : to_string(first)) +
      (request.subjects.size() > 1 ? fmt::format(" and {} more", request.subjects.size() - 1) : "");
  if (request.kind == BlastRequest::Kind::change)
    return fmt::format("Changing {} of {}", fmt::join(request.arguments, ", "), named);
  if (request.kind == BlastRequest::Kind::lost || first.gone) return "Repairing the loss of " + named;
  if (request.kind == BlastRequest::Kind::destroy) return "Destroying " + named;
  return (blast.replaces_first_subject ? "Replacing " : "Changing ") + named;
}

std::set<std::string> gates_of(const Invocation& invocation) {
  const std::vector<std::string> known{"replace",  "update",   "read",    "delete", "create",
                                       "dangling", "stateful", "failure", "gap"};
  std::set<std::string> gates;
  for (const std::string& list : invocation.texts("--fail-on")) {
    for (std::size_t from = 0, to = 0; to != std::string::npos; from = to + 1) {
      to = list.find(',', from);
      const std::string gate = list.substr(from, to - from);
      if (std::find(known.begin(), known.end(), gate) == known.end())
        throw Error(ErrorCode::usage,
                    fmt::format("--fail-on takes a list of {}, and not \"{}\".", fmt::join(known, ", "), gate));
      gates.insert(gate);
    }
  }
  return gates;
}

std::set<std::string> tripped(const std::set<std::string>& gates, const BlastReport& report) {
  const query::Blast& blast = report.blast;
  std::set<std::string> found;
  if (!blast.failures.empty()) found.insert("failure");
  if (hide_something(blast.gaps)) found.insert("gap");
  for (const query::Effect& effect : blast.effects) {
    if (report.counts(effect)) found.emplace(enum_name(effect.kind));
    if (effect.stateful) found.insert("stateful");
  }
  if (std::ranges::any_of(blast.contents, &query::Content::stateful)) found.insert("stateful");
  std::erase_if(found, [&](const std::string& what) { return !gates.contains(what); });
  return found;
}

Stream stream_of_effects(const std::shared_ptr<const BlastReport>& report, bool subjects) {
  return {{"workspace", "address", "effect", "certainty", "via", "argument", "via_workspace", "attribute", "through",
           "depth", "reason", "evidence", "order", "stateful", "cloud_id", "pending", "owner"},
          [report, subjects, next = std::size_t{0}](std::vector<Cell>& row) mutable {
            const std::vector<query::Effect>& all = report->blast.effects;
            while (next < all.size() && all[next].is_subject != subjects) ++next;
            if (next == all.size()) return false;
            const query::Effect& effect = all[next++];
            const query::Effect* via = effect.via ? &all[*effect.via] : nullptr;
            row = {effect.workspace,
                   effect.address,
                   effect.kind,
                   effect.certainty(),
                   via != nullptr ? via->address : Cell(),
                   text_or_null(effect.argument),
                   via != nullptr ? via->workspace : Cell(),
                   text_or_null(effect.attribute),
                   text_or_null(effect.through),
                   effect.depth,
                   text_or_null(reason_of(effect)),
                   text_or_null(effect.evidence),
                   effect.kind == query::EffectKind::replace ? symbol_of(effect) : Cell(),
                   effect.stateful,
                   text_or_null(effect.cloud_id),
                   effect.pending,
                   effect.owner};
            return true;
          }};
}

void add_parts(Answer& answer, const std::shared_ptr<const BlastReport>& report, bool only_effects) {
  const query::Blast& blast = report->blast;
  answer.add("effects", stream_of_effects(report, false));
  if (only_effects) return;
  query::Table failures{
      {"workspace", "address", "reason", "certainty", "message", "searches_by", "via", "via_workspace", "owner"}};
  for (const query::Failure& failure : blast.failures)
    failures.rows.push_back({failure.workspace, failure.address, failure.reason, failure.certainty, reason_of(failure),
                             query::cell_from(failure.searched), text_or_null(failure.via),
                             text_or_null(failure.via_workspace), failure.owner});
  answer.add("failures", std::move(failures)).add("subjects", stream_of_effects(report, true));
  answer.add("conditions", table_of(blast.conditions)).add("apply_order", query::json_array(blast.apply_order));
  answer.add("actions", table_of(blast.actions));
  answer.add("contents", table_of(blast.contents));
  answer.add("holders",
             table_of(blast.holders)
                 .select({"workspace", "address", "attribute", "value", "deposed", "action", "pasted", "owner"}));
  answer.add("unaffected_count", blast.unaffected.size());
  if (!report->lists_unaffected) return;
  query::Table unaffected{{"workspace", "address"}};
  for (const auto& [workspace, address] : blast.unaffected) unaffected.rows.push_back({workspace, address});
  answer.add("unaffected", std::move(unaffected));
}

// Asks the question, fills in the report and words it.
Answer answer_with(query::Session& session, const BlastRequest& request, const std::shared_ptr<BlastReport>& report,
                   bool is_csv) {
  try {
    report->blast = query::blast_radius(session, request);
  } catch (const query::BlastRefusal& refusal) {
    throw Error(ErrorCode::usage, message_of(refusal));
  }
  const query::Blast& blast = report->blast;
  report->question = question_of(request, blast);
  report->is_of_plan = request.kind == BlastRequest::Kind::plan;

  Answer answer;
  add_parts(answer, report, is_csv);
  report->gaps = add_coverage(answer, session, blast.workspaces, blast.gaps);
  report->notes.insert(report->notes.end(), answer.notes.begin(), answer.notes.end());
  // The CSV has only the effects, and a failure must not go unsaid.
  if (is_csv) {
    for (const query::Failure& failure : blast.failures)
      answer.notes.push_back(fmt::format("Warning: {}:{}: {}", failure.workspace, failure.address, reason_of(failure)));
    for (const query::Content& content : blast.contents) answer.notes.push_back("Warning: " + warning_of(content));
  }
  answer.renderers["text"] = [report] { return render_text(*report); };
  answer.renderers["markdown"] = [report] { return render_markdown(*report); };
  answer.renderers["html"] = [report] { return render_html(*report); };
  return answer;
}

Answer run_blast(Invocation& invocation) {
  const std::set<std::string> gates = gates_of(invocation);
  const auto report = std::make_shared<BlastReport>();
  const std::optional<Snapshot> plan =
      invocation.flag("--plan") ? std::optional(read_plan(invocation, report->notes)) : std::nullopt;
  report->lists_unaffected = invocation.flag("--all");
  const BlastRequest request = request_of(invocation, plan);
  Answer answer = answer_with(invocation.session(), request, report, invocation.format() == "csv");

  const query::Blast& blast = report->blast;
  const std::set<std::string> stopped = tripped(gates, *report);
  if (!stopped.empty()) answer.notes.push_back(fmt::format("--fail-on: found {}.", fmt::join(stopped, ", ")));
  const bool has_effects =
      std::any_of(blast.effects.begin(), blast.effects.end(), [](auto& effect) { return !effect.is_subject; });
  answer.findings =
      gates.empty() ? has_effects || !blast.failures.empty() || !blast.contents.empty() : !stopped.empty();
  answer.failed = !stopped.empty() && !invocation.flag("--detailed-exitcode");
  if (plan && plan->errored && !gates.empty()) {
    answer.notes.emplace_back("--fail-on: a plan that failed cannot pass. Mend it, and plan again.");
    answer.failed = true;
  }
  return answer;
}

}  // namespace

BlastRequest blast_request(query::Session& session, const std::vector<std::string>& subjects,
                           const std::optional<std::string>& action, const std::vector<std::string>& arguments) {
  BlastRequest request{.arguments = arguments};
  for (const std::string& text : subjects) request.subjects.push_back(query::resolve_even_if_gone(session, text));
  if (!request.arguments.empty()) {
    if (action) throw Error(ErrorCode::usage, "--attribute decides the action itself, so it takes no --action.");
    request.kind = BlastRequest::Kind::change;
  }
  if (action == "destroy") request.kind = BlastRequest::Kind::destroy;
  if (action == "lost") request.kind = BlastRequest::Kind::lost;
  return request;
}

Answer answer_to(query::Session& session, const BlastRequest& request) {
  return answer_with(session, request, std::make_shared<BlastReport>(), false);
}

Command blast_command() {
  return {
      .name = "blast",
      .summary = "Predict what a replacement does, in every workspace",
      .details =
          "Gives what `terraform plan -replace` would print, and then what the next plan of each other workspace "
          "would. An effect is certain only where both the flow of the value and the provider's behaviour are "
          "known, and possible elsewhere.\n\n"
          "-/+ and +/- replace, ~ updates, <= defers a read, - destroys, + creates, x is gone already, and ! marks a "
          "dangling id, which no "
          "plan will mend.",
      .examples = {"tfreach blast network:aws_vpc.main",
                   "tfreach blast subnet-12cdd279303b48bac --format html > blast.html",
                   "tfreach blast subnet-12cdd279303b48bac --action lost",
                   "tfreach blast storage:aws_db_instance.orders --attribute identifier",
                   "tfreach blast --plan plan.json --format markdown --fail-on replace,dangling"},
      .positionals = {{"SUBJECT",
                       "[WORKSPACE:]ADDRESS of a resource, module, data source or root output, or a cloud id",
                       Count::any}},
      .options =
          {{"--action",
            "ACTION",
            "What is done to the subjects; destroy is `plan -destroy -target`, and lost is a deletion outside "
            "Terraform",
            {"replace", "destroy", "lost"}},
           {"--attribute", "NAME", "Give this argument a new value instead; may be repeated"},
           {"--plan", "FILE", "Start from the changes in this plan JSON, which is not stored"},
           {"--workspace", "WORKSPACE", "The workspace of that plan, if its objects do not tell"},
           {"--fail-on", "LIST",
            "Exit with 1 (2 under --detailed-exitcode) on any of these, certain or possible: replace, update, read, "
            "delete, create, dangling, stateful, failure, gap"},
           {"--all", "", "Also list the dependents that are only ordered after it"}},
      .formats = {"markdown", "html"},
      .run = run_blast};
}

}  // namespace tfreach::cli
