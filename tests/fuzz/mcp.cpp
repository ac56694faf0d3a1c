// The messages of `tfreach mcp`, one to a line: each reply must be one line of JSON. There is no store, so a call ends
// once its arguments are checked.
#include <simdjson.h>

#include <algorithm>

#include "cli/mcp/server.hpp"
#include "tests/fuzz/harness.hpp"

namespace tfreach::fuzz {

void run(std::string_view input) {
  cli::mcp::Server server({.store = "/dev/null", .forks = false});
  simdjson::dom::parser parser;
  for (std::size_t start = 0, end = 0; start <= input.size(); start = end + 1) {
    end = std::min(input.find('\n', start), input.size());
    const std::string reply = server.reply_to(input.substr(start, end - start));
    require(reply.find('\n') == std::string::npos, "a reply has several lines");
    require(reply.empty() || parser.parse(reply).error() == simdjson::SUCCESS, "a reply is not JSON");
  }
}

}  // namespace tfreach::fuzz
