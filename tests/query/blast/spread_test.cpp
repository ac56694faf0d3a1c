// One case for each rule of spread.sql. The change starts at w:t.a.
#include "query/blast/spread.hpp"

#include <SQLiteCpp/Transaction.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "query/blast/spread.sql.hpp"
#include "store/facts.hpp"
#include "store/paths.hpp"
#include "tests/support/test_store.hpp"

namespace tfreach::test {
namespace {

using query::AfterApply;
using query::Arrival;
using query::EffectKind;

constexpr const char* kFacts =
    "tfreach-catalogue\t2\texample/t\t1.0.0\t1\n"
    "t\tid:c--u made:c--? echo:c--u rare:c--u required:rRR- forces:oRRn updates:oUUn loud:oUUn>echo,rare? "
    "mixed:oURn may_force:oCCn may_update:oMMn silent:oNNn defaulted:oUUd chosen:bUUu blank:bUUn "
    "account:oRRn=email,alias? email:c--d alias:c--d code:oUUn>echo?publish "
    "soft:kUUn soft.unprobed:o??n soft.hard:oRRn hard:kRRn hard.unprobed:o??n";

// `argument` of `consumer` reads `attribute` of `producer`: a flow, or a link if the consumer is in `other`.
struct Read {
  std::string attribute;
  std::string argument;
  query::Parameters columns;  // by default, an evaluated value flow from a generated attribute
  std::string consumer = "t.b";
  std::string producer = "t.a";
};

struct SpreadCase {
  std::string name;
  Arrival first;
  std::vector<Read> reads;
  Lines expected;  // what follows: address, argument, effect, whether unknown, how it ends up, and the doubt if any
};

class Spread : public testing::TestWithParam<SpreadCase> {
 protected:
  std::int64_t object(const std::string& name) {
    if (name.starts_with("other:")) return store_.instance("other", name.substr(6));
    if (name == "t.new") return store_.instance("w", name, {{"in_state", 0}});
    return name.starts_with("output.") ? store_.node("w", name) : store_.instance("w", name);
  }

  void add(const Read& read) {
    std::map<std::string, query::Cell> given(read.columns.begin(), read.columns.end());
    given.insert({{"kind", "value"}, {"evidence", "evaluated"}, {"set_by", "generated"}});
    const std::int64_t producer = object(read.producer);
    const std::int64_t consumer = object(read.consumer);
    if (!read.consumer.starts_with("other:")) {
      given.insert(
          {{"producer", producer}, {"attribute", read.attribute}, {"consumer", consumer}, {"argument", read.argument}});
      store_.insert("flow_history", {given.begin(), given.end()});
      return;
    }
    // A `same object` link is to the attribute that has its argument's name, whatever the key's attribute is.
    const bool by_object = given["evidence"].text() == "same object";
    const std::string output = given["kind"].text() == "remote_state" ? "o" : "";
    store_.insert("producer_key_history", {{"producer", producer},
                                           {"attribute", read.attribute},
                                           {"key", "k"},
                                           {"output", output},
                                           {"setting", given["set_by"]}});
    store_.insert("consumer_key_history", {{"consumer", consumer},
                                           {"argument", read.argument},
                                           {"key", "k"},
                                           {"output", output},
                                           {"kind", given["kind"]},
                                           {"evidence", by_object ? "same object" : "identifier"}});
  }

  Lines follow(const SpreadCase& given, const std::vector<std::int64_t>& planned = {}) {
    Arrival first = given.first;
    first.id = object("t.a");
    for (const Read& read : given.reads) add(read);
    {
      SQLite::Database database(store_.path(), SQLite::OPEN_READWRITE);
      SQLite::Transaction transaction(database);
      store::FactWriter facts(database);
      facts.add({{"t", ""}});
      facts.import(kFacts, "facts");
      store::rewrite_paths(database);
      transaction.commit();
    }
    query::Session session(store_.path(), std::nullopt);
    Lines lines;
    for (const Arrival& one : query::spread(session, {first}, planned)) {
      if (one.via == 0) continue;
      lines.push_back(fmt::format("{} {} {} {} {}{}", one.address, one.argument, enum_name(one.effect),
                                  one.unknown ? "unknown" : "known", enum_name(one.after_apply),
                                  one.doubt ? fmt::format(" ({})", enum_name(*one.doubt)) : ""));
    }
    return lines;
  }

  TestStore store_;
};

TEST_P(Spread, Gives) { EXPECT_THAT(follow(GetParam()), testing::UnorderedElementsAreArray(GetParam().expected)); }

const Arrival kReplaced{.effect = EffectKind::replace};

class SwitchedSideEffect : public Spread {
 protected:
  Lines follow_with(std::optional<bool> is_on) {
    if (is_on)
      store_.insert("switch_history", {{"instance", object("t.b")}, {"argument", "publish"}, {"is_on", *is_on}});
    return follow({"", kReplaced, {{"id", "code"}, {"echo", "updates", {}, "t.c", "t.b"}}});
  }
};

TEST_F(SwitchedSideEffect, IsCertainWhileTheSwitchIsOn) {
  EXPECT_THAT(follow_with(true), testing::Contains("t.c updates update unknown may_differ"));
}

TEST_F(SwitchedSideEffect, DoesNotHappenWhileItIsOff) {
  EXPECT_EQ(follow_with(false), Lines{"t.b code update unknown differs"});
}

TEST_F(SwitchedSideEffect, IsPossibleWhereItIsNotKnown) {
  EXPECT_THAT(follow_with(std::nullopt), testing::Contains("t.c updates update unknown may_differ (side_effect)"));
}

const Arrival kDestroyed{.effect = EffectKind::destroy, .unknown = false, .after_apply = AfterApply::gone};

Arrival known(const std::string& path, AfterApply after_apply = AfterApply::differs) {
  return {.argument = path, .unknown = false, .after_apply = after_apply};
}

SpreadCase reading_id(std::string name, std::string argument, query::Parameters columns, Lines expected) {
  return {std::move(name), kReplaced, {{"id", std::move(argument), std::move(columns)}}, std::move(expected)};
}

// What t.b gets from an attribute of the replaced t.a. Nothing, if the attribute keeps its value.
SpreadCase renewed(std::string name, std::string attribute, const char* set_by, const std::string& expected) {
  return {std::move(name),
          kReplaced,
          {{std::move(attribute), "updates", {{"set_by", set_by}}}},
          expected.empty() ? Lines{} : Lines{"t.b updates update " + expected}};
}

std::string name_of_case(const testing::TestParamInfo<SpreadCase>& info) { return info.param.name; }

#define SPREAD_RULES(group, ...) \
  INSTANTIATE_TEST_SUITE_P(group, Spread, testing::ValuesIn(std::vector<SpreadCase>{__VA_ARGS__}), name_of_case)

// clang-format off
SPREAD_RULES(FlowRule,
  reading_id("trigger", "x", {{"kind", "trigger"}}, {"t.b x replace unknown differs"}),
  reading_id("unknown_key", "x", {{"kind", "key"}}, {}),
  {"known_key", known("id"), {{"id", "x", {{"kind", "key"}}}}, {"t.b x replace known differs"}},
  {"defer", known("id"), {{"id", "x", {{"kind", "defer"}}, "data.t.d"}}, {"data.t.d x read unknown differs"}},
  reading_id("output", "x", {{"kind", "output"}}, {"t.b x relay unknown differs"}),
  reading_id("wide", "", {{"kind", "wide"}}, {"t.b  relay unknown differs"}),
  reading_id("ignored", "forces", {{"kind", "ignored"}}, {"t.b forces note unknown differs"}),
  reading_id("count", "x", {{"kind", "count"}}, {"t.b x note unknown differs"}),
  reading_id("for_each", "x", {{"kind", "for_each"}}, {"t.b x note unknown differs"}),
  reading_id("condition", "x", {{"kind", "condition"}}, {"t.b x note unknown differs"}),
  reading_id("provider", "x", {{"kind", "provider"}}, {"t.b x note unknown differs"}),
  {"unknown_into_data", kReplaced, {{"id", "x", {}, "data.t.d"}}, {"data.t.d x read unknown differs"}},
  {"known_into_data", known("id"), {{"id", "x", {}, "data.t.d"}}, {"data.t.d x reread known differs"}},
  {"gone_into_resource", kDestroyed, {{"id", "forces"}}, {"t.b forces dangling known gone"}},
  {"gone_into_data", kDestroyed, {{"id", "x", {}, "data.t.d"}}, {"data.t.d x reread known gone"}},
  reading_id("unknown_only_with_unknown", "updates", {{"unknown_only", 1}}, {"t.b updates update unknown same"}),
  {"unknown_only_with_known", known("id"), {{"id", "updates", {{"unknown_only", 1}}}}, {}});

SPREAD_RULES(ResponseRule,
  reading_id("replace", "forces", {}, {"t.b forces replace unknown differs"}),
  reading_id("may_replace", "may_force", {}, {"t.b may_force replace unknown differs (provider_fact)"}),
  reading_id("update", "updates", {}, {"t.b updates update unknown differs"}),
  reading_id("may_update", "may_update", {}, {"t.b may_update update unknown differs (provider_fact)"}),
  reading_id("none", "silent", {}, {}),
  reading_id("to_unknown", "mixed", {}, {"t.b mixed update unknown differs"}),
  {"to_known", known("id"), {{"id", "mixed"}}, {"t.b mixed replace known differs"}},
  reading_id("longest_path", "soft[2].hard", {}, {"t.b soft[2].hard replace unknown differs"}),
  reading_id("enclosing_path", "soft[2].other", {}, {"t.b soft[2].other update unknown differs"}),
  reading_id("quoted_key", R"(soft["a.hard"])", {}, {R"(t.b soft["a.hard"] update unknown differs)"}),
  reading_id("guess_by_block", "soft[0].unprobed", {}, {"t.b soft[0].unprobed update unknown differs (provider_fact)"}),
  reading_id("guess_tags", "tags.Name", {}, {"t.b tags.Name update unknown differs (provider_fact)"}),
  reading_id("guess_labels", "labels", {}, {"t.b labels update unknown differs (provider_fact)"}),
  reading_id("guess_in_block", "hard[0].unprobed", {}, {"t.b hard[0].unprobed replace unknown differs (provider_fact)"}),
  reading_id("guess_otherwise", "tags_all", {}, {"t.b tags_all replace unknown differs (provider_fact)"}));

SPREAD_RULES(AttributeRule,
  renewed("configured", "id", "configured", ""),
  renewed("generated", "unlisted", "generated", "unknown differs"),
  renewed("unset_with_default", "defaulted", "unset", ""),
  renewed("empty_stays_null", "updates", "empty", ""),
  renewed("empty_computed_with_no_answer", "made", "empty", ""),
  renewed("computed", "made", "unsure", "unknown may_differ"),
  renewed("unset_turns_unknown", "chosen", "unset", "unknown may_differ"),
  renewed("empty_turns_unknown", "chosen", "empty", "unknown may_differ"),
  renewed("otherwise", "chosen", "unsure", "unknown may_differ (same_value)"),
  renewed("optional_turns_null", "updates", "unset", "known may_differ (same_value)"),
  renewed("computed_null_turns_unknown", "blank", "unset", "unknown may_differ (same_value)"),
  {"unset_of_data", kReplaced, {{"id", "x", {}, "data.t.d"}, {"defaulted", "updates", {{"set_by", "unset"}}, "t.b", "data.t.d"}},
   {"data.t.d x read unknown differs", "t.b updates update unknown may_differ"}},
  {"not_stored_required", kReplaced, {{"id", "required", {{"kind", "lookup"}, {"evidence", "same object"}}, "other:data.t.d"}}, {}},
  {"not_stored_optional", kReplaced, {{"id", "forces", {{"kind", "lookup"}, {"evidence", "same object"}}, "other:data.t.d"}}, {}},
  {"not_stored_computed", kReplaced, {{"id", "made", {{"kind", "lookup"}, {"evidence", "same object"}}, "other:data.t.d"}},
   {"data.t.d made relay known may_differ (same_value)"}});

SPREAD_RULES(RenewalRule,
  {"replace", kReplaced, {{"id", "forces"}, {"id", "updates", {}, "t.c", "t.b"}},
   {"t.b forces replace unknown differs", "t.c updates update unknown differs"}},
  {"update_does_not", kReplaced, {{"id", "updates"}, {"id", "updates", {}, "t.c", "t.b"}}, {"t.b updates update unknown differs"}},
  {"reread", {.effect = EffectKind::reread}, {{"id", "updates"}}, {"t.b updates update known differs (same_value)"}},
  {"whole_object", kReplaced, {{"", "x", {{"kind", "trigger"}}}}, {"t.b x replace unknown may_differ"}},
  {"bare_dependency_does_not", kReplaced, {{"", "x", {{"kind", "trigger"}, {"evidence", "order"}}}, {"id", "updates", {}, "t.c", "t.b"}},
   {"t.b x replace unknown may_differ (inferred_flow)"}},
  {"cycle_ends", kReplaced, {{"id", "forces"}, {"id", "forces", {}, "t.a", "t.b"}},
   {"t.b forces replace unknown differs", "t.a forces replace unknown differs"}},
  {"side_effects", kReplaced, {{"id", "loud"}, {"echo", "updates", {}, "t.c", "t.b"}, {"rare", "updates", {}, "t.d", "t.b"}},
   {"t.b loud update unknown differs", "t.c updates update unknown may_differ", "t.d updates update unknown may_differ (side_effect)"}},
  {"configured_side_effect", kReplaced, {{"id", "loud"}, {"echo", "updates", {{"set_by", "configured"}}, "t.c", "t.b"}},
   {"t.b loud update unknown differs"}},
  {"derived", kReplaced, {{"id", "account"}, {"email", "updates", {{"set_by", "unset"}}, "t.c", "t.b"}, {"alias", "updates", {{"set_by", "unset"}}, "t.d", "t.b"}},
   {"t.b account replace unknown differs", "t.c updates update unknown differs", "t.d updates update unknown differs (side_effect)"}},
  {"derived_from_a_known_value", known("id"), {{"id", "account"}, {"email", "updates", {{"set_by", "unset"}}, "t.c", "t.b"}},
   {"t.b account replace known differs", "t.c updates update known differs"}},
  {"derived_from_another_argument", kReplaced, {{"id", "forces"}, {"email", "updates", {{"set_by", "unset"}}, "t.c", "t.b"}},
   {"t.b forces replace unknown differs"}},
  {"configured_and_not_derived", kReplaced, {{"id", "account"}, {"email", "updates", {{"set_by", "configured"}}, "t.c", "t.b"}},
   {"t.b account replace unknown differs"}},
  {"ignored_but_replaced", kReplaced,
   {{"id", "forces"}, {"id", "updates", {{"kind", "ignored"}}}, {"updates", "updates", {{"set_by", "configured"}}, "t.c", "t.b"}},
   {"t.b forces replace unknown differs", "t.b updates note unknown differs", "t.b updates relay unknown differs",
    "t.c updates update unknown differs"}});

SPREAD_RULES(DoubtRule,
  reading_id("inferred_flow", "forces", {{"evidence", "reference"}}, {"t.b forces replace unknown differs (inferred_flow)"}),
  reading_id("contradicted_flow", "forces", {{"evidence", "contradicted"}}, {"t.b forces replace unknown differs (contradicted_flow)"}),
  {"a_reference_defers", kReplaced, {{"id", "x", {{"kind", "defer"}, {"evidence", "reference"}}, "data.t.d"}},
   {"data.t.d x read unknown differs"}},
  reading_id("lossy_unknown", "forces", {{"lossy", 1}}, {"t.b forces replace unknown may_differ"}),
  {"lossy_known", known("id"), {{"id", "forces", {{"lossy", 1}}}}, {"t.b forces replace known may_differ (lossy_flow)"}},
  {"configured_value", kDestroyed, {{"id", "x", {{"set_by", "configured"}}}}, {"t.b x dangling known gone (configured_value)"}},
  {"not_created", kReplaced, {{"id", "forces", {}, "t.new"}}, {"t.new forces replace unknown differs (not_created)"}},
  {"possible_cause", kReplaced, {{"id", "may_force"}, {"id", "updates", {}, "t.c", "t.b"}},
   {"t.b may_force replace unknown differs (provider_fact)", "t.c updates update unknown differs (possible_cause)"}},
  {"resized", known("ids.#"), {{"ids.#", "updates"}, {"updates[0]", "updates", {}, "t.c", "t.b"}},
   {"t.b updates update known differs", "t.c updates update known differs (resized)"}});

SPREAD_RULES(PathRule,
  {"inside", known("tags"), {{"tags.a", "updates[0]"}, {R"(tags["b c"])", "updates[1]"}},
   {"t.b updates[0] update known differs", "t.b updates[1] update known differs"}},
  {"around", known("a[0].b"), {{"a[0]", "updates[0]"}, {"a", "updates[1]"}, {"", "updates[2]"}},
   {"t.b updates[0] update known differs", "t.b updates[1] update known differs", "t.b updates[2] update known differs"}},
  {"beside", known("tags.a"), {{"tags.b", "updates"}, {"tags.a2", "updates"}, {"tags_all", "updates"}}, {}});

SPREAD_RULES(LinkRule,
  {"pasted", kReplaced, {{"id", "x", {{"kind", "pasted"}}, "other:t.c"}}, {"t.c x dangling known differs"}},
  {"lookup", known("a"), {{"a[0].id", "x", {{"kind", "lookup"}}, "other:data.t.d"}}, {"data.t.d x relay known differs"}},
  {"lookup_beside", known("a"), {{"ab", "x", {{"kind", "lookup"}}, "other:data.t.d"}}, {}},
  {"same_after_apply", known("a", AfterApply::same), {{"a", "x", {{"kind", "lookup"}}, "other:data.t.d"}}, {}},
  {"remote_state_keeps_the_part", known("outputs.o.k[1]"), {{"outputs.o", "values.o", {{"kind", "remote_state"}}, "other:data.t.d"}},
   {"data.t.d values.o.k[1] relay known differs"}});
// clang-format on

class SpreadQuery : public Spread {};

TEST_F(SpreadQuery, LeavesTheFlowsOfAProposedPlanToThatPlan) {
  const SpreadCase both{"", kReplaced, {{"id", "forces"}, {"id", "x", {{"kind", "pasted"}}, "other:t.c"}}};
  EXPECT_EQ(follow(both, {store_.id("w") >> 32}), Lines{"t.c x dangling known differs"});
}

TEST_F(SpreadQuery, ScansNoStoredTable) {
  const Lines plan = store_.table("EXPLAIN QUERY PLAN " + std::string(embedded::spread_sql)).texts("detail");
  EXPECT_THAT(plan, testing::Contains(testing::HasSubstr("SEARCH flow_history USING PRIMARY KEY")));
  const auto scan =
      testing::ContainsRegex("SCAN (\\w+_history|address|workspace|path|argument|read|fact|known|block)|AUTOMATIC");
  EXPECT_THAT(plan, testing::Each(testing::Not(scan)));
}

}  // namespace
}  // namespace tfreach::test
