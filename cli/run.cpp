#include "cli/run.hpp"

#include <csignal>
#include <new>

#include "cli/arguments.hpp"
#include "cli/terminal.hpp"
#include "cli/writer.hpp"
#include "store/connection.hpp"

namespace tfreach::cli {
namespace {

enum Status { answered = 0, failed = 1, findings = 2 };

// Output up to this size is held until the store is closed: a reader that waits on a pager makes the log grow.
constexpr std::size_t kHeldOutput = 4 << 20;

void print_answer(Answer& answer, Invocation& invocation) {
  const std::string format = invocation.format();
  std::string output;
  bool open = true;
  if (invocation.flag("--show-sql")) {
    output = invocation.session().script();
    if (is_terminal(Channel::out)) output = printable_lines(output);
    if (const auto own = answer.renderers.find("sql"); own != answer.renderers.end()) output += own->second();
  } else {
    write_answer(answer, format, [&](std::string_view piece) {
      output += piece;
      if (output.size() < kHeldOutput) return open;
      open = open && print(Channel::out, output);
      output.clear();
      return open;
    });
  }
  answer.parts.clear();
  if (invocation.open_session) invocation.open_session->check_undisturbed();
  invocation.open_session.reset();

  if (!open || !print(Channel::out, output) || format == "json" || invocation.flag("--show-sql")) return;
  if (!answer.notes.empty() && !output.empty() && is_terminal(Channel::out)) print(Channel::err, "\n");
  for (const std::string& note : answer.notes) {
    print(Channel::err, paint(Style::dim, printable_lines(note), Channel::err) + '\n');
  }
}

Status run_command(const Command& command, Invocation& invocation) {
  try {
    Answer answer = command.run(invocation);
    print_answer(answer, invocation);
    if (answer.failed) return failed;
    return answer.findings && invocation.flag("--detailed-exitcode") ? findings : answered;
  } catch (const SQLite::Exception& failure) {
    throw store::explain(failure, invocation.db());
  }
}

Status report(std::string_view message) {
  print(Channel::err, paint(Style::red, "error: ", Channel::err) + printable_lines(message) + '\n');
  return failed;
}

}  // namespace

int run(std::vector<std::string> words) {
  // A closed pipe and a file past its size limit then fail the write, which is handled, instead of killing the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    Request request = parse_arguments(std::move(words));
    if (request.command != nullptr) return run_command(*request.command, request.invocation);
    print(Channel::out, request.text);
    return answered;
  } catch (const Error& error) {
    return report(error.what());
  } catch (const std::bad_alloc&) {
    return report("out of memory");
  } catch (const std::exception& fault) {
    return report(std::string("internal fault, please report it: ") + fault.what());
  }
}

}  // namespace tfreach::cli
