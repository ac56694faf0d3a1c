#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "schema/error.hpp"
#include "schema/time.hpp"

namespace tfreach::cli {

// The standard output of one run. It ends once, with the whole answer or with an error, and under --json it is one
// valid document either way.
class Output {
 public:
  explicit Output(bool is_json) : is_json_(is_json) {}
  ~Output();

  // Takes a piece of the answer, and may hold it back. Both return false once the reader has closed the pipe.
  bool write(std::string_view piece);
  bool finish();

  // Drops what is held back, and reports the error.
  void fail(const Error& error);

  // Unless the output has ended by then, reports the error and ends the process with status 1. So it is only for
  // commands that write nothing. SQLite cannot be interrupted within one call of a function, which may take hours.
  void fail_after(Duration delay, const Error& error);

 private:
  bool print_held();
  void print_failure(const Error& error);

  bool is_json_;
  std::string held_;
  bool is_open_ = true;
  bool has_printed_ = false;
  bool has_ended_ = false;

  std::mutex printing_;
  std::condition_variable ended_;
  std::thread timer_;
};

// The exception that is being handled, in the user's terms.
Error current_error();

}  // namespace tfreach::cli
