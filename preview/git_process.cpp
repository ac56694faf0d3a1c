#include "preview/git_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "schema/error.hpp"
#include "schema/tsv.hpp"

namespace tfreach::preview {
namespace {

constexpr time_t kSecondsForGit = 60;  // of silence
constexpr std::size_t kMaxGitOutput = std::size_t{256} << 20U;

std::string from_environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one
  return value != nullptr ? value : "";
}

// A relative entry of the PATH, or one in the checkout, could find a `git` that the pull request brought.
std::string find_git(const std::filesystem::path& top) {
  const std::string all = from_environment("PATH");
  for (std::string_view rest = all; !rest.empty();) {
    std::string program = std::string(take_field(rest, ':')) + "/git";
    if (program == "/git" || !program.starts_with('/') || program.starts_with(top.string() + '/')) continue;
    if (access(program.c_str(), X_OK) == 0) return program;
  }
  throw Error(ErrorCode::input,
              "--base needs `git` on the PATH. Install it, or give the base as a directory with --from");
}

// With no protocol allowed, a partial clone cannot fetch what it lacks. The home has the user's list of ignored files.
std::vector<std::string> environment_of_git() {
  std::vector<std::string> settings{"GIT_ALLOW_PROTOCOL=none",  "GIT_NO_LAZY_FETCH=1",   "GIT_OPTIONAL_LOCKS=0",
                                    "GIT_NO_REPLACE_OBJECTS=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"};
  for (const char* name : {"HOME", "XDG_CONFIG_HOME"}) {
    if (const std::string value = from_environment(name); !value.empty())
      settings.push_back(fmt::format("{}={}", name, value));
  }
  return settings;
}

std::vector<char*> as_c_strings(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

[[noreturn]] void fail_to_start(int code) {
  throw Error(ErrorCode::failed, "cannot start git: " + std::generic_category().message(code));
}

}  // namespace

// The repository is named outright, or Git would take a directory of the pull request that looks like one.
GitProcess::GitProcess(const std::filesystem::path& top, const std::vector<std::string>& arguments) {
  std::vector<std::string> words{find_git(top),
                                 "--no-pager",
                                 "-C",
                                 top,
                                 "--git-dir=.git",
                                 "--work-tree=.",
                                 "-c",
                                 "core.fsmonitor=",
                                 "-c",
                                 "core.hooksPath=/dev/null"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<std::string> environment = environment_of_git();
  // Unlike a pipe, a socket can time out, and be written to without a signal once Git has ended.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start(errno);
  const timeval patience{kSecondsForGit, 0};
  setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  const int code = posix_spawn(&id_, words.front().c_str(), &streams, nullptr, as_c_strings(words).data(),
                               as_c_strings(environment).data());
  posix_spawn_file_actions_destroy(&streams);
  close(ends[1]);
  if (code != 0) {
    close(ends[0]);
    fail_to_start(code);
  }
  socket_ = ends[0];
}

GitProcess::~GitProcess() {
  close(socket_);
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

// If Git has ended, the next read says so.
void GitProcess::write(std::string_view bytes) const { send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

bool GitProcess::receive() {
  std::array<char, 1U << 16U> chunk;  // NOLINT(cppcoreguidelines-pro-type-member-init): recv fills it
  ssize_t size = -1;
  while ((size = recv(socket_, chunk.data(), chunk.size(), 0)) < 0 && errno == EINTR) continue;
  if (size < 0 && errno == EAGAIN)
    throw Error(ErrorCode::timeout, fmt::format("git gave no answer in {} seconds. Use --from", kSecondsForGit));
  if (size <= 0) return false;
  received_.append(chunk.data(), static_cast<std::size_t>(size));
  if (received_.size() > kMaxGitOutput)
    throw Error(ErrorCode::limit,
                fmt::format("an answer of git is past the limit of {} MiB. Use --from", kMaxGitOutput >> 20U));
  return true;
}

std::string GitProcess::take(std::size_t size) {
  std::string bytes = received_.substr(0, size);
  received_.erase(0, size);
  return bytes;
}

std::optional<std::string> GitProcess::read_line() {
  while (received_.find('\n') == std::string::npos) {
    if (!receive()) return std::nullopt;
  }
  std::string line = take(received_.find('\n') + 1);
  line.pop_back();
  return line;
}

std::optional<std::string> GitProcess::read(std::size_t size) {
  while (received_.size() < size) {
    if (!receive()) return std::nullopt;
  }
  return take(size);
}

std::optional<std::string> GitProcess::finish() {
  while (receive()) continue;
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return status == 0 ? std::optional(std::move(received_)) : std::nullopt;
}

}  // namespace tfreach::preview
