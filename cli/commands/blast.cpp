#include "query/blast/blast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/blast/report.hpp"
#include "cli/changes.hpp"
#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/terminal.hpp"
#include "ingest/pipeline.hpp"
#include "query/cells.hpp"
#include "query/json.hpp"
#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

using query::Cell;
using query::text_or_null;

query::Seeds seeds_of_plan(Invocation& invocation, BlastReport& report) {
  if (!invocation.texts("SUBJECT").empty() || invocation.flag("--action") || invocation.flag("--attribute"))
    throw Error("--plan gives the changes itself, so it takes no subject, --action or --attribute.");
  const Snapshot plan = ingest::read_workspace(invocation.texts("--plan"), {}, report.notes);
  query::Seeds seeds = query::proposing(invocation.session(), plan, invocation.text("--workspace"));
  report.question = "Applying this plan to " + seeds.workspaces.front();
  return seeds;
}

query::Seeds seeds_of_subjects(Invocation& invocation, BlastReport& report) {
  if (invocation.texts("SUBJECT").empty()) throw Error("name what is replaced, or give a plan with --plan FILE.");
  if (invocation.flag("--workspace"))
    throw Error("--workspace goes with --plan. Write a subject as WORKSPACE:ADDRESS.");
  query::Session& session = invocation.session();
  std::vector<query::Subject> subjects;
  for (const std::string& text : invocation.texts("SUBJECT")) subjects.push_back(query::resolve_subject(session, text));
  const query::Subject& first = subjects.front();
  const std::string named = (first.address.empty() ? "all of " + first.workspace : to_string(first)) +
                            (subjects.size() > 1 ? fmt::format(" and {} more", subjects.size() - 1) : "");
  const std::vector<std::string>& arguments = invocation.texts("--attribute");
  if (!arguments.empty()) {
    if (invocation.flag("--action")) throw Error("--attribute decides the action itself, so it takes no --action.");
    report.question = fmt::format("Changing {} of {}", fmt::join(arguments, ", "), named);
    return query::changing(session, subjects, arguments);
  }
  const bool destroys = invocation.text("--action") == "destroy";
  query::Seeds seeds = destroys ? query::destroying(session, subjects) : query::replacing(session, subjects);
  const char* verb = seeds.hits.front().is_replacement() ? "Replacing " : "Changing ";
  report.question = (destroys ? "Destroying " : verb) + named;
  return seeds;
}

std::set<std::string> gates_of(const Invocation& invocation) {
  const std::vector<std::string> known{"replace", "update", "read", "delete", "dangling", "stateful", "failure"};
  std::set<std::string> gates;
  for (const std::string& list : invocation.texts("--fail-on")) {
    for (std::size_t from = 0, to = 0; to != std::string::npos; from = to + 1) {
      to = list.find(',', from);
      const std::string gate = list.substr(from, to - from);
      if (std::find(known.begin(), known.end(), gate) == known.end())
        throw Error(fmt::format("--fail-on takes a list of {}, and not \"{}\".", fmt::join(known, ", "), gate));
      gates.insert(gate);
    }
  }
  return gates;
}

std::set<std::string> tripped(const std::set<std::string>& gates, const query::Blast& blast) {
  std::set<std::string> found;
  if (!blast.failures.empty()) found.insert("failure");
  for (const query::Effect& effect : blast.effects) {
    if (!effect.is_subject) found.insert(effect.effect);
    if (effect.stateful) found.insert("stateful");
  }
  std::erase_if(found, [&](const std::string& what) { return !gates.contains(what); });
  return found;
}

Stream stream_of_effects(const std::shared_ptr<const BlastReport>& report, bool subjects) {
  return {{"workspace", "address", "effect", "certainty", "via", "argument", "via_workspace", "attribute", "through",
           "depth", "reason", "evidence", "order", "stateful", "cloud_id", "pending"},
          [report, subjects, next = std::size_t{0}](std::vector<Cell>& row) mutable {
            const std::vector<query::Effect>& all = report->blast.effects;
            while (next < all.size() && all[next].is_subject != subjects) ++next;
            if (next == all.size()) return false;
            const query::Effect& effect = all[next++];
            const query::Effect* via = effect.via ? &all[*effect.via] : nullptr;
            row = {effect.workspace,
                   effect.address,
                   effect.effect,
                   certainty_of(effect.certain),
                   via != nullptr ? via->address : Cell(),
                   text_or_null(effect.argument),
                   via != nullptr ? via->workspace : Cell(),
                   text_or_null(effect.attribute),
                   text_or_null(effect.through),
                   effect.depth,
                   text_or_null(reason_of(effect)),
                   text_or_null(effect.evidence),
                   effect.effect == "replace" ? symbol_of(effect) : Cell(),
                   effect.stateful,
                   text_or_null(effect.cloud_id),
                   text_or_null(effect.pending)};
            return true;
          }};
}

void add_parts(Answer& answer, const std::shared_ptr<const BlastReport>& report, bool only_effects) {
  const query::Blast& blast = report->blast;
  answer.add("effects", stream_of_effects(report, false));
  if (only_effects) return;
  query::Table failures{{"workspace", "address", "reason", "certainty", "message"}};
  for (const query::Failure& failure : blast.failures)
    failures.rows.push_back(
        {failure.workspace, failure.address, failure.reason, certainty_of(failure.certain), reason_of(failure)});
  answer.add("failures", std::move(failures)).add("subjects", stream_of_effects(report, true));
  answer.add("conditions", blast.conditions).add("apply_order", query::json_array(blast.apply_order));
  answer.add("unaffected_count", blast.unaffected.size());
  if (!report->lists_unaffected) return;
  query::Table unaffected{{"workspace", "address"}};
  for (const auto& [workspace, address] : blast.unaffected) unaffected.rows.push_back({workspace, address});
  answer.add("unaffected", std::move(unaffected));
}

Answer run_blast(Invocation& invocation) {
  const std::set<std::string> gates = gates_of(invocation);
  const auto report = std::make_shared<BlastReport>();
  const query::Seeds seeds =
      invocation.flag("--plan") ? seeds_of_plan(invocation, *report) : seeds_of_subjects(invocation, *report);
  const query::Blast& blast = report->blast = query::blast_radius(invocation.session(), seeds);
  report->lists_unaffected = invocation.flag("--all");

  Answer answer;
  const bool is_csv = invocation.format() == "csv";
  add_parts(answer, report, is_csv);
  add_coverage(answer, invocation.session(), blast.workspaces, blast.limits);
  report->notes.insert(report->notes.end(), answer.notes.begin(), answer.notes.end());
  // The CSV has only the effects, and a failure must not go unsaid.
  if (is_csv) {
    for (const query::Failure& failure : blast.failures)
      answer.notes.push_back(fmt::format("Warning: {}:{}: {}", failure.workspace, failure.address, reason_of(failure)));
  }
  answer.renderers["text"] = [report] { return render_text(*report); };
  answer.renderers["markdown"] = [report] { return render_markdown(*report); };
  answer.renderers["html"] = [report] { return render_html(*report); };

  const std::set<std::string> stopped = tripped(gates, blast);
  if (!stopped.empty()) answer.notes.push_back(fmt::format("--fail-on: found {}.", fmt::join(stopped, ", ")));
  const bool has_effects =
      std::any_of(blast.effects.begin(), blast.effects.end(), [](auto& effect) { return !effect.is_subject; });
  answer.findings = gates.empty() ? has_effects || !blast.failures.empty() : !stopped.empty();
  answer.failed = !stopped.empty() && !invocation.flag("--detailed-exitcode");
  if (seeds.errored && !gates.empty()) {
    answer.notes.emplace_back("--fail-on: a plan that failed cannot pass. Mend it, and plan again.");
    answer.failed = true;
  }
  return answer;
}

}  // namespace

Command blast_command() {
  return {
      .name = "blast",
      .summary = "Predict what a replacement does, in every workspace",
      .details =
          "Gives what `terraform plan -replace` would print, and then what the next plan of each other workspace "
          "would. An effect is certain only where both the flow of the value and the provider's behaviour are "
          "known, and possible elsewhere.\n\n"
          "-/+ and +/- replace, ~ updates, <= defers a read, - destroys, and ! marks a dangling id, which no "
          "plan will mend.",
      .examples = {"tfreach blast network:aws_vpc.main",
                   "tfreach blast subnet-12cdd279303b48bac --format html > blast.html",
                   "tfreach blast storage:aws_db_instance.orders --attribute identifier",
                   "tfreach blast --plan plan.json --format markdown --fail-on replace,dangling"},
      .positionals = {{"SUBJECT",
                       "[WORKSPACE:]ADDRESS of a resource, module, data source or root output, or a cloud id",
                       Count::any}},
      .options =
          {{"--action",
            "ACTION",
            "What is done to the subjects; destroy is `plan -destroy -target`",
            {"replace", "destroy"}},
           {"--attribute", "NAME", "Give this argument a new value instead; may be repeated"},
           {"--plan", "FILE", "Start from the changes in this plan JSON, which is not stored"},
           {"--workspace", "WORKSPACE", "The workspace of that plan, if its objects do not tell"},
           {"--fail-on", "LIST",
            "Exit with 1 (2 under --detailed-exitcode) on any of these, certain or possible: replace, update, read, "
            "delete, dangling, stateful, failure"},
           {"--all", "", "Also list the dependents that are only ordered after it"}},
      .formats = {"markdown", "html"},
      .run = run_blast};
}

}  // namespace tfreach::cli
