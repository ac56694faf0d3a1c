#include "cli/run.hpp"

#include <csignal>

#include "cli/arguments.hpp"
#include "cli/output.hpp"
#include "cli/terminal.hpp"
#include "cli/writer.hpp"
#include "store/connection.hpp"

namespace tfreach::cli {
namespace {

enum Status { answered = 0, failed = 1, findings = 2 };

std::string shown_sql(const Answer& answer, Invocation& invocation) {
  std::string script = invocation.session().script();
  if (is_terminal(Channel::out)) script = printable_lines(script);
  if (const auto own = answer.renderers.find("sql"); own != answer.renderers.end()) script += own->second();
  return script;
}

void print_answer(Answer& answer, Invocation& invocation, Output& output) {
  const std::string format = invocation.format();
  bool is_empty = true;
  if (invocation.flag("--show-sql")) {
    output.write(shown_sql(answer, invocation));
  } else {
    write_answer(answer, format, [&](std::string_view piece) {
      is_empty = is_empty && piece.empty();
      return output.write(piece);
    });
  }
  answer.parts.clear();
  if (invocation.open_session) invocation.open_session->check_undisturbed();
  invocation.open_session.reset();

  if (!output.finish() || format == "json" || invocation.flag("--show-sql")) return;
  if (!answer.notes.empty() && !is_empty && is_terminal(Channel::out)) print(Channel::err, "\n");
  for (const std::string& note : answer.notes) {
    print(Channel::err, paint(Style::dim, printable_lines(note), Channel::err) + '\n');
  }
}

Status run_command(const Command& command, Invocation& invocation, Output& output) {
  invocation.output = &output;
  try {
    Answer answer = command.run(invocation);
    print_answer(answer, invocation, output);
    if (answer.failed) return failed;
    return answer.findings && invocation.flag("--detailed-exitcode") ? findings : answered;
  } catch (const SQLite::Exception& failure) {
    throw store::explain(failure, invocation.db());
  }
}

}  // namespace

int run(std::vector<std::string> words) {
  // A closed pipe and a file past its size limit then fail the write, which is handled, instead of killing the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  Output output(asks_for_json(words));
  try {
    Request request = parse_arguments(std::move(words));
    if (request.command != nullptr) return run_command(*request.command, request.invocation, output);
    print(Channel::out, request.text);
    return answered;
  } catch (const std::exception&) {
    output.fail(current_error());
    return failed;
  }
}

}  // namespace tfreach::cli
