#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/support/workspace.hpp"

namespace tfreach::test {
namespace {

using Lines = std::vector<std::string>;

// A resource or a data source as a state has it. `dependencies` is the whole closure.
Object recorded(std::string address, std::string values, const Lines& dependencies = {}) {
  return {.address = std::move(address),
          .values = std::move(values),
          .depends_on = dependencies.empty() ? "[]" : fmt::format(R"(["{}"])", fmt::join(dependencies, R"(", ")"))};
}

struct StateCase {
  const char* rule;
  std::vector<Object> objects;
  Lines flows;
};

void expect_flows(const std::vector<StateCase>& cases) {
  for (const StateCase& one : cases) {
    EXPECT_THAT(flows_of(TestWorkspace{.objects = one.objects}.snapshot()),
                testing::UnorderedElementsAreArray(one.flows))
        << one.rule;
  }
}

TEST(InferenceFromPlan, GivesTheReadersOfAnUnseenLocalOneWideValue) {
  constexpr int kMany = 40;
  Lines changes;
  const auto create = [&](const std::string& address, std::string_view unknown) {
    changes.push_back(fmt::format(
        R"({{"address": "{}", "change": {{"actions": ["create"], "after": {{}}, "after_unknown": {{"{}": true}}}}}})",
        address, unknown));
  };
  for (int at = 0; at < kMany; ++at) {
    create(fmt::format("x_net.all[{}]", at), "id");
    create(fmt::format(R"(x_vm.all[\"k{}\"])", at), "nets");
  }
  const std::string resources = R"([
    {"address": "x_net.all", "mode": "managed", "type": "x_net", "name": "all"},
    {"address": "x_vm.all", "mode": "managed", "type": "x_vm", "name": "all",
     "expressions": {"nets": {"references": ["local.net_ids"]}}}])";
  const std::string plan = fmt::format(
      R"({{"format_version": "1.2", "resource_changes": [{}], "configuration": {{"root_module": {{"resources": {}}}}}}})",
      fmt::join(changes, ","), resources);
  const Lines flows = flows_of(TestWorkspace{.files = {{"plan.json", plan}}}.snapshot());
  EXPECT_EQ(flows.size(), 2 * kMany);
  EXPECT_THAT(flows, testing::Contains(R"(x_vm.all["k9"] nets <- (value 1 of x_vm.all["k0"]) graph lossy)"));
}

TEST(InferenceFromState, FindsWhatTheProviderMade) {
  const Object vpc = recorded("aws_vpc.v", R"({"id": "vpc-0a1b2c3d"})");
  expect_flows({
      {"a computed attribute inside a block, behind another dependency",
       {recorded("aws_eks_cluster.c", R"({"vpc_config": [{"cluster_security_group_id": "sg-0a1b2c3d"}]})"),
        recorded("x_step.s", "{}", {"aws_eks_cluster.c"}),
        recorded("x_rule.r", R"({"group": "sg-0a1b2c3d"})", {"aws_eks_cluster.c", "x_step.s"})},
       {"x_rule.r group <- aws_eks_cluster.c vpc_config[0].cluster_security_group_id value"}},
      {"a computed copy is no origin, and as a consumer it is no argument",
       {vpc, recorded("aws_lb.l", R"({"vpc_id": "vpc-0a1b2c3d"})", {"aws_vpc.v"}),
        recorded("x_step.s", "{}", {"aws_vpc.v", "aws_lb.l"}),
        recorded("x_rule.r", R"({"net": "vpc-0a1b2c3d"})", {"aws_vpc.v", "aws_lb.l", "x_step.s"})},
       {"x_rule.r net <- aws_vpc.v id value"}},
      {"an `arn` that the schema requires is an argument",
       {recorded("aws_sns_topic.t", R"({"arn": "arn:aws:sns:eu-west-2:111122223333:t"})"),
        recorded("aws_cloudwatch_event_target.e", R"({"arn": "arn:aws:sns:eu-west-2:111122223333:t"})",
                 {"aws_sns_topic.t"})},
       {"aws_cloudwatch_event_target.e arn <- aws_sns_topic.t arn value"}},
      {"the longest value wins, and what extends an object's own id is no argument",
       {recorded("x_group.g", R"({"id": "/subscriptions/s/groups/g"})"),
        recorded("x_net.n",
                 R"({"id": "/subscriptions/s/groups/g/n", "part": [{"id": "/subscriptions/s/groups/g/n/p"}]})",
                 {"x_group.g"}),
        recorded("x_vm.m", R"({"part_id": "/subscriptions/s/groups/g/n/p"})", {"x_group.g", "x_net.n"})},
       {"x_vm.m part_id <- x_net.n part[0].id value"}},
      {"a random value needs no separator",
       {recorded("random_id.r", R"({"hex": "4f9a2c"})"),
        recorded("x_store.s", R"({"name": "logs4f9a2c"})", {"random_id.r"})},
       {"x_store.s name <- random_id.r hex value"}},
      {"a start-up script is decoded",
       {vpc, recorded("x_vm.m", R"({"script": "am9pbiB2cGMtMGExYjJjM2Q="})", {"aws_vpc.v"})},
       {"x_vm.m script <- aws_vpc.v id value"}},
      {"of instances with one value, that with the consumer's key",
       {recorded(R"(x_net.n["a"])", R"({"place": "eu-west-2a"})"),
        recorded(R"(x_net.n["b"])", R"({"place": "eu-west-2a"})"),
        recorded(R"(x_vm.m["b"])", R"({"place": "eu-west-2a"})", {"x_net.n"})},
       {R"(x_vm.m["b"] place <- x_net.n["b"] place value)"}},
      {"a placeholder is no id",
       {recorded("random_password.p", R"({"id": "none"})"),
        recorded("x_vm.m", R"({"caching": "none"})", {"random_password.p"})},
       {}},
  });
}

TEST(InferenceFromState, TakesNoLikenessForAFlow) {
  const auto pair = [](const char* producer, const char* consumer) {
    return std::vector{recorded("x_net.a", producer), recorded("x_vm.b", consumer, {"x_net.a"})};
  };
  expect_flows({
      {"project",
       pair(R"({"project": "shop-prod-1"})", R"({"project": "shop-prod-1", "link": "p/shop-prod-1/x"})"),
       {}},
      {"region", pair(R"({"region": "eu-west-2", "home": "eu-west-2"})", R"({"place": "eu-west-2"})"), {}},
      {"name", pair(R"({"id": "shop-front", "name": "shop-front"})", R"({"name": "shop-front"})"), {}},
      {"tag", pair(R"({"id": "shop-front", "name": "shop-front"})", R"({"tags": {"App": "shop-front"}})"), {}},
      {"keyword", pair(R"({"stack": "IPV4_ONLY"})", R"({"stack": "IPV4_ONLY"})"), {}},
      {"but another setting explains a dependency that nothing else does",
       pair(R"({"place": "eu-west-2a"})", R"({"place": "eu-west-2a"})"),
       {"x_vm.b place <- x_net.a place value"}},
      {"and only such a one",
       pair(R"({"id": "net-0a1b2c3d", "place": "eu-west-2a"})", R"({"net": "net-0a1b2c3d", "place": "eu-west-2a"})"),
       {"x_vm.b net <- x_net.a id value"}},
  });
}

TEST(InferenceFromState, ChoosesBetweenANameAndTheIdThatRepeatsIt) {
  const auto reader = [](const char* address, const char* values, const char* argument) {
    return std::vector{recorded(address, values),
                       recorded("x_vm.b", fmt::format(R"({{"{}": "shop"}})", argument), {address})};
  };
  expect_flows({
      {"the name",
       reader("kubernetes_namespace_v1.a", R"({"id": "shop", "metadata": [{"name": "shop"}]})", "space"),
       {"x_vm.b space <- kubernetes_namespace_v1.a metadata[0].name value"}},
      {"the id, for the types that are listed",
       reader("aws_s3_bucket.a", R"({"id": "shop", "bucket": "shop"})", "store"),
       {"x_vm.b store <- aws_s3_bucket.a id value"}},
      {"either, for an argument that is called an id",
       reader("x_net.a", R"({"id": "shop", "name": "shop"})", "net_id"),
       {"x_vm.b net_id <- x_net.a id value", "x_vm.b net_id <- x_net.a name value"}},
  });
}

TEST(InferenceFromState, FollowsDataSources) {
  const Object queue = recorded("x_queue.q", R"({"arn": "arn:aws:sqs:eu-west-2:111122223333:q"})");
  const Object document = recorded("data.x_text.d", R"({"about": "arn:aws:sqs:eu-west-2:111122223333:q"})");
  expect_flows({
      {"one that holds a value of its own module waits for the resource",
       {queue, document, recorded("x_rule.r", "{}", {"data.x_text.d", "x_queue.q"})},
       {"data.x_text.d about <- x_queue.q arn value", "data.x_text.d about <- x_queue.q defer value"}},
      {"it cannot depend on what one of its readers does not",
       {queue, document, recorded("x_rule.r", "{}", {"data.x_text.d", "x_queue.q"}),
        recorded("x_rule.s", "{}", {"data.x_text.d"})},
       {}},
      {"a short value counts where all its readers depend on the holder",
       {recorded("x_cluster.c", R"({"version": "1.33"})"), recorded("data.x_addon.d", R"({"for_version": "1.33"})"),
        recorded("x_rule.r", "{}", {"data.x_addon.d", "x_cluster.c"})},
       {"data.x_addon.d for_version <- x_cluster.c version value",
        "data.x_addon.d for_version <- x_cluster.c defer value"}},
      {"a look-up was given the name, and its module reads the object through it",
       {recorded("x_net.n", R"({"id": "projects/p/global/nets/main", "name": "main"})"),
        recorded("module.m.data.x_net.d", R"({"id": "projects/p/global/nets/main", "name": "main"})"),
        recorded("module.m.x_vm.v", R"({"net": "projects/p/global/nets/main"})", {"module.m.data.x_net.d", "x_net.n"})},
       {"module.m.data.x_net.d name <- x_net.n name value", "module.m.x_vm.v net <- module.m.data.x_net.d id value"}},
      {"what it was given under the reader's own name for it is no result",
       {recorded("data.x_addon.d", R"({"id": "core-dns", "addon": "core-dns", "latest": "v1.19.0-b1"})"),
        recorded("x_addon.a", R"({"addon": "core-dns", "version": "v1.19.0-b1"})", {"data.x_addon.d"})},
       {"x_addon.a version <- data.x_addon.d latest value"}},
      {"a plain value of one that is further away is chance",
       {recorded("data.x_text.d", R"({"version": "2012-10-17"})"), recorded("x_step.s", "{}", {"data.x_text.d"}),
        recorded("x_rule.r", R"({"text": "as of 2012-10-17"})", {"data.x_text.d", "x_step.s"})},
       {}},
      {"a region comes from a description of the caller, and not from an object that was found",
       {recorded("data.x_key.k", R"({"region": "eu-west-2"})"),
        recorded("data.aws_region.r", R"({"region": "eu-west-2"})"),
        recorded("x_rule.r", R"({"text": "in eu-west-2"})", {"data.x_key.k", "data.aws_region.r"})},
       {"x_rule.r text <- data.aws_region.r region value"}},
      {"what a whole module waits for, its data sources do too",
       {queue, recorded("module.m.data.x_text.d", "{}"), recorded("module.m.x_vm.a", "{}", {"x_queue.q"}),
        recorded("module.m.x_vm.b", "{}", {"x_queue.q"})},
       {"module.m.data.x_text.d depends_on of module.m <- x_queue.q defer graph"}},
      {"but not what only some of it waits for",
       {queue, recorded("module.m.data.x_text.d", "{}"), recorded("module.m.x_vm.a", "{}", {"x_queue.q"}),
        recorded("module.m.x_vm.b", "{}")},
       {}},
  });
}

TEST(InferenceFromState, TakesFewBareDependenciesForTriggers) {
  const Object release = recorded("terraform_data.r", R"({"input": 7})");
  expect_flows({
      {"as a rule it is depends_on", {recorded("x_net.a", "{}"), recorded("x_vm.b", "{}", {"x_net.a"})}, {}},
      {"also on a terraform_data that holds nothing",
       {recorded("terraform_data.r", "{}"), recorded("x_vm.b", "{}", {"terraform_data.r"})},
       {}},
      {"one that holds a value is there to trigger",
       {release, recorded("x_vm.b", "{}", {"terraform_data.r"})},
       {"x_vm.b replace_triggered_by <- terraform_data.r trigger graph"}},
      {"or, for another of its kind, just to come first",
       {release, recorded("terraform_data.b", "{}", {"terraform_data.r"})},
       {"terraform_data.b replace_triggered_by <- terraform_data.r trigger order"}},
  });
}

TEST(InferenceFromState, TellsWhoSetTheAttributeThatIsRead) {
  struct Case {
    const char* address;
    const char* values;  // with `10.1.2.3` in the attribute that is read
    SetBy set_by;
  };
  const std::vector<Case> cases{
      {"azurerm_firewall.a", R"({"ip_configuration": [{"private_ip_address": "10.1.2.3"}]})", SetBy::unset},
      {"azurerm_firewall.a", R"({"ip_configuration": [{"name": "10.1.2.3"}]})", SetBy::configured},
      {"aws_iam_role.a", R"({"name": "10.1.2.3", "name_prefix": ""})", SetBy::configured},
      {"aws_iam_role.a", R"({"name": "10.1.2.3", "name_prefix": "10."})", SetBy::unset},
      {"kubernetes_namespace_v1.a", R"({"metadata": [{"name": "10.1.2.3", "generate_name": ""}]})", SetBy::configured},
      {"kubernetes_namespace_v1.a", R"({"metadata": [{"name": "10.1.2.3", "generate_name": "10."}]})", SetBy::unset},
      {"aws_instance.a", R"({"private_ip": "10.1.2.3"})", SetBy::unsure},
  };
  for (const Case& one : cases) {
    const Snapshot snapshot = TestWorkspace{.objects = {recorded(one.address, one.values),
                                                        recorded("x_vm.b", R"({"v": "10.1.2.3"})", {one.address})}}
                                  .snapshot();
    ASSERT_EQ(snapshot.flows.size(), 1) << one.values;
    EXPECT_EQ(snapshot.flows[0].set_by, one.set_by) << one.values;
  }
}

// The flows of a plan with this `configuration.root_module`, and of a graph with these edges if there are any.
Lines planned_flows(const std::vector<Object>& objects, const std::string& root_module, const Lines& edges = {}) {
  Lines changes;
  for (const Object& object : objects) {
    const bool is_new = object.values == "null";
    changes.push_back(fmt::format(
        R"({{"address": "{}", "change": {{"actions": ["{}"], "before": {}, "after": {}, "after_unknown": {}}}}})",
        object.address, is_new ? "create" : "no-op", object.values, is_new ? "{}" : object.values,
        object.after_unknown));
  }
  TestWorkspace input;
  input.files["plan.json"] = fmt::format(
      R"({{"format_version": "1.2", "terraform_version": "1.15.5", "resource_changes": [{}], "configuration": {{"root_module": {}}}}})",
      fmt::join(changes, ","), root_module);
  if (!edges.empty())
    input.files["graph.dot"] = fmt::format("digraph {{\nsubgraph \"root\" {{\n{}\n}}\n}}", fmt::join(edges, "\n"));
  return flows_of(input.snapshot());
}

std::string graph_edge(const char* from, const char* to) {
  return fmt::format(R"dot("[root] {} (expand)" -> "[root] {} (expand)")dot", from, to);
}

std::string declared(const std::string& type, const std::string& name, const std::string& rest = "") {
  return fmt::format(R"({{"address": "{0}.{1}", "mode": "managed", "type": "{0}", "name": "{1}"{2}}})", type, name,
                     rest.empty() ? "" : ", " + rest);
}

std::string reading(const char* argument, const char* reference) {
  return fmt::format(R"("expressions": {{"{}": {{"references": ["{}"]}}}})", argument, reference);
}

TEST(InferenceFromPlan, FindsANameThatALocalCutsOutOfTheAttributeThatItIsGiven) {
  const std::string root = fmt::format(
      R"({{"resources": [{}], "module_calls": {{"m": {{{}, "module": {{"resources": [{}], "variables": {{"arn": {{}}}}}}}}}}}})",
      declared("x_cluster", "c"), reading("arn", "x_cluster.c.arn"),
      declared("x_vm", "v", reading("target", "local.name")));
  EXPECT_THAT(
      planned_flows(
          {{"x_cluster.c", R"({"arn": "arn:aws:ecs:eu-west-2:111122223333:cluster/shop", "name": "shop"})"},
           {"module.m.x_vm.v", R"({"target": "service/shop/web"})"}},
          root,
          {graph_edge("module.m.x_vm.v", "module.m.local.name"), graph_edge("module.m.local.name", "module.m.var.arn"),
           graph_edge("module.m.var.arn", "x_cluster.c")}),
      testing::ElementsAre("module.m.x_vm.v target <- x_cluster.c arn value"));
}

TEST(InferenceFromPlan, SearchesWhatForEachReadsForTheValuesOfADynamicBlock) {
  const std::string root =
      fmt::format(R"({{"resources": [{}, {}]}})", declared("x_net", "n"),
                  declared("x_vm", "v", R"("for_each_expression": {"references": ["x_net.n.group"]})"));
  EXPECT_THAT(
      planned_flows({{"x_net.n", R"({"group": "blue"})"}, {R"(x_vm.v[\"a\"])", R"({"backend": [{"to": "blue"}]})"}},
                    root),
      testing::ElementsAre(R"(x_vm.v["a"] backend[0].to <- x_net.n group value)"));
}

TEST(InferenceFromPlan, GuessesWhatAnUnknownLocalReads) {
  const auto flows_through = [](const char* local) {
    const auto created = [](const char* address, const char* unknown) {
      return Object{.address = address, .values = "null", .after_unknown = unknown};
    };
    return planned_flows({created("x_net.a", R"({"id": true})"), created("x_disk.b", R"({"id": true})"),
                          created("x_vm.c", R"({"id": true, "v": true})")},
                         fmt::format(R"({{"resources": [{}, {}, {}]}})", declared("x_net", "a"),
                                     declared("x_disk", "b"), declared("x_vm", "c", reading("v", local))));
  };
  EXPECT_THAT(flows_through("local.net_id"), testing::ElementsAre("x_vm.c v <- x_net.a id graph lossy"));
  EXPECT_THAT(flows_through("local.other"),
              testing::ElementsAre("x_vm.c v <- x_disk.b id graph lossy", "x_vm.c v <- x_net.a id graph lossy"));
}

}  // namespace
}  // namespace tfreach::test
