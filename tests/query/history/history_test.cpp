#include "query/history/history.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "query/history/diff.hpp"
#include "tests/support/test_store.hpp"

namespace tfreach::query {
namespace {

using test::Lines;

constexpr Timestamp kFirstNight = test::TestStore::kFirstCapture;
constexpr Timestamp kSecondNight = 2000;

using Objects = std::vector<std::pair<std::string, std::string>>;  // address and id

void record_two_nights(test::TestStore& store, const Objects& first, const Objects& second) {
  store.insert("capture", {{"workspace", store.id("app") >> 32}, {"captured_at", kSecondNight}});
  for (const auto& [address, id] : first)
    store.instance("app", address, {{"cloud_id", id}, {"valid_to", kSecondNight}});
  for (const auto& [address, id] : second)
    store.instance("app", address, {{"cloud_id", id}, {"valid_from", kSecondNight}});
}

Lines summaries(const std::vector<Event>& events) {
  Lines lines;
  for (const Event& event : events) {
    const std::string previous = event.previous_address + event.previous_id;
    lines.push_back(
        fmt::format("{} {}{}", enum_name(event.change), event.address, previous.empty() ? "" : " from " + previous));
  }
  return lines;
}

TEST(Diff, TellsWhichObjectIsWhich) {
  const std::tuple<Objects, Objects, Lines> cases[] = {
      {{{"t.a", "1"}}, {{"t.a", "1"}}, {}},
      {{{"t.a", "1"}}, {{"t.a", "2"}}, {"replaced t.a from 1"}},
      {{{"t.a", "1"}}, {{"t.b", "1"}}, {"moved t.b from t.a"}},
      {{{"t.a", "1"}}, {{"u.a", "1"}}, {"removed t.a", "added u.a"}},
      {{{"t.a", "1"}, {"t.b", "2"}}, {{"t.a", "2"}, {"t.b", "1"}}, {"moved t.a from t.b", "moved t.b from t.a"}},
      {{{"t.a", "1"}, {"t.b", "2"}}, {{"t.c", "1"}, {"t.b", "3"}}, {"replaced t.b from 2", "moved t.c from t.a"}},
  };
  for (const auto& [first, second, expected] : cases) {
    test::TestStore store;
    record_two_nights(store, first, second);
    Session session(store.path(), std::nullopt);
    EXPECT_EQ(summaries(find_changes(session, {kFirstNight, kFirstNight}).comparisons.at(0).changes), expected);
  }
}

TEST(Diff, GivesAnEdgesKindAtBothTimes) {
  test::TestStore store;
  record_two_nights(store, {}, {});
  const std::int64_t a = store.node("app", "t.a");
  const std::int64_t b = store.node("app", "t.b");
  store.insert("edge_history", {{"dependent", a}, {"dependency", b}, {"explicit", 1}, {"valid_to", kSecondNight}});
  store.insert("edge_history", {{"dependent", a}, {"dependency", b}, {"implicit", 1}, {"valid_from", kSecondNight}});
  Session session(store.path(), std::nullopt);

  const std::vector<Event> changes = find_changes(session, {kFirstNight, kFirstNight}).comparisons.at(0).changes;
  ASSERT_EQ(summaries(changes), Lines{"edge_changed t.a"});
  EXPECT_EQ(test::lines_of(table_of(std::vector{std::get<EdgeChange>(changes[0].detail)})),
            Lines{"t.b|depends_on|reference"});
}

TEST(Diff, SaysWhenThereIsNothingToCompare) {
  test::TestStore store;
  store.instance("app", "t.a");
  Session session(store.path(), std::nullopt);
  const std::vector<Gap> gaps = find_changes(session, {kFirstNight, kFirstNight}).gaps;
  ASSERT_EQ(gaps.size(), 2);
  EXPECT_EQ(gaps[0].code, Gap::Code::no_later_export);
  EXPECT_EQ(gaps[1].code, Gap::Code::kept_values_only);
}

TEST(History, FindsAnObjectByAnyNameThatItHad) {
  test::TestStore store;
  record_two_nights(store, {{"t.old", "id-1"}, {"t.other", "id-2"}}, {{"t.new", "id-1"}});
  Session session(store.path(), std::nullopt);
  for (const char* subject : {"t.old", "app:t.new", "id-1"}) {
    const History history = find_history(session, {subject});
    ASSERT_EQ(history.objects.size(), 1) << subject;
    EXPECT_EQ(summaries(history.objects[0]), (Lines{"first_seen t.old", "moved t.new from t.old"})) << subject;
  }
}

TEST(History, TakesAnAddressWithAKeyLeftOut) {
  test::TestStore store;
  store.instance("app", R"(module.m["k"].t.a[0])");
  store.instance("app", R"(module.m["k"].t.a[1])");
  Session session(store.path(), std::nullopt);
  const History history = find_history(session, {"module.m.t.a[0]"});
  ASSERT_EQ(history.objects.size(), 1);
  EXPECT_EQ(summaries(history.objects[0]), Lines{R"(first_seen module.m["k"].t.a[0])"});
}

}  // namespace
}  // namespace tfreach::query
