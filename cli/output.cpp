#include "cli/output.hpp"

#include <chrono>
#include <cstdlib>
#include <new>

#include "cli/message.hpp"
#include "cli/writer.hpp"

namespace tfreach::cli {
namespace {

// Output up to this size is held until the store is closed: a reader that waits on a pager makes the log grow.
constexpr std::size_t kHeldOutput = 4 << 20;

}  // namespace

Output::~Output() {
  if (!timer_.joinable()) return;
  {
    const std::lock_guard lock(printing_);
    has_ended_ = true;
  }
  ended_.notify_one();
  timer_.join();
}

// The last piece is always held, so that an error can still take its place.
bool Output::write(std::string_view piece) {
  if (held_.size() >= kHeldOutput) {
    const std::lock_guard lock(printing_);
    print_held();
  }
  held_ += piece;
  return is_open_;
}

bool Output::finish() {
  const std::lock_guard lock(printing_);
  has_ended_ = true;
  return print_held();
}

void Output::fail(const Error& error) {
  const std::lock_guard lock(printing_);
  print_failure(error);
}

void Output::fail_after(Duration delay, const Error& error) {
  timer_ = std::thread([this, delay, error] {
    std::unique_lock lock(printing_);
    if (ended_.wait_for(lock, std::chrono::milliseconds(delay), [this] { return has_ended_; })) return;
    print_failure(error);
    std::_Exit(EXIT_FAILURE);
  });
}

bool Output::print_held() {
  has_printed_ = true;
  is_open_ = is_open_ && print(Channel::out, held_);
  held_.clear();
  return is_open_;
}

void Output::print_failure(const Error& error) {
  const bool wants_document = is_json_ && !has_ended_;
  has_ended_ = true;
  print(Channel::err, message_line(Style::red, "error:", error.what()) + '\n');
  try {
    if (wants_document) print(Channel::out, json_failure(error, has_printed_));
  } catch (const Error&) {
    return;  // standard output is what failed, and the first error has been told
  }
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {ErrorCode::limit, "out of memory"};
  } catch (const std::exception& fault) {
    return {ErrorCode::internal, std::string("internal fault, please report it: ") + fault.what()};
  }
}

}  // namespace tfreach::cli
