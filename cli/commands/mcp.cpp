#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "cli/command.hpp"
#include "cli/mcp/server.hpp"
#include "cli/terminal.hpp"

namespace tfreach::cli {
namespace {

// Waits for the byte even if the client has left the pipe non-blocking.
int next_input_byte() {
  while (true) {
    const int byte = std::getchar();
    if (byte != EOF || std::feof(stdin) != 0 || (errno != EAGAIN && errno != EINTR)) return byte;
    std::clearerr(stdin);
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    poll(&input, 1, -1);
  }
}

// Of a line that is too long it keeps only enough to show that. False at the end of the input.
bool read_message(std::string& line) {
  line.clear();
  for (int byte = next_input_byte(); byte != '\n'; byte = next_input_byte()) {
    if (byte == EOF) return !line.empty();
    if (line.size() <= mcp::kLongestMessage) line += static_cast<char>(byte);
  }
  return true;
}

Answer run_mcp(Invocation& invocation) {
  mcp::Settings settings{.store = invocation.db()};
  settings.timeout = invocation.duration("--timeout").value_or(settings.timeout);
  mcp::Server server(settings);
  if (isatty(STDIN_FILENO) == 1)
    print(Channel::err, "Waiting for an assistant's messages; see `tfreach mcp --help`. Ctrl-D ends this.\n");
  for (std::string line; read_message(line);) {
    const std::string reply = server.reply_to(line);
    if (!reply.empty() && !print(Channel::out, reply + '\n')) break;
  }
  Answer nothing;  // standard output is for messages alone
  nothing.renderers[invocation.format()] = [] { return std::string(); };
  return nothing;
}

}  // namespace

Command mcp_command() {
  return {
      .name = "mcp",
      .summary = "Serve an AI assistant over the Model Context Protocol",
      .details =
          "The assistant's client starts this, and talks to it on standard input and output. Its tools are status, "
          "find, show, blast, why, diff, schema and sql. They only read, and each call sees the latest ingest. A "
          "result has the worst rows first, with totals, the data's age and the gaps.",
      .examples = {"tfreach mcp --db /srv/tfreach/tfreach.db"},
      .options = {{"--timeout", "TIME", "Stop a call after this long, such as 30s. The default is 10s"}},
      .question = false,
      .run = run_mcp,
  };
}

}  // namespace tfreach::cli
