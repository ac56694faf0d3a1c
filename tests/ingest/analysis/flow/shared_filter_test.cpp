#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <tuple>

#include "tests/support/workspace.hpp"

namespace tfreach::test {
namespace {

constexpr int kNets = 40;

// Each machine lists the ids of the nets that pass the filter. Its plan leaves that unknown, so nothing contradicts it.
Snapshot machines_filtering_by(const std::string& filter) {
  TestWorkspace input{fmt::format(R"(
resource "x_net" "all" {{ count = {0} }}
resource "x_wish" "all" {{ count = {0} }}
resource "x_vm" "all" {{
  count = {0}
  nets = [for at, net in x_net.all : net.id if {1}]
}})",
                                  kNets, filter)};
  for (int at = 0; at < kNets; ++at) {
    input.objects.push_back(
        {fmt::format("x_net.all[{}]", at),
         fmt::format(R"({{"id": "net-{0}", "tags": {{"Name": "n{0}"}}, "size": {0}, "on": {1}}})", at, at % 5 != 0)});
    input.objects.push_back(
        {fmt::format("x_wish.all[{}]", at), fmt::format(R"({{"name": "n{0}", "names": ["n{0}"]}})", at)});
    input.objects.push_back(
        {.address = fmt::format("x_vm.all[{}]", at), .actions = R"(["update"])", .after_unknown = R"({"nets": true})"});
  }
  return input.snapshot();
}

// What each argument takes from each attribute, looking through wide values: the bits of the tightest way.
auto sources_by_argument(const Snapshot& snapshot) {
  std::map<std::tuple<FlowEnd, std::string, FlowEnd, std::string>, int> sources;
  const auto looseness = [](const Flow& flow) {
    return (flow.evidence != Evidence::evaluated ? 4 : 0) | (flow.unknown_only ? 2 : 0) | (flow.lossy ? 1 : 0);
  };
  std::map<FlowEnd, std::vector<Flow>> inflows;
  for (const Flow& flow : snapshot.flows) inflows[flow.consumer].push_back(flow);
  for (const Flow& flow : snapshot.flows) {
    if (flow.consumer.is_wide_value()) continue;
    for (const Flow& first : flow.producer.is_wide_value() ? inflows[flow.producer] : std::vector{flow}) {
      sources.try_emplace({flow.consumer, flow.argument, first.producer, first.attribute}, 7).first->second &=
          looseness(flow) | looseness(first);
    }
  }
  return sources;
}

TEST(SharedFilter, GivesTheFlowsOfAFilterThatIsEvaluatedForEachPair) {
  for (const std::string filter : {
           R"(net.tags.Name == "n${count.index}")",
           "net.tags.Name == x_wish.all[count.index].name",
           "(net.on && net.tags.Name == x_wish.all[count.index].name) || at == count.index",
           "!(net.size != count.index)",
           "contains(x_wish.all[count.index].names, net.tags.Name)",
           R"(endswith(lookup(net.tags, "Name", ""), "n${count.index}"))",
           R"(net.absent == "n${count.index}")",
           "net.size == count.index && var.unset",
       }) {
    // A tuple is no operator, so this filter is not taken apart.
    const auto expected = sources_by_argument(machines_filtering_by("[" + filter + "][0]"));
    EXPECT_GE(expected.size(), kNets) << filter;
    EXPECT_TRUE(sources_by_argument(machines_filtering_by(filter)) == expected) << filter;
  }
}

TEST(SharedFilter, StoresAFewFlowsForEachInstance) {
  EXPECT_LT(machines_filtering_by(R"(net.tags.Name == "n${count.index}")").flows.size(), 5 * kNets);
  EXPECT_LT(machines_filtering_by("net.tags.Name == x_wish.all[count.index].name").flows.size(), 7 * kNets);
}

TEST(WideValues, ServeInstancesWhoseFiltersAreNotShared) {
  const std::string wish = "x_wish.all[count.index].name";
  const std::string plain = "net.tags.Name == " + wish;
  for (const std::string& filter : {"try(" + plain + ", false)", "[" + plain + "][0]"}) {
    const Snapshot snapshot = machines_filtering_by(filter);
    EXPECT_LT(snapshot.flows.size(), 7 * kNets) << filter;
    // Each machine reads every net's name, its own net's id and its own wish, and nothing of another machine's.
    std::map<std::string, int> read;
    for (const auto& [source, looseness] : sources_by_argument(snapshot)) ++read[std::get<3>(source)];
    EXPECT_EQ(read, (std::map<std::string, int>{{"id", kNets}, {"name", kNets}, {"tags.Name", kNets * kNets}}))
        << filter;
  }
}

}  // namespace
}  // namespace tfreach::test
