#include "ingest/read/state/checks.hpp"

namespace tfreach::ingest {
namespace {

// An object of a kind that a later release adds has no node to carry its result.
void add_result(const Json& address, std::string_view status, std::vector<std::string> messages,
                std::vector<CheckResult>& results) {
  if (auto parsed = parse_address(address.text())) {
    results.push_back({std::move(*parsed), parse_enum<ConditionStatus>(status).value_or(ConditionStatus::unknown),
                       std::move(messages)});
  }
}

}  // namespace

std::vector<CheckResult> read_checks(const Json& checks) {
  std::vector<CheckResult> results;
  for (const Json& check : checks.items()) {
    const auto instances = check["instances"].items();
    if (instances.empty()) add_result(check["address"]["to_display"], check["status"].text(), {}, results);
    for (const Json& instance : instances) {
      std::vector<std::string> messages;
      for (const Json& problem : instance["problems"].items()) messages.emplace_back(problem["message"].text());
      add_result(instance["address"]["to_display"], instance["status"].text(), std::move(messages), results);
    }
  }
  return results;
}

std::vector<CheckResult> read_raw_checks(const Json& checks) {
  std::vector<CheckResult> results;
  for (const Json& check : checks.items()) {
    const auto objects = check["objects"].items();
    if (objects.empty()) add_result(check["config_addr"], check["status"].text(), {}, results);
    for (const Json& object : objects) {
      std::vector<std::string> messages;
      for (const Json& message : object["failure_messages"].items()) messages.emplace_back(message.text());
      add_result(object["object_addr"], object["status"].text(), std::move(messages), results);
    }
  }
  return results;
}

std::vector<CheckResult> read_condition_results(const Json& results) {
  std::vector<CheckResult> converted;
  for (const Json& result : results.items()) {
    std::vector<std::string> messages;
    if (const auto message = result["error_message"].text(); !message.empty()) messages.emplace_back(message);
    const char* status = result["unknown"].is_true() ? "unknown" : result["result"].is_true() ? "pass" : "fail";
    add_result(result["address"], status, std::move(messages), converted);
  }
  return converted;
}

}  // namespace tfreach::ingest
