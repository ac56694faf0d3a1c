#include "cli/command.hpp"
#include "cli/help.hpp"

namespace tfreach::cli {
namespace {

Answer run_manual(Invocation& /*invocation*/) {
  query::Table list{.columns = {"command", "summary"}};
  std::string text = general_help();
  for (const Command& command : commands()) {
    list.rows.push_back({command.name, command.summary});
    text += "\n\n" + help_of(command);
  }
  Answer answer;
  answer.add("commands", std::move(list));
  answer.renderers = {{"text", [text] { return text; }}, {"markdown", markdown_manual}, {"man", man_page}};
  return answer;
}

}  // namespace

Command manual_command() {
  return {
      .name = "manual",
      .summary = "Print the help of every command",
      .examples = {"tfreach manual --format man | man -l -"},
      .formats = {"markdown", "man"},
      .question = false,
      .run = run_manual,
  };
}

}  // namespace tfreach::cli
