#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tfreach::preview {

// One of Git's plumbing commands on the repository whose work tree is `top`. Whatever the repository's configuration
// says, it starts no other program, opens no connection and writes nothing. The constructor and the functions that
// read throw an Error.
class GitProcess {
 public:
  GitProcess(const std::filesystem::path& top, const std::vector<std::string>& arguments);
  GitProcess(const GitProcess&) = delete;
  GitProcess& operator=(const GitProcess&) = delete;
  ~GitProcess();

  void write(std::string_view bytes) const;
  // Each gives nothing if the output ends first.
  std::optional<std::string> read_line();
  std::optional<std::string> read(std::size_t size);
  // All that is left of the output. Nothing if the command fails.
  std::optional<std::string> finish();

 private:
  bool receive();
  std::string take(std::size_t size);

  pid_t id_ = 0;
  int socket_ = -1;
  std::string received_;
};

}  // namespace tfreach::preview
