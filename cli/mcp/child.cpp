#include "cli/mcp/child.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "cli/terminal.hpp"
#include "schema/error.hpp"

namespace tfreach::cli::mcp {
namespace {

void lower_limit(int resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, most);
  setrlimit(resource, &limit);
}

std::size_t address_space_in_use() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

// The child keeps its own time, so it ends even if the server is killed.
void end_after(Duration time) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGALRM, SIG_DFL);
  const itimerval timer{.it_value = {.tv_sec = time / 1000, .tv_usec = time % 1000 * 1000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

[[noreturn]] void be_child(const std::function<std::string()>& work, const Allowance& allowance, int output) {
  end_after(allowance.time);
  lower_limit(RLIMIT_AS, address_space_in_use() + allowance.memory);
  lower_limit(RLIMIT_CORE, 0);
  // No exception may leave, or the child would go on as a second server.
  try {
    std::_Exit(dup2(output, STDOUT_FILENO) >= 0 && print(Channel::out, work()) ? EXIT_SUCCESS : EXIT_FAILURE);
  } catch (...) {
    std::_Exit(EXIT_FAILURE);
  }
}

std::string read_to_end(int descriptor) {
  std::string text;
  char block[4096];
  while (const ssize_t size = read(descriptor, block, sizeof block)) {
    if (size > 0) text.append(block, size);
    if (size < 0 && errno != EINTR) break;
  }
  return text;
}

Error cannot_start(int reason) {
  return {ErrorCode::limit, fmt::format("cannot start a process for the question: {}", std::strerror(reason))};
}

Error failure_of_child(int status, const Allowance& allowance) {
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
    return {ErrorCode::timeout,
            fmt::format("the question timed out after {} s. Ask a narrower one, or start the server with a longer "
                        "--timeout.",
                        static_cast<double>(allowance.time) / 1000)};
  }
  return {ErrorCode::internal, fmt::format("the question ended without an answer ({}), perhaps for lack of memory.",
                                           WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it failed")};
}

}  // namespace

std::string run_in_child(const std::function<std::string()>& work, const Allowance& allowance) {
  std::signal(SIGCHLD, SIG_DFL);  // were it ignored, as a parent may leave it, there would be no status to wait for
  int ends[2];
  if (pipe(ends) != 0) throw cannot_start(errno);
  const pid_t child = fork();
  const int reason = errno;
  if (child == 0) be_child(work, allowance, ends[1]);
  close(ends[1]);
  std::string text = read_to_end(ends[0]);
  close(ends[0]);
  if (child < 0) throw cannot_start(reason);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (status != 0) throw failure_of_child(status, allowance);
  return text;
}

}  // namespace tfreach::cli::mcp
