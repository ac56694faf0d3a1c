#include <fmt/format.h>
#include <gmock/gmock.h>

#include "query/blast/blast.hpp"
#include "tests/support/test_store.hpp"
#include "tests/support/workspace.hpp"

namespace tfreach::test {
namespace {

using Kind = query::BlastRequest::Kind;

constexpr const char* kVpc = R"({"id": "vpc-0a1b2c3d4e5f60718", "tags": {"Name": "main", "Team": "net"}})";
constexpr const char* kRenamed = R"({"id": "vpc-0a1b2c3d4e5f60718", "tags": {"Name": "core", "Team": "net"}})";
constexpr const char* kByTag = R"(tags = { Name = "main" })";
constexpr const char* kById = R"(id = "vpc-0a1b2c3d4e5f60718")";

Snapshot snapshot_named(const TestWorkspace& input, const std::string& name) {
  Snapshot snapshot = input.snapshot();
  snapshot.workspace = name;
  return snapshot;
}

// A data source that has found the VPC. With no arguments there is only its state.
TestWorkspace reader_by(const std::string& arguments, const std::string& filters = "null") {
  return {arguments.empty() ? "" : fmt::format("data \"aws_vpc\" \"a\" {{\n{}\n}}\n", arguments),
          {{"data.aws_vpc.a", fmt::format(R"({{"filter": {}, {})", filters, std::string(kVpc).substr(1))}}};
}

TestWorkspace reader_by_filter(const std::string& name, const std::string& values) {
  return reader_by(fmt::format("filter {{\nname = \"{}\"\nvalues = {}\n}}", name, values),
                   fmt::format(R"([{{"name": "{}", "values": {}}}])", name, values));
}

Object updated_to(const std::string& after, const std::string& unknown = "{}") {
  return {.address = "aws_vpc.a", .values = kVpc, .actions = R"(["update"])", .after = after, .after_unknown = unknown};
}

// The failures, as `WORKSPACE CERTAINTY ATTRIBUTE...`, and `gap` if a search is not known.
std::string outcome_of(const TestWorkspace& reader, query::BlastRequest request) {
  TestStore store;
  store.ingest(snapshot_named(
      {R"(resource "aws_vpc" "a" { tags = { Name = "main", Team = "net" } })", {{"aws_vpc.a", kVpc}}}, "net"));
  store.ingest(snapshot_named(reader, "app"));
  query::Session session(store.path(), std::nullopt);
  if (request.kind != Kind::plan) request.subjects = {query::resolve_subject(session, "net:aws_vpc.a")};
  const query::Blast blast = query::blast_radius(session, request);
  std::vector<std::string> words;
  for (const query::Failure& failure : blast.failures) {
    words.insert(words.end(), {failure.workspace, std::string(enum_name(failure.certainty))});
    for (const query::SearchedValues& searched : failure.searched) words.push_back(searched.attribute);
  }
  for (const query::Gap& gap : blast.gaps) {
    if (gap.code == query::Gap::Code::unknown_search) words.emplace_back("gap");
  }
  return fmt::format("{}", fmt::join(words, " "));
}

TEST(Searches, AreTriedOnWhatAPlanLeaves) {
  const Object heir{
      .address = "aws_vpc.b", .values = "null", .actions = R"(["create"])", .after = R"({"tags": {"Name": "main"}})"};
  const Object other_team = updated_to(R"({"id": "vpc-0a1b2c3d4e5f60718", "tags": {"Name": "main", "Team": "x"}})");
  const struct {
    const char* name;
    TestWorkspace reader;
    TestWorkspace plan;
    std::string expected;
  } cases[] = {
      {"a new tag", reader_by(kByTag), {"", {updated_to(kRenamed)}}, "app certain tags.Name"},
      {"no tags", reader_by(kByTag), {"", {updated_to(R"({"tags": null})")}}, "app certain tags.Name"},
      {"a default tag instead", reader_by(kByTag), {"", {updated_to(R"({"tags_all": {"Name": "main"}})")}}, ""},
      {"an unknown tag", reader_by(kByTag), {"", {updated_to("{}", R"({"tags": true})")}}, "app possible tags.Name"},
      {"another tag", reader_by(kByTag), {"", {other_team}}, ""},
      {"another object takes it", reader_by(kByTag), {"", {updated_to(kRenamed), heir}}, ""},
      {"found by id", reader_by(kById), {"", {updated_to(kRenamed)}}, ""},
      {"a filter", reader_by_filter("tag:Name", R"(["ma*"])"), {"", {updated_to(kRenamed)}}, "app certain tags.Name"},
      {"a wildcard that fits", reader_by_filter("tag:Name", R"(["????"])"), {"", {updated_to(kRenamed)}}, ""},
      {"a second value", reader_by_filter("tag:Name", R"(["main", "core"])"), {"", {updated_to(kRenamed)}}, ""},
      {"a tag's key", reader_by_filter("tag-key", R"(["Name"])"), {"", {updated_to(kRenamed)}}, ""},
      {"a state, and the name", reader_by(""), {"", {updated_to(kRenamed)}}, "app possible tags.Name"},
      {"a state, and another tag", reader_by(""), {"", {other_team}}, "gap"},
      {"source alone", {reader_by(kByTag).hcl}, {"", {updated_to(kRenamed)}}, "app possible tags.Name"},
      {"the plan's own",
       {"", {{"aws_eip.a"}}},
       {reader_by(kByTag).hcl, {updated_to(kRenamed), {"data.aws_vpc.a", kVpc}}},
       "net certain tags.Name"},
  };
  for (const auto& [name, reader, input, expected] : cases) {
    const Snapshot plan = input.snapshot();
    EXPECT_EQ(outcome_of(reader, {.kind = Kind::plan, .plans = {{&plan, "net"}}}), expected) << name;
  }
}

TEST(Searches, AreTriedOnWhatIsPredicted) {
  const TestWorkspace list{R"(data "aws_vpcs" "a" { tags = { Name = "main" } }
                              output "ids" { value = data.aws_vpcs.a.ids })",
                           {{"data.aws_vpcs.a", R"({"ids": ["vpc-0a1b2c3d4e5f60718"], "tags": {"Name": "main"}})"}}};
  const struct {
    const char* name;
    TestWorkspace reader;
    query::BlastRequest request;
    std::string expected;
  } cases[] = {
      {"replaced, by tag", reader_by(kByTag), {}, ""},
      {"replaced, by id", reader_by(kById), {}, "app certain id"},
      {"replaced, by a filter's id",
       reader_by_filter("vpc-id", R"(["vpc-0a1b2c3d4e5f60718"])"),
       {},
       "app certain vpc_id"},
      {"destroyed", reader_by(kByTag), {.kind = Kind::destroy}, "app certain tags.Name"},
      {"destroyed, of a list", list, {.kind = Kind::destroy}, ""},
      {"the tag", reader_by(kByTag), {.kind = Kind::change, .arguments = {"tags.Name"}}, "app certain tags.Name"},
      {"some tag", reader_by(kByTag), {.kind = Kind::change, .arguments = {"tags"}}, "app possible tags.Name"},
      {"another tag", reader_by(kByTag), {.kind = Kind::change, .arguments = {"tags.Team"}}, ""},
  };
  for (const auto& [name, reader, request, expected] : cases) EXPECT_EQ(outcome_of(reader, request), expected) << name;
}

TEST(Searches, KeepNoSecret) {
  TestWorkspace input = reader_by_filter("tag:Name", R"(["plum-tree-42"])");
  input.objects.push_back({"aws_db_instance.a", R"({"password": "plum-tree-42"})", R"({"password": true})"});
  EXPECT_THAT(input.snapshot().search_terms, testing::ElementsAre(testing::Field(&SearchTerm::value, "")));
}

}  // namespace
}  // namespace tfreach::test
