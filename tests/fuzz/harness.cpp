#include "tests/fuzz/harness.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>

#include "ingest/pipeline.hpp"
#include "schema/error.hpp"
#include "tests/support/temporary_folder.hpp"

namespace tfreach::fuzz {
namespace {

constexpr std::size_t kMaxSize = std::size_t{1} << 20U;

// The store follows these positions without checking them.
void check_positions(const Snapshot& snapshot) {
  const auto check_node = [&](NodeId node) { require(node < snapshot.nodes.size(), "a node is out of range"); };
  const auto check_end = [&](FlowEnd end) {
    require(end.is_instance() ? end.instance() < snapshot.instances.size()
            : end.is_node()   ? end.node() < snapshot.nodes.size()
                              : end.wide_value() < snapshot.wide_values.size(),
            "the end of a flow is out of range");
  };
  for (const Instance& instance : snapshot.instances) check_node(instance.node);
  for (const Argument& argument : snapshot.arguments) check_node(argument.node);
  for (const Condition& condition : snapshot.conditions) check_node(condition.node);
  for (const Edge& edge : snapshot.edges) check_node(std::max(edge.dependent, edge.dependency));
  for (const ProducerKey& key : snapshot.producer_keys) {
    if (key.producer) check_end(*key.producer);
  }
  for (const ConsumerKey& key : snapshot.consumer_keys) check_end(key.consumer);
  for (const Flow& flow : snapshot.flows) {
    check_end(flow.consumer);
    check_end(flow.producer);
  }
}

}  // namespace

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "broken invariant: %s\n", what);
  std::abort();
}

std::vector<std::string_view> split_files(std::string_view input) {
  std::vector<std::string_view> files;
  for (std::size_t at = 0; at <= input.size(); at += files.back().size() + 1) {
    files.push_back(input.substr(at, input.find('\0', at) - at));
  }
  return files;
}

std::vector<ingest::InputFile> as_exports(const std::vector<std::string_view>& texts) {
  std::vector<ingest::InputFile> exports;
  for (const std::string_view text : texts) {
    const ingest::DocumentKind kind = ingest::guess_kind(std::string(text)).kind;
    if (is_export(kind)) exports.push_back({"input", kind, "", std::make_shared<std::string>(text)});
  }
  return exports;
}

std::optional<Snapshot> read(const ingest::WorkspaceFiles& files) {
  try {
    std::vector<std::string> notices;
    Snapshot snapshot = ingest::read_workspace(files, {.kept = Kept::values, .max_size = kMaxSize}, notices);
    check_positions(snapshot);
    return snapshot;
  } catch (const WorkspaceError&) {
    return std::nullopt;
  }
}

std::string write_file(const std::string& path, std::string_view text) {
  static const test::TemporaryFolder folder;
  std::filesystem::create_directories((folder.path() / path).parent_path());
  std::ofstream(folder.path() / path, std::ios::binary) << text;
  return folder.path();
}

void read_checkout(std::string_view input, const std::vector<std::string>& paths) {
  std::vector<std::string_view> files = split_files(input);
  files.resize(paths.size());
  std::string checkout;
  for (std::size_t at = 0; at < paths.size(); ++at) checkout = write_file(paths[at], files[at]);
  std::vector<ingest::WorkspaceFiles> workspaces;
  try {
    workspaces = ingest::discover({checkout}, {}).workspaces;
  } catch (const Error&) {
    return;
  }
  for (const ingest::WorkspaceFiles& workspace : workspaces) read(workspace);
}

}  // namespace tfreach::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tfreach::fuzz::run({reinterpret_cast<const char*>(data), size});
  return 0;
}
