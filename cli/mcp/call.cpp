#include "cli/mcp/call.hpp"

#include <algorithm>

#include "cli/mcp/child.hpp"
#include "cli/mcp/result.hpp"
#include "cli/mcp/shorten.hpp"
#include "cli/output.hpp"
#include "cli/terminal.hpp"
#include "cli/writer.hpp"
#include "query/json.hpp"
#include "store/connection.hpp"

namespace tfreach::cli::mcp {
namespace {

constexpr std::size_t kMemoryOfCall = std::size_t{1} << 30;
constexpr Duration kLongestCounting = 1'000;
constexpr std::size_t kLongestError = 3'000;
constexpr std::string_view kStartOfFailure = R"({"error":)";

std::string failure_json(const Error& error) {
  const Error shortened(error.code(), shortened_text(error.what(), kLongestError));
  return printable_json(query::json_object({{"error", error_cell(shortened)}}).text());
}

std::string ask(const Tool& tool, const Arguments& given, const Settings& settings) {
  const Timestamp now = current_time();
  const std::optional<std::string> time = given.text("at");
  const std::optional<Timestamp> at = time ? std::optional(parse_time(*time, now)) : std::nullopt;
  const Layout layout{.page = {given.text("list"), given.number("offset").value_or(0), given.number("limit")},
                      .now = std::min(now, at.value_or(now)),
                      .in_order = tool.in_order,
                      .counting_time = std::min(kLongestCounting, settings.timeout / 4),
                      .has_headline = tool.has_headline};
  try {
    query::Session session(settings.store, at);
    std::string json = bounded_result(tool.ask(session, given), layout);
    session.check_undisturbed();
    return json;
  } catch (const SQLite::Exception& failure) {
    throw store::explain(failure, settings.store);
  }
}

template <typename Work>
std::string json_or_failure(const Work& work) {
  try {
    return work();
  } catch (const std::exception&) {
    return failure_json(current_error());
  }
}

}  // namespace

ToolResult call_tool(const Tool& tool, std::optional<simdjson::dom::object> given, const Settings& settings) {
  std::string json = json_or_failure([&] {
    const Arguments arguments(tool.arguments, given);
    const auto work = [&] { return json_or_failure([&] { return ask(tool, arguments, settings); }); };
    return settings.forks ? run_in_child(work, {settings.timeout, kMemoryOfCall}) : work();
  });
  const bool is_error = json.starts_with(kStartOfFailure);
  return {std::move(json), is_error};
}

}  // namespace tfreach::cli::mcp
