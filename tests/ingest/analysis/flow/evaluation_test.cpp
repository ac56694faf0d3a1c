#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/workspace.hpp"

namespace tfreach::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::ElementsAreArray;

const char* const kProducers = R"(
resource "x_net" "a" {}
resource "x_net" "b" { count = 2 }
)";

const std::vector<Object> kProducerObjects{{"x_net.a", R"({"id": "net-a", "on": true, "zones": ["p", "q"]})"},
                                           {"x_net.b[0]", R"({"id": "net-b0"})"},
                                           {"x_net.b[1]", R"({"id": "net-b1"})"}};

// The flows into `x_vm.c`, whose body this is.
std::vector<std::string> flows_into(const std::string& body, const std::string& values) {
  TestWorkspace input{fmt::format("{}resource \"x_vm\" \"c\" {{\n{}\n}}", kProducers, body), kProducerObjects};
  input.objects.push_back({"x_vm.c", values});
  return flows_of(input.snapshot());
}

TEST(Evaluation, GivesAFlowForEachAttributeThatAnArgumentReads) {
  struct Case {
    const char* expression;
    const char* value;
    std::vector<std::string> flows;
  };
  const std::vector<Case> cases{
      {"x_net.a.id", R"("net-a")", {"x_vm.c v <- x_net.a id"}},
      {R"("in-${x_net.a.id}")", R"("in-net-a")", {"x_vm.c v <- x_net.a id"}},
      {"x_net.b[1].id", R"("net-b1")", {"x_vm.c v <- x_net.b[1] id"}},
      {"x_net.b[*].id", R"(["net-b0", "net-b1"])", {"x_vm.c v[0] <- x_net.b[0] id", "x_vm.c v[1] <- x_net.b[1] id"}},
      {"length(x_net.b)", "2", {}},
      {"length(x_net.a.zones)", "2", {"x_vm.c v <- x_net.a zones.# lossy"}},
      {"true ? x_net.b[0].id : x_net.b[1].id", R"("net-b0")", {"x_vm.c v <- x_net.b[0] id"}},
      {R"(x_net.a.on ? "yes" : "no")", R"("yes")", {"x_vm.c v <- x_net.a on lossy"}},
      {"{ p = x_net.a.id, q = x_net.b[0].id }.q", R"("net-b0")", {"x_vm.c v <- x_net.b[0] id"}},
      {"try(x_net.b[5].id, x_net.a.id)", R"("net-a")", {"x_vm.c v <- x_net.a id"}},
  };
  for (const Case& one : cases) {
    EXPECT_THAT(flows_into(fmt::format("v = {}", one.expression), fmt::format(R"({{"v": {}}})", one.value)),
                ElementsAreArray(one.flows))
        << one.expression;
  }
}

TEST(Evaluation, NumbersTheBlocksThatADynamicBlockMakes) {
  EXPECT_THAT(flows_into("dynamic \"nic\" {\nfor_each = x_net.b\ncontent { net = nic.value.id }\n}",
                         R"({"nic": [{"net": "net-b0"}, {"net": "net-b1"}]})"),
              ElementsAre("x_vm.c nic[0].net <- x_net.b[0] id", "x_vm.c nic[1].net <- x_net.b[1] id"));
}

TEST(Evaluation, FollowsTheLifecycleBlock) {
  EXPECT_THAT(flows_into("v = x_net.a.id\nlifecycle {\nignore_changes = [v]\nreplace_triggered_by = [x_net.b[0].id]\n}",
                         R"({"v": "net-a"})"),
              ElementsAre("x_vm.c replace_triggered_by <- x_net.b[0] id trigger", "x_vm.c v <- x_net.a id ignored"));
}

TEST(Evaluation, KeepsTheInstancesOfAModuleApart) {
  TestWorkspace input{
      std::string(kProducers) + "module \"m\" {\nsource = \"./m\"\ncount = 2\nnet = x_net.b[count.index].id\n}",
      kProducerObjects,
      {{"m/main.tf", "variable \"net\" {}\nresource \"x_vm\" \"c\" { v = var.net }"}}};
  input.objects.push_back({"module.m[0].x_vm.c", R"({"v": "net-b0"})"});
  input.objects.push_back({"module.m[1].x_vm.c", R"({"v": "net-b1"})"});
  EXPECT_THAT(flows_of(input.snapshot()),
              ElementsAre("module.m[0].x_vm.c v <- x_net.b[0] id", "module.m[1].x_vm.c v <- x_net.b[1] id"));
}

TEST(Evaluation, FollowsTheCountOfAModuleThatIsNotInstalled) {
  const TestWorkspace input{
      std::string(kProducers) + "module \"m\" {\nsource = \"a/b/c\"\ncount = length(x_net.a.zones)\n}",
      kProducerObjects};
  EXPECT_THAT(flows_of(input.snapshot()), ElementsAre("module.m count <- x_net.a zones.# count lossy"));
}

TEST(Evaluation, PutsAWideValueBetweenManyProducersAndTheirReaders) {
  constexpr int kMany = 40;
  TestWorkspace input{
      "resource \"x_net\" \"b\" { count = 40 }\nresource \"x_vm\" \"c\" {\ncount = 40\nv = join(\",\", "
      "x_net.b[*].id)\n}"};
  std::string all;
  for (int index = 0; index < kMany; ++index) all += fmt::format("{}net-{}", index == 0 ? "" : ",", index);
  for (int index = 0; index < kMany; ++index) {
    input.objects.push_back({fmt::format("x_net.b[{}]", index), fmt::format(R"({{"id": "net-{}"}})", index)});
    input.objects.push_back({fmt::format("x_vm.c[{}]", index), fmt::format(R"({{"v": "{}"}})", all)});
  }
  const std::vector<std::string> flows = flows_of(input.snapshot());
  EXPECT_EQ(flows.size(), 2 * kMany);
  EXPECT_THAT(flows, Contains("x_vm.c[39] v <- (value 1 of x_vm.c[0])"));
}

TEST(Inference, FindsAnIdInTheValuesOfADependent) {
  const TestWorkspace input{.objects = {{"x_net.a", R"({"id": "vpc-0123456789abcdef0"})"},
                                        {"x_net.b", R"({"id": "vpc-fedcba9876543210f"})"},
                                        {.address = "x_vm.c",
                                         .values = R"({"id": "i-1", "net": "vpc-0123456789abcdef0"})",
                                         .depends_on = R"(["x_net.a"])"}}};
  EXPECT_THAT(flows_of(input.snapshot()), ElementsAre("x_vm.c net <- x_net.a id value"));
}

}  // namespace
}  // namespace tfreach::test
