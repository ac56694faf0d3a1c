#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "schema/link.hpp"
#include "store/connection.hpp"
#include "store/ids.hpp"
#include "store/stated_links.hpp"
#include "tests/support/test_store.hpp"

namespace tfreach::test {
namespace {

constexpr const char* kReader = "data.terraform_remote_state.up";
constexpr const char* kLinks =
    "SELECT argument, producer_workspace, producer, attribute, kind, evidence FROM links ORDER BY 1, 2, 3";
constexpr const char* kUnresolved = "SELECT argument, kind, reason, candidates FROM unresolved_links ORDER BY 1";

// A key of a workspace's state, which has these outputs.
struct StateKey {
  std::string workspace;
  std::string key;
  std::vector<std::string> outputs{"id"};
};

// A key of the consumer, which is in the workspace `app`.
struct RankedKey {
  std::string key;
  LinkEvidence evidence = LinkEvidence::backend;
  int rank = 0;
};

void add_state(TestStore& store, const StateKey& state) {
  const std::int64_t own_id = store::first_id(store::workspace_of(store.node(state.workspace, "var.any")));
  const bool has_outputs = !store.ask("SELECT 1 FROM _producer_key WHERE producer = :id", {{"id", own_id}}).empty();
  store.insert("producer_key_history", {{"producer", own_id}, {"key", state.key}, {"setting", SetBy::unsure}});
  if (has_outputs) return;
  for (const std::string& name : state.outputs) {
    store.insert("producer_key_history", {{"producer", store.node(state.workspace, "output." + name)},
                                          {"attribute", "outputs." + name},
                                          {"output", name},
                                          {"setting", SetBy::unsure}});
  }
}

// The reader uses the output `id`.
void add_reader_key(TestStore& store, const RankedKey& key, bool optional = false) {
  if (store.ask("SELECT id FROM state_reader_history").empty()) {
    store.insert("state_reader_history",
                 {{"id", store.instance("app", kReader)}, {"node", store.node("app", kReader)}});
  }
  for (const std::string output : {"", "id"}) {
    store.insert("consumer_key_history", {{"consumer", store.instance("app", kReader)},
                                          {"argument", output.empty() ? "" : "outputs.id"},
                                          {"key", key.key},
                                          {"output", output},
                                          {"kind", LinkKind::remote_state},
                                          {"evidence", key.evidence},
                                          {"rank", key.rank},
                                          {"optional", optional && !output.empty()}});
  }
}

TEST(LinkViews, ChooseTheProducerOfAState) {
  const RankedKey backend{"place", LinkEvidence::backend, 1};
  const RankedKey outputs{"all", LinkEvidence::same_outputs, 4};
  const RankedKey first{"first", LinkEvidence::identifier_in_output, 5};
  const RankedKey second{"second", LinkEvidence::identifier_in_output, 5};
  const Lines by_backend{"outputs.id|net|output.id|outputs.id|remote_state|backend"};
  const Lines by_identifier{"outputs.id|net|output.id|outputs.id|remote_state|identifier in an output"};
  const Lines ambiguous{R"(|remote_state|ambiguous|["copy","net"])"};
  const Lines missing{R"(outputs.id|remote_state|missing-output|["net"])"};
  const struct {
    const char* rule;
    std::vector<StateKey> states;
    Lines links;
    Lines unresolved;
    bool optional = false;
  } cases[] = {
      {"no key matches", {{"net", "other"}}, {}, {"|remote_state|unresolved|[]"}},
      {"the lowest rank decides", {{"net", "place"}, {"copy", "all"}}, by_backend, {}},
      {"a shared key counts for neither", {{"net", "all"}, {"copy", "all"}, {"net", "first"}}, by_identifier, {}},
      {"only a shared key is ambiguous", {{"net", "place"}, {"copy", "place"}}, {}, ambiguous},
      {"an output is as common as its state", {{"net", "place"}, {"copy", "place", {}}}, {}, ambiguous},
      {"keys of one rank that agree link once", {{"net", "first"}, {"net", "second"}}, by_identifier, {}},
      {"keys of one rank that disagree link nothing", {{"net", "first"}, {"copy", "second"}}, {}, ambiguous},
      {"an output is never taken from a runner-up", {{"net", "place", {}}, {"copy", "all"}}, {}, missing},
      {"an optional output may be missing", {{"net", "place", {"other"}}}, {}, {}, true},
  };
  for (const auto& one : cases) {
    SCOPED_TRACE(one.rule);
    TestStore store;
    for (const StateKey& state : one.states) add_state(store, state);
    for (const RankedKey& key : {backend, outputs, first, second}) add_reader_key(store, key, one.optional);
    EXPECT_EQ(store.ask(kLinks), one.links);
    EXPECT_EQ(store.ask(kUnresolved), one.unresolved);
    const bool is_unlinked = !one.unresolved.empty() && one.unresolved != missing;
    EXPECT_EQ(store.ask("SELECT count(*) FROM _unlinked_reader"), Lines{is_unlinked ? "1" : "0"});
  }
}

TEST(LinkViews, ChooseTheOwnerOfAnIdentifier) {
  const std::vector<RankedKey> found{{"a", LinkEvidence::identifier, 2}, {"b", LinkEvidence::same_object, 3}};
  const std::vector<RankedKey> pasted{{"a", LinkEvidence::literal}, {"b", LinkEvidence::literal}};
  const struct {
    const char* rule;
    LinkKind kind;
    std::vector<std::pair<std::string, std::string>> owners;  // a workspace and its key
    Lines links;
    Lines unresolved;
    Lines warnings;
  } cases[] = {
      {"what nobody owns is not reported", LinkKind::lookup, {}},
      {"a look-up has one producer", LinkKind::lookup, {{"x", "a"}, {"y", "b"}}, {"cidr|x|t.it|arn|lookup|identifier"}},
      {"the same object gives the same attribute",
       LinkKind::lookup,
       {{"y", "b"}},
       {"cidr|y|t.it|cidr|lookup|same object"}},
      {"an ambiguous look-up warns once",
       LinkKind::lookup,
       {{"x", "a"}, {"y", "a"}, {"x", "b"}, {"y", "b"}},
       {},
       {R"(cidr|lookup|ambiguous|["x","y"])"},
       {"ambiguous-reader"}},
      {"each pasted id links",
       LinkKind::pasted,
       {{"x", "a"}, {"y", "b"}},
       {"cidr|x|t.it|arn|pasted|literal", "cidr|y|t.it|arn|pasted|literal"}},
      {"a pasted id with two owners is no warning",
       LinkKind::pasted,
       {{"x", "a"}, {"y", "a"}, {"z", "b"}},
       {"cidr|z|t.it|arn|pasted|literal"},
       {R"(cidr|pasted|ambiguous|["x","y"])"}},
  };
  for (const auto& one : cases) {
    SCOPED_TRACE(one.rule);
    TestStore store;
    for (const auto& [workspace, key] : one.owners) {
      store.insert("producer_key_history", {{"producer", store.instance(workspace, "t.it")},
                                            {"attribute", "arn"},
                                            {"key", key},
                                            {"setting", SetBy::unset}});
    }
    for (const RankedKey& key : one.kind == LinkKind::lookup ? found : pasted) {
      store.insert("consumer_key_history", {{"consumer", store.instance("app", "data.t.it")},
                                            {"argument", "cidr"},
                                            {"key", key.key},
                                            {"kind", one.kind},
                                            {"evidence", key.evidence},
                                            {"rank", key.rank}});
    }
    EXPECT_EQ(store.ask(kLinks), one.links);
    EXPECT_EQ(store.ask(kUnresolved), one.unresolved);
    EXPECT_EQ(store.ask("SELECT code FROM _link_warning"), one.warnings);
  }
}

TEST(LinkViews, PutAStatedLinkFirst) {
  TestStore store;
  for (const StateKey& state : {StateKey{"net", "place"}, {"copy", "name:copy"}}) add_state(store, state);
  add_reader_key(store, {"place", LinkEvidence::backend, 1});
  store::Connection connection(store.path(), store::Access::change);
  store::state_link(connection.database(), {"app", kReader, "copy"});
  store::state_link(connection.database(), {"app", "", "net"});
  EXPECT_EQ(store.ask(kLinks), Lines{"outputs.id|copy|output.id|outputs.id|remote_state|stated"});
  EXPECT_EQ(store.ask("SELECT * FROM workspace_edges"), (Lines{"app|copy|remote_state|1", "app|net|order|0"}));
  EXPECT_TRUE(store::remove_stated_link(connection.database(), {"app", kReader, ""}));
  EXPECT_EQ(store.ask(kLinks), Lines{"outputs.id|net|output.id|outputs.id|remote_state|backend"});
}

TEST(LinkViews, HaveARuleForEachKindAndEvidence) {
  const TestStore store;
  EXPECT_THAT(store.ask("SELECT kind FROM _link_kind"), testing::ElementsAreArray(names_of(LinkKind{})));
  EXPECT_THAT(store.ask("SELECT evidence FROM _link_evidence"), testing::ElementsAreArray(names_of(LinkEvidence{})));
}

// The output `gone` is optional from 2000 to 3000. `copy` shares the key `place`, but not the output `id`.
void add_format_1_keys(TestStore& store) {
  const auto produce = [&](const char* workspace, const char* node, const char* attribute, const char* key) {
    store.insert(
        "offer_history",
        {{"producer", store.node(workspace, node)}, {"attribute", attribute}, {"key", key}, {"setting", "unsure"}});
  };
  const std::int64_t reader = store.instance("app", kReader);
  const auto consume = [&](const char* argument, const char* key, const char* kind, const char* evidence, int rank) {
    store.insert("want_history", {{"consumer", reader},
                                  {"argument", argument},
                                  {"key", key},
                                  {"kind", kind},
                                  {"evidence", evidence},
                                  {"rank", rank}});
  };
  produce("copy", "var.any", "", "place");
  produce("net", "var.any", "", "place");
  produce("net", "var.any", "", "all");
  produce("net", "var.any", "", "name:net");
  produce("net", "output.id", "outputs.id", "id|name:net");
  produce("net", "output.id", "outputs.id", "id|place");
  produce("net", "output.id", "outputs.id", "id|all");
  consume("", "place", "state", "backend", 1);
  consume("", "all", "state", "same outputs", 4);
  consume("outputs.id", "id|place", "remote_state", "backend", 1);
  consume("outputs.id", "id|all", "remote_state", "same outputs", 4);
  consume("outputs.gone", "gone|place", "remote_state", "backend", 1);
  store.insert("want_history", {{"consumer", reader},
                                {"argument", "outputs.gone"},
                                {"kind", "optional"},
                                {"valid_from", 2000},
                                {"valid_to", 3000}});
}

TEST(LinkViews, AreTheSameInFormat1AndAfterItsUpgrade) {
  TestStore store(1);
  add_format_1_keys(store);
  const Lines missing{R"(outputs.gone|remote_state|missing-output|["net"])"};
  for (const char* stage : {"format 1", "upgraded"}) {
    SCOPED_TRACE(stage);
    EXPECT_EQ(store.ask(kLinks), Lines{"outputs.id|net|output.id|outputs.id|remote_state|same outputs"});
    EXPECT_EQ(store.ask(kUnresolved, {}, 1999), missing);
    EXPECT_EQ(store.ask(kUnresolved, {}, 2000), Lines{});
    EXPECT_EQ(store.ask(kUnresolved, {}, 3000), missing);
    EXPECT_EQ(store.ask(kUnresolved), missing);
    const store::Connection upgrade(store.path(), store::Access::change);
  }
  EXPECT_EQ(store.ask("SELECT key, output FROM _producer_key WHERE attribute <> ''"), Lines{"|id"});
}

TEST(LinkViews, FindKeysByIndexFromEitherEnd) {
  for (const int format : {1, 0}) {
    const TestStore store(format);
    for (const std::string from :
         {"_link WHERE consumer = 1", "_link WHERE producer = 1", "_state_link WHERE producer = 1",
          "_link_warning WHERE consumer BETWEEN 1 AND 2", "unresolved_links WHERE workspace = 'a'"}) {
      for (const std::string& step : store.table("EXPLAIN QUERY PLAN SELECT * FROM " + from).texts("detail")) {
        EXPECT_THAT(step, testing::Not(testing::ContainsRegex("SCAN .*_history|SCAN own|SCAN mark|AUTOMATIC")))
            << from << " in format " << format;
      }
    }
  }
}

}  // namespace
}  // namespace tfreach::test
