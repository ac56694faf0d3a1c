#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/support/moved.hpp"
#include "tests/support/random_workspace.hpp"

namespace tfreach::test {
namespace {

using testing::ElementsAreArray;
using testing::IsSupersetOf;

// `x_vm.c` was applied with the id of `x_net.a[1]`.
TestWorkspace applied_vm(const std::string& source) {
  return {source,
          {{"x_net.a[0]", R"({"id": "net-0123456789abcdef0", "zone": "north"})"},
           {"x_net.a[1]", R"({"id": "net-fedcba9876543210f", "zone": "south"})"},
           {.address = "x_vm.c",
            .values = R"({"id": "vm-1", "net": "net-fedcba9876543210f"})",
            .depends_on = R"(["x_net.a"])"}}};
}

std::string net(const char* name, int count = 2) {
  return fmt::format("resource \"x_net\" \"{}\" {{ count = {} }}\n", name, count);
}

std::string vm(const char* body) { return fmt::format("resource \"x_vm\" \"c\" {{\n{}\n}}\n", body); }

// The code of each warning, and the blocks that it names.
std::vector<std::string> warned_blocks(const Snapshot& snapshot) {
  std::vector<std::string> lines;
  for (const Warning& warning : snapshot.warnings) {
    lines.push_back(warning.code);
    for (const NodeId node : warning.nodes) lines.back() += ' ' + to_string(snapshot.nodes[node].address);
  }
  return lines;
}

TEST(Fallback, InfersJustWhatTheSourceDoesNotAccountFor) {
  const std::string inferred = "x_vm.c net <- x_net.a[1] id value";
  const std::string evaluated = "x_vm.c net <- x_net.a[1] id";
  const std::string unset = "variable \"i\" {}\n";
  const struct {
    const char* name;
    std::string source;
    std::vector<std::string> flows, warnings;
  } cases[] = {
      {"they agree", net("a") + vm("net = x_net.a[1].id"), {evaluated}, {}},
      {"a pending move",
       net("b") + moved("x_net.a", "x_net.b") + vm("net = x_net.b[1].id"),
       {"x_vm.c net <- x_net.b[1] id"},
       {}},
      {"a pending move splits a block",
       "resource \"x_net\" \"p\" {}\nresource \"x_net\" \"q\" {}\n" + moved("x_net.a[0]", "x_net.p") +
           moved("x_net.a[1]", "x_net.q") + vm("net = x_net.q.id"),
       {"x_vm.c net <- x_net.q id"},
       {}},
      {"a rename without a move",
       net("b") + vm("net = x_net.b[1].id"),
       {inferred},
       {"source-differs x_net.a", "source-differs x_net.b", "source-differs x_vm.c"}},
      {"the reader is only in the state", net("a"), {inferred}, {"source-differs x_vm.c"}},
      {"the reference is gone", net("a") + vm(""), {inferred}, {"source-differs x_vm.c"}},
      {"the reference is gone, and would be ignored",
       net("a") + vm("lifecycle { ignore_changes = [net] }"),
       {"x_vm.c net <- x_net.a[1] id ignored value"},
       {"source-differs x_vm.c"}},
      {"it reads another instance",
       net("a") + vm("net = x_net.a[0].id"),
       {"x_vm.c net <- x_net.a[0] id contradicted", "x_vm.c net <- x_net.a[0] id reference lossy", inferred},
       {"source-differs x_vm.c"}},
      {"a key is only in the state", net("a", 1) + vm("net = x_net.a[1].id"), {evaluated}, {"source-differs x_net.a"}},
      {"a variable picks an object", unset + net("a") + vm("net = x_net.a[var.i].id"), {evaluated}, {}},
      {"a variable picks an id",
       unset + net("a") + vm("net = element(x_net.a[*].id, var.i)"),
       {"x_vm.c net <- x_net.a[1] id"},
       {}},
      {"a variable picks an arm",
       unset + net("a") + vm("net = var.i ? x_net.a[0].id : x_net.a[1].id"),
       {evaluated},
       {}},
      {"no value tells what a variable picks",
       unset + net("a") + vm("net = x_net.a[1].id\nsize = var.i ? x_net.a[0].zone : x_net.a[1].zone"),
       {evaluated, "x_vm.c size <- x_net.a[0] zone mentioned", "x_vm.c size <- x_net.a[1] zone mentioned"},
       {"undecided-by-variable x_vm.c"}},
  };
  for (const auto& [name, source, flows, warnings] : cases) {
    const Snapshot snapshot = applied_vm(source).snapshot();
    EXPECT_THAT(flows_of(snapshot), ElementsAreArray(flows)) << name;
    EXPECT_THAT(warned_blocks(snapshot), ElementsAreArray(warnings)) << name;
  }
}

TEST(Fallback, DoubtsAModuleInstanceThatTheSourceDoesNotGive) {
  TestWorkspace input = applied_vm(net("a") + "module \"m\" {\nsource = \"./m\"\ncount = 1\nnet = x_net.a[1].id\n}");
  input.files["m/main.tf"] = "variable \"net\" {}\n" + vm("net = var.net");
  input.objects.back().address = "module.m[0].x_vm.c";
  input.objects.push_back(input.objects.back());
  input.objects.back().address = "module.m[1].x_vm.c";
  const Snapshot snapshot = input.snapshot();
  EXPECT_THAT(flows_of(snapshot), IsSupersetOf({"module.m[0].x_vm.c net <- x_net.a[1] id",
                                                "module.m[1].x_vm.c net <- x_net.a[1] id contradicted"}));
  EXPECT_THAT(warned_blocks(snapshot), ElementsAreArray({"source-differs module.m.x_vm.c"}));
}

TEST(Fallback, MoreInputNeverLosesATrueFlow) {
  constexpr std::uint32_t kSeedsForEach = 6;
  constexpr std::size_t kKinds = names_of(Staleness()).size();
  std::size_t compared = 0;
  for (std::uint32_t seed = 0; seed < kSeedsForEach * kKinds; ++seed) {
    const RandomWorkspace random(seed, static_cast<Staleness>(seed % kKinds));
    SCOPED_TRACE(
        fmt::format("seed {}, {}\n{}", seed, enum_name(static_cast<Staleness>(seed % kKinds)), random.input.hcl));
    const auto found_with = [&](bool plan, bool source, bool modules) {
      TestWorkspace input = random.input;
      if (plan) input.objects.front().actions = R"(["no-op"])";
      if (!source) input.hcl.clear();
      if (!modules) input.files.clear();
      ObjectFlows flows = object_flows(input.snapshot());
      std::erase_if(flows, [&](const std::string& flow) { return !random.true_flows.contains(flow); });
      return flows;
    };
    for (const bool plan : {false, true}) {
      const ObjectFlows alone = found_with(plan, false, false);
      const ObjectFlows with_root = found_with(plan, true, false);
      EXPECT_THAT(with_root, IsSupersetOf(alone)) << "plan: " << plan;
      EXPECT_THAT(found_with(plan, true, true), IsSupersetOf(with_root)) << "plan: " << plan;
      compared += alone.size();
    }
  }
  EXPECT_GT(compared, 1000);
}

}  // namespace
}  // namespace tfreach::test
