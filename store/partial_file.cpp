#include "store/partial_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>

namespace tfreach::store {
namespace {

constexpr std::array kEndingSignals{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

std::array<std::atomic<const char*>, 2> unfinished_files;

void remove_unfinished_files() {
  for (const auto& file : unfinished_files) {
    if (const char* path = file) unlink(path);
  }
}

// With no unfinished file the handler does what the signal would, so it can stay.
void clean_up_on_signals() {
  for (const int number : kEndingSignals) {
    struct sigaction current {};
    sigaction(number, nullptr, &current);
    if (current.sa_handler == SIG_IGN) continue;  // as under nohup
    std::signal(number, [](int caught) {
      remove_unfinished_files();
      std::signal(caught, SIG_DFL);
      std::raise(caught);
    });
  }
}

// The name of each has the id of its process after the prefix.
void remove_abandoned_files(const std::filesystem::path& prefix) {
  const std::string start = prefix.filename();
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(prefix.parent_path(), ignored)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(start)) continue;
    pid_t process = 0;
    const char* end = std::from_chars(name.data() + start.size(), name.data() + name.size(), process).ptr;
    if (process > 0 && *end == '-' && kill(process, 0) != 0 && errno == ESRCH) unlink(entry.path().c_str());
  }
}

}  // namespace

PartialFile::PartialFile(const std::string& target) : target_(target) {
  const std::string prefix = std::filesystem::absolute(target).string() + ".partial-";
  remove_abandoned_files(prefix);
  path_ = fmt::format("{}{}-XXXXXX", prefix, getpid());
  clean_up_on_signals();
  // Before the file exists, so that no signal falls between: mkstemp completes the name in place.
  unfinished_files[0] = path_.c_str();
  descriptor_ = mkstemp(path_.data());
  if (descriptor_ < 0) {
    unfinished_files[0] = nullptr;
    throw failure();
  }
  journal_ = path_ + "-journal";
  unfinished_files[1] = journal_.c_str();
}

PartialFile::~PartialFile() {
  close(descriptor_);
  remove_unfinished_files();
  for (auto& file : unfinished_files) file = nullptr;
}

void PartialFile::publish() {
  if (fsync(descriptor_) != 0 || std::rename(path_.c_str(), target_.c_str()) != 0) throw failure();
}

Error PartialFile::failure() const { return Error(fmt::format("cannot write {}: {}", target_, std::strerror(errno))); }

}  // namespace tfreach::store
