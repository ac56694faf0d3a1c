#include "query/blast/blast.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/blast/gates.hpp"
#include "cli/blast/given_plans.hpp"
#include "cli/blast/parts.hpp"
#include "cli/blast/report.hpp"
#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/questions.hpp"
#include "cli/terminal.hpp"
#include "schema/error.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

using query::BlastRequest;

BlastRequest request_of(Invocation& invocation, const std::vector<GivenPlan>& plans) {
  if (!plans.empty()) {
    BlastRequest request{.kind = BlastRequest::Kind::plan};
    for (const GivenPlan& plan : plans) request.plans.push_back({&plan.snapshot, plan.workspace});
    return request;
  }
  if (invocation.texts("SUBJECT").empty())
    throw Error(ErrorCode::usage, "name what is replaced, or give a plan with --plan FILE.");
  if (invocation.flag("--workspace"))
    throw Error(ErrorCode::usage, "--workspace goes with --plan. Write a subject as WORKSPACE:ADDRESS.");
  return blast_request(invocation.session(), invocation.texts("SUBJECT"), invocation.text("--action"),
                       invocation.texts("--attribute"));
}

std::string question_of(const BlastRequest& request, const query::Blast& blast) {
  if (request.kind == BlastRequest::Kind::plan) {
    return fmt::format("Applying {} to {}",
                       request.plans.size() > 1 ? fmt::format("these {} plans", request.plans.size()) : "this plan",
                       some_of(blast.subject_workspaces));
  }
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

// Asks the question, fills in the report and words it.
Answer answer_with(query::Session& session, const BlastRequest& request, const std::shared_ptr<BlastReport>& report,
                   bool is_csv, const std::vector<GivenPlan>& plans) {
  try {
    report->blast = query::blast_radius(session, request);
  } catch (const query::BlastRefusal& refusal) {
    const bool names_plan = refusal.plan && plans.size() > 1;
    throw Error(ErrorCode::usage, (names_plan ? plans[*refusal.plan].path + ": " : "") + message_of(refusal));
  }
  const query::Blast& blast = report->blast;
  report->question = question_of(request, blast);
  report->is_of_plans = request.kind == BlastRequest::Kind::plan;

  Answer answer;
  add_blast(answer, report, is_csv);
  report->gaps = add_coverage(answer, session, blast.workspaces, blast.gaps);
  report->notes.insert(report->notes.end(), answer.notes.begin(), answer.notes.end());
  if (is_csv) add_warnings(answer, blast);
  answer.renderers["text"] = [report] { return render_text(*report); };
  answer.renderers["markdown"] = [report] { return render_markdown(*report); };
  answer.renderers["html"] = [report] { return render_html(*report); };
  return answer;
}

Answer run_blast(Invocation& invocation) {
  const Gates gates(invocation);
  const auto report = std::make_shared<BlastReport>();
  const std::vector<GivenPlan> plans = read_plans(invocation, report->notes);
  report->lists_unaffected = invocation.flag("--all");
  const BlastRequest request = request_of(invocation, plans);
  Answer answer = answer_with(invocation.session(), request, report, invocation.format() == "csv", plans);

  const query::Blast& blast = report->blast;
  const bool has_effects =
      std::any_of(blast.effects.begin(), blast.effects.end(), [](auto& effect) { return !effect.is_subject; });
  answer.findings = has_effects || !blast.failures.empty() || !blast.contents.empty();
  gates.judge(answer, found_in(*report));
  if (gates && std::ranges::any_of(plans, [](const GivenPlan& plan) { return plan.snapshot.errored; })) {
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
  return answer_with(session, request, std::make_shared<BlastReport>(), /*is_csv=*/false, {});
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
          "dangling id, which no plan will mend.",
      .examples = {"tfreach blast network:aws_vpc.main",
                   "tfreach blast subnet-12cdd279303b48bac --format html > blast.html",
                   "tfreach blast subnet-12cdd279303b48bac --action lost",
                   "tfreach blast storage:aws_db_instance.orders --attribute identifier",
                   "tfreach blast --plan plan.json --format markdown --fail-on replace,dangling",
                   "tfreach blast --plan plans/*.json --fail-on stateful"},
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
           {"--plan", "FILE",
            "Start from the changes in this plan JSON, which is not stored. Repeat it, list more files after it or "
            "name a directory, for one verdict on the plans of several workspaces"},
           {"--workspace", "WORKSPACE",
            "The workspace of that plan, if its objects do not tell; with several, one for each in order"},
           {"--fail-on", "LIST",
            "Exit with 1 (2 under --detailed-exitcode) on any of these, certain or possible: replace, update, read, "
            "delete, create, dangling, stateful, failure, gap"},
           {"--all", "", "Also list the dependents that are only ordered after it"}},
      .formats = {"markdown", "html"},
      .run = run_blast};
}

}  // namespace tfreach::cli
