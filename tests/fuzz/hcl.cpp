// A root module's file, and after it one of the module `./m`. Only instances are evaluated, so the source is read a
// second time with a made-up state of what it declares.
#include <fmt/core.h>

#include "tests/fuzz/harness.hpp"

namespace tfreach::fuzz {
namespace {

// Gives the folder that `directory` lies in.
std::string write_module(const std::string& directory, std::string_view text) {
  const bool is_json = text.starts_with('{');
  write_file(directory + "/main.tf", is_json ? "" : text);
  return write_file(directory + "/main.tf.json", is_json ? text : "{}");
}

std::string made_up_state(const Snapshot& snapshot) {
  std::vector<std::string_view> keys(snapshot.nodes.size(), "null");
  for (const Argument& argument : snapshot.arguments) {
    if (argument.name == "count") keys[argument.node] = "0";
    if (argument.name == "for_each") keys[argument.node] = R"("a")";
  }
  std::string resources;
  for (std::size_t id = 0; id < snapshot.nodes.size(); ++id) {
    const Address& address = snapshot.nodes[id].address;
    if (address.kind != NodeKind::resource && address.kind != NodeKind::data) continue;
    resources +=
        fmt::format(R"({}{{"module":"{}","mode":"{}","type":"{}","name":"{}","instances":[{{"index_key":{},)"
                    R"("attributes":{{"id":"id-0123456789{}","input":"a","output":[1,{{"a":null}}]}}}}]}})",
                    resources.empty() ? "" : ",", to_string(address.module),
                    address.kind == NodeKind::data ? "data" : "managed", address.type, address.name, keys[id], id);
  }
  return R"({"version":4,"resources":[)" + resources + "]}";
}

}  // namespace

void run(std::string_view input) {
  const std::vector<std::string_view> files = split_files(input);
  const std::string root = write_module(".", files.front());
  write_module("m", files.size() > 1 ? files[1] : "");
  ingest::WorkspaceFiles workspace{.name = "fuzz", .source_directory = root};
  if (const auto declared = read(workspace)) {
    workspace.exports = as_exports({made_up_state(*declared)});
    read(workspace);
  }
}

}  // namespace tfreach::fuzz
