#include "cli/mcp/server.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "cli/mcp/call.hpp"
#include "cli/mcp/shorten.hpp"
#include "cli/output.hpp"
#include "cli/terminal.hpp"
#include "cli/version.hpp"
#include "query/json.hpp"

namespace tfreach::cli::mcp {
namespace {

using query::Cell;
using query::json_object;
using Members = std::vector<std::pair<std::string, Cell>>;
using Json = simdjson::simdjson_result<simdjson::dom::element>;  // a missing member is an error that look-ups pass on

constexpr std::string_view kStatelessVersion = "2026-07-28";
constexpr std::string_view kLastHandshakeVersion = "2025-11-25";
constexpr std::string_view kVersionWithBatches = "2025-03-26";
constexpr std::string_view kVersions[] = {kStatelessVersion, kLastHandshakeVersion, "2025-06-18", kVersionWithBatches,
                                          "2024-11-05"};
constexpr std::string_view kVersionKey = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
constexpr std::size_t kLargestBatch = 32;
constexpr std::size_t kLongestEcho = 200;
constexpr Duration kLifeOfToolList = 3'600'000;

// A JSON-RPC error. A tool that fails is not one, but a result that the model gets to see.
struct Refusal : std::exception {
  enum Code {
    parse_error = -32700,
    invalid_request = -32600,
    method_not_found = -32601,
    invalid_params = -32602,
    internal_error = -32603,
    unsupported_version = -32022,
  };
  Refusal(Code why, std::string text, Cell details = {})
      : code(why), message(std::move(text)), data(std::move(details)) {}

  Code code;
  std::string message;
  Cell data;
};

std::string reply_with(const Cell& id, const char* key, const Members& content) {
  return printable_json(json_object({{"jsonrpc", "2.0"}, {"id", id}, {key, json_object(content)}}).text());
}

std::string reply_with(const Cell& id, const Refusal& refusal) {
  Members error{{"code", static_cast<int>(refusal.code)}, {"message", refusal.message}};
  if (!refusal.data.is_null()) error.emplace_back("data", refusal.data);
  return reply_with(id, "error", error);
}

bool is_present(const Json& value) { return value.error() == simdjson::SUCCESS; }

std::optional<std::string_view> text_in(const Json& value) {
  return value.is_string() ? std::optional(value.get_string().value()) : std::nullopt;
}

// Nothing if it is absent or null.
std::optional<simdjson::dom::object> object_in(const Json& value, std::string_view name) {
  if (!is_present(value) || value.is_null()) return std::nullopt;
  if (!value.is_object()) throw Refusal(Refusal::invalid_params, fmt::format("`{}` must be an object", name));
  return value.get_object().value();
}

bool is_supported(std::string_view protocol) { return std::ranges::count(kVersions, protocol) > 0; }
Cell supported_versions() { return query::json_array(std::vector<Cell>(std::begin(kVersions), std::end(kVersions))); }
Cell server_info() { return json_object({{"name", "tfreach"}, {"version", version}}); }
Cell capabilities() { return json_object({{"tools", Cell::json("{}")}}); }

Members initialize(const Json& params, std::string& agreed_version) {
  const std::optional<std::string_view> wanted = text_in(params["protocolVersion"]);
  if (!wanted) throw Refusal(Refusal::invalid_params, "`protocolVersion` must be a string");
  agreed_version = is_supported(*wanted) && wanted != kStatelessVersion ? *wanted : kLastHandshakeVersion;
  return {{"protocolVersion", agreed_version},
          {"capabilities", capabilities()},
          {"serverInfo", server_info()},
          {"instructions", instructions()}};
}

Cell tool_list() {
  const Cell annotations = json_object(
      {{"readOnlyHint", true}, {"destructiveHint", false}, {"idempotentHint", true}, {"openWorldHint", false}});
  query::Table table{{"name", "title", "description", "inputSchema", "annotations"}};
  for (const Tool& tool : tools()) {
    table.rows.push_back({tool.name, tool.title, tool.description, input_schema(tool.arguments), annotations});
  }
  return query::json_array(table);
}

// A client shows the model either the text or the structure, so both have it all.
Members call(const Json& params, const Settings& settings) {
  const std::optional<std::string_view> name = text_in(params["name"]);
  if (!name) throw Refusal(Refusal::invalid_params, "`name` must be the name of a tool");
  const auto tool = std::ranges::find(tools(), *name, &Tool::name);
  if (tool == tools().end())
    throw Refusal(Refusal::invalid_params, "Unknown tool: " + shortened_text(*name, kLongestEcho));
  const ToolResult result = call_tool(*tool, object_in(params["arguments"], "arguments"), settings);
  return {{"content", query::json_array(query::Table{{"type", "text"}, {{"text", result.json}}})},
          {"structuredContent", Cell::json(result.json)},
          {"isError", result.is_error}};
}

// Throws for a request of the later era that lacks what that requires.
bool is_stateless(std::string_view method, const Json& meta) {
  const bool has_signs =
      method == "server/discover" || is_present(meta[kVersionKey]) || is_present(meta[kCapabilitiesKey]);
  if (!has_signs || method == "initialize") return false;
  const std::optional<std::string_view> wanted = text_in(meta[kVersionKey]);
  if (!wanted) throw Refusal(Refusal::invalid_params, fmt::format("`_meta` needs the string {}", kVersionKey));
  if (!is_supported(*wanted)) {
    throw Refusal(
        Refusal::unsupported_version, "Unsupported protocol version",
        json_object({{"supported", supported_versions()}, {"requested", shortened_text(*wanted, kLongestEcho)}}));
  }
  if (wanted != kStatelessVersion && method != "server/discover") return false;
  if (!meta[kCapabilitiesKey].is_object())
    throw Refusal(Refusal::invalid_params, fmt::format("`_meta` needs the object {}", kCapabilitiesKey));
  return true;
}

Members result_of(std::string_view method, const Json& params, const Settings& settings, std::string& agreed_version) {
  object_in(params, "params");
  const bool stateless = is_stateless(method, params["_meta"]);
  if (method == "initialize") return initialize(params, agreed_version);
  if (method == "ping" && !stateless) return {};
  Members result;
  if (method == "server/discover") {
    result = {{"supportedVersions", supported_versions()},
              {"capabilities", capabilities()},
              {"instructions", instructions()}};
  } else if (method == "tools/list") {
    if (!text_in(params["cursor"]).value_or("").empty())
      throw Refusal(Refusal::invalid_params, "The tools have one page, so there is no such cursor");
    result.emplace_back("tools", tool_list());
  } else if (method == "tools/call") {
    result = call(params, settings);
  } else {
    throw Refusal(Refusal::method_not_found, "Method not found: " + shortened_text(method, kLongestEcho));
  }
  if (!stateless) return result;
  if (method != "tools/call") result.insert(result.end(), {{"ttlMs", kLifeOfToolList}, {"cacheScope", "public"}});
  result.emplace_back("resultType", "complete");
  result.emplace_back("_meta", json_object({{"io.modelcontextprotocol/serverInfo", server_info()}}));
  return result;
}

std::string reply_to_message(simdjson::dom::element message, const Settings& settings, std::string& agreed_version) {
  const Json given_id = message["id"];
  const Cell id =
      given_id.is_string() || given_id.is_number() ? Cell::json(simdjson::minify(given_id.value_unsafe())) : Cell();
  // A response is not answered, or two peers could trade errors for ever.
  if (!is_present(message["method"]) && (is_present(message["result"]) || is_present(message["error"]))) return "";
  const std::optional<std::string_view> method = text_in(message["method"]);
  if (text_in(message["jsonrpc"]) != "2.0" || !method || (is_present(given_id) && id.is_null())) {
    return reply_with(id, {Refusal::invalid_request,
                           R"(A request is an object with "jsonrpc": "2.0", a method, and a string or number as id)"});
  }
  // No notification needs work. A call has ended before its cancellation is read.
  if (id.is_null()) return "";
  try {
    return reply_with(id, "result", result_of(*method, message["params"], settings, agreed_version));
  } catch (const Refusal& refusal) {
    return reply_with(id, refusal);
  } catch (const std::exception&) {
    return reply_with(id, {Refusal::internal_error, current_error().what()});
  }
}

}  // namespace

std::string Server::reply_to(std::string_view line) {
  if (line.size() > kLongestMessage)
    return reply_with({},
                      {Refusal::invalid_request, fmt::format("A message has at most {} MiB", kLongestMessage >> 20)});
  if (line.find_first_not_of(" \t\r") == std::string_view::npos) return "";
  simdjson::dom::parser parser;
  simdjson::dom::element message;
  if (const simdjson::error_code fault = parser.parse(line.data(), line.size()).get(message))
    return reply_with({}, {Refusal::parse_error, fmt::format("Parse error: {}", simdjson::error_message(fault))});

  simdjson::dom::array batch;
  if (agreed_version_ != kVersionWithBatches || message.get(batch) != simdjson::SUCCESS)
    return reply_to_message(message, settings_, agreed_version_);
  if (batch.size() == 0 || batch.size() > kLargestBatch)
    return reply_with({}, {Refusal::invalid_request, fmt::format("A batch has 1 to {} messages", kLargestBatch)});
  std::vector<Cell> replies;
  for (const simdjson::dom::element one : batch) {
    std::string reply = reply_to_message(one, settings_, agreed_version_);
    if (!reply.empty()) replies.push_back(Cell::json(std::move(reply)));
  }
  return replies.empty() ? "" : query::json_array(replies).text();
}

}  // namespace tfreach::cli::mcp
