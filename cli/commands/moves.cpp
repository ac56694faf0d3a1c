#include "query/moves/moves.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/moves/report.hpp"
#include "query/coverage.hpp"
#include "query/json.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

using query::Table;

Table table_of(const std::vector<query::MoveChain>& chains) {
  Table table{{"workspace", "from", "to", "chain", "cloud_id", "verdict", "belongs_at", "pending", "note", "number",
               "hops", "arguments"}};
  for (const query::MoveChain& chain : chains) {
    std::vector<std::string> addresses = chain.hops.texts("to");
    if (addresses.size() > 1 || addresses.front() != chain.from()) addresses.insert(addresses.begin(), chain.from());
    table.rows.push_back({chain.workspace, chain.from(), chain.to(), query::json_array(addresses), chain.cloud_id,
                          chain.verdict, chain.belongs_at, chain.pending, chain.note, chain.number,
                          query::json_array(chain.hops), query::json_array(chain.arguments)});
  }
  return table;
}

query::Cell cell_of(const Table& fix) {
  Table moved{fix.columns};
  Table edits{fix.columns};
  for (const query::Row step : fix) {
    const std::string action = step["action"].text();
    if (action == "add" || action == "correct") moved.rows.push_back(fix.rows[step.index]);
    if (action != "add" && action != "state_mv") edits.rows.push_back(fix.rows[step.index]);
  }
  return query::json_object({{"moved", query::json_array(moved.select({"from", "to", "workspace", "module"}))},
                             {"commands", query::json_array(state_commands(fix))},
                             {"blocks", query::json_array(edits.select({"workspace", "action", "module", "file", "line",
                                                                        "from", "old_to", "to"}))}});
}

std::vector<std::string> limits_of_moves(const Table& workspaces) {
  std::map<std::string_view, std::vector<std::string>> affected;
  for (const query::Row row : workspaces) {
    const std::string name = row["workspace"].text();
    const auto lacks = [&](std::string_view input) { return row["inputs"].text().find(input) == std::string::npos; };
    if (lacks("plan")) {
      affected["Only a plan shows what each address wants, so crossed and missing moves go unseen."].push_back(name);
    } else if (row["errored"].integer() != 0 || row["complete"].integer() == 0) {
      affected["The plan is partial, and the objects that it leaves out are not judged."].push_back(name);
    }
    if (lacks("source")) {
      affected["Only the source shows each hop, and the blocks that are spent, dead or blocked."].push_back(name);
    }
  }
  std::vector<std::string> limits;
  limits.reserve(affected.size());
  for (const auto& [limit, names] : affected) limits.push_back(fmt::format("{}: {}", some_of(names), limit));
  return limits;
}

Answer run_moves(Invocation& invocation) {
  query::Session& session = invocation.session();
  const auto moves = std::make_shared<query::Moves>(query::find_moves(session, invocation.text("SUBJECT")));
  Answer answer;
  answer.findings =
      std::any_of(moves->chains.begin(), moves->chains.end(), [](auto& chain) { return chain.is_fault(); });
  answer.csv = table_of(moves->chains);
  answer.add("moves", *answer.csv).add("collateral", moves->collateral).add("fix", cell_of(moves->fix));
  const auto workspaces = moves->workspace ? std::vector{*moves->workspace} : std::vector<std::string>{};
  add_coverage(answer, session, workspaces, limits_of_moves(query::coverage_of(session, workspaces).workspaces));
  answer.renderers["text"] = [moves, fix = invocation.flag("--fix")] {
    return fix ? render_fix(*moves) : render_moves(*moves);
  };
  return answer;
}

}  // namespace

Command moves_command() {
  return {
      .name = "moves",
      .summary = "Check that each moved block takes its object to the right address",
      .details =
          "Shows each chain hop by hop, and compares the object that arrives with what the configuration wants there "
          "and with what its dependents held. It also finds objects that a plan destroys only to create them alike "
          "elsewhere. It changes nothing. With --detailed-exitcode, any verdict but ok, spent, dead and unknown gives "
          "exit status 2.",
      .examples = {"tfreach moves", "tfreach moves network --fix"},
      .positionals = {{"SUBJECT", "Only this workspace, or the moves that touch this address or id", Count::optional}},
      .options = {{"--fix", "", "Print the right moved blocks, or the state commands, with the evidence"}},
      .run = run_moves};
}

}  // namespace tfreach::cli
