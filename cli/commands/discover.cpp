#include <utility>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "ingest/read/estate/estate_file.hpp"
#include "query/cells.hpp"
#include "query/json.hpp"

namespace tfreach::cli {
namespace {

Answer run_discover(Invocation& invocation) {
  const ingest::Estate estate = ingest::read_estate(invocation.text("CHECKOUT").value_or("."));
  using query::text_or_null;
  query::Table table{{"workspace", "root", "state", "backend_config", "var_files", "cli_workspace", "terragrunt",
                      "owner", "evidence"}};
  for (const ingest::DefinedWorkspace& workspace : estate.workspaces) {
    table.rows.push_back({workspace.name, workspace.root, text_or_null(workspace.state),
                          query::json_array(workspace.backend_config), query::json_array(workspace.var_files),
                          text_or_null(workspace.cli_workspace), workspace.is_unit, text_or_null(workspace.owner),
                          query::json_array(workspace.evidence)});
  }
  Answer answer;
  answer.add("repository", text_or_null(estate.repository)).add("revision", text_or_null(estate.revision));
  answer.add("workspaces", std::move(table));
  answer.notes = estate.notices;
  if (estate.workspaces.empty()) answer.notes.push_back("no root module or Terragrunt unit is in " + estate.directory);
  answer.context.emplace_back("notices", query::json_array(answer.notes));
  answer.renderers["text"] = [text = ingest::write_estate_file(estate)] { return printable_lines(text); };
  return answer;
}

}  // namespace

Command discover_command() {
  return {
      .name = "discover",
      .summary = "List the workspaces that a checkout defines",
      .details =
          "Finds each root module and Terragrunt unit, with the backend files, var files and CLI workspaces that it "
          "is run with, and prints them in the form of tfreach.hcl. To correct one, copy its block to a tfreach.hcl "
          "at the top of the checkout and edit it. It runs nothing, and needs no store.",
      .examples = {"tfreach discover infra", "tfreach discover --json"},
      .positionals = {{"CHECKOUT", "The top of the source (default: the current directory)", Count::optional}},
      .question = false,
      .run = run_discover};
}

}  // namespace tfreach::cli
