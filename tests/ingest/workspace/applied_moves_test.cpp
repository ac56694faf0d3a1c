#include "ingest/workspace/applied_moves.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/support/moved.hpp"
#include "tests/support/workspace.hpp"

namespace tfreach::ingest::moves {
namespace {

using test::moved;

std::string hops_of(const std::vector<Hop>& hops) {
  std::string text = hops.empty() ? "" : spell(hops.front().from);
  for (const Hop& hop : hops) text += " > " + spell(hop.to);
  return text;
}

TEST(AppliedMoves, TakeTheFirstObjectOfAStateWhereAPlanWould) {
  const std::string call = "module \"m\" { source = \"./m\" }\n";
  const struct {
    const char* name;
    test::TestWorkspace input;
    const char* destination;
  } cases[] = {
      {"no block concerns it", {moved("t.a", "t.b"), {{"t.x"}}}, "t.x"},
      {"a chain written backwards", {moved("t.b", "t.c") + moved("t.a", "t.b"), {{"t.a"}}}, "t.c"},
      {"a whole resource keeps its keys", {moved("t.a", "t.b"), {{"t.a[1]"}}}, "t.b[1]"},
      {"one instance", {moved("t.a[0]", R"(t.a["x.y"])"), {{"t.a[0]"}}}, R"(t.a["x.y"])"},
      {"a module carries its contents", {moved("module.a", "module.b"), {{"module.a[2].t.x"}}}, "module.b[2].t.x"},
      {"a block inside a moved module",
       {call + moved("module.old", "module.m"), {{"module.old.t.a"}}, {{"m/main.tf", moved("t.a", "t.b")}}},
       "module.m.t.b"},
      {"the target is occupied", {moved("t.a", "t.b"), {{"t.a"}, {"t.b"}}}, "t.a"},
      {"its occupant leaves too late", {moved("t.a", "t.b") + moved("t.b", "t.c"), {{"t.a"}, {"t.b"}}}, "t.a"},
      {"a later target is occupied", {moved("t.a", "t.b") + moved("t.b", "t.c"), {{"t.a"}, {"t.c"}}}, "t.b"},
      {"a cycle", {moved("t.a", "t.b") + moved("t.b", "t.a"), {{"t.a"}}}, "t.a"},
      {"it gains a count", {R"(resource "t" "a" { count = 2 })", {{"t.a"}}}, "t.a[0]"},
      {"it loses its count", {R"(resource "t" "a" {})", {{"t.a[0]"}, {"t.a[1]"}}}, "t.a"},
      {"only the first stays", {R"(resource "t" "a" {})", {{"t.a[1]"}}}, "t.a[1]"},
      {"a for_each implies nothing", {R"(resource "t" "a" { for_each = {} })", {{"t.a[0]"}}}, "t.a[0]"},
      {"a count inside a module",
       {call, {{"module.m.t.a"}}, {{"m/main.tf", R"(resource "t" "a" { count = 1 })"}}},
       "module.m.t.a[0]"},
      {"a block overrules what is implied",
       {moved("t.a", "t.a[1]") + R"(resource "t" "a" { count = 2 })", {{"t.a"}}},
       "t.a[1]"},
      {"two targets", {moved("t.a", "t.b") + moved("t.a", "t.c"), {{"t.a"}}}, "t.a"},
  };
  for (const auto& [name, input, destination] : cases) {
    const Workspace workspace = input.read();
    EXPECT_EQ(to_string(workspace.state_address(InstanceId(0))), input.objects.front().address) << name;
    EXPECT_EQ(to_string(workspace.instances.front().address), destination) << name;
  }
}

TEST(AppliedMoves, JoinTheEndsThatAPlanGivesWithTheHopsOfTheSource) {
  const std::string blocks = moved("t.a", "t.b") + moved("t.b", "t.c") + moved("t.c", "t.d");
  const struct {
    const char *previous, *address, *spent, *planned;
    bool implied;
  } cases[] = {
      {"t.b", "t.d", "t.a > t.b", "t.b > t.c > t.d", false},
      {"t.c", "t.d[0]", "t.a > t.b > t.c", "t.c > t.d > t.d[0]", true},
      {"t.x", "t.y", "", "t.x > t.y", false},
  };
  for (const auto& [previous, address, spent, planned, implied] : cases) {
    const Workspace workspace =
        test::TestWorkspace{blocks, {{.address = address, .previous_address = previous}}}.read();
    const Chain& chain = workspace.moves.chain(InstanceId(0));
    EXPECT_EQ(hops_of(chain.spent), spent);
    EXPECT_EQ(hops_of(chain.planned), planned);
    EXPECT_EQ(chain.implied, implied) << planned;
    EXPECT_EQ(to_string(workspace.state_address(InstanceId(0))), previous);
    EXPECT_EQ(to_string(workspace.instances.front().address), address);
  }
}

TEST(AppliedMoves, NeedOnlyAConfigurationAndAddresses) {
  constexpr int kHops = 300;
  std::string blocks;
  for (int hop = 0; hop < kHops; ++hop) blocks += moved("t.r" + std::to_string(hop), "t.r" + std::to_string(hop + 1));
  const AppliedMoves applied(test::TestWorkspace{blocks}.read().configuration,
                             {{.address = *parse_address("t.r0"), .in_state = true}});
  EXPECT_EQ(applied.chain(InstanceId(0)).destination, parse_address("t.r300"));
}

}  // namespace
}  // namespace tfreach::ingest::moves
