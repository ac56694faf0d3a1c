#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "tests/support/test_store.hpp"
#include "tests/support/workspace.hpp"

namespace tfreach::test {
namespace {

const Object kVpc{"aws_vpc.main", R"({"id": "vpc-0a1b2c3d4e5f60718", "cidr_block": "10.0.0.0/16"})"};
const Object kSubnet{"aws_subnet.a", R"({"id": "subnet-12cdd279303b48bac", "vpc_id": "vpc-0a1b2c3d4e5f60718"})"};
const Object kReader{"data.terraform_remote_state.net", R"({"backend": "s3", "config": {"bucket": "b", "key": "net"},
                     "outputs": {"vpc_id": "vpc-0a1b2c3d4e5f60718"}, "defaults": {"zone": "a"}})"};
const std::string kReadsState = R"(
  data "terraform_remote_state" "net" { backend = "s3" }
  resource "aws_subnet" "a" {
    vpc_id            = data.terraform_remote_state.net.outputs.vpc_id
    availability_zone = data.terraform_remote_state.net.outputs.zone
  })";

// Whether the consumer key leads to this producer key. An output is found by any key of its state.
bool finds(const ConsumerKey& key, const ProducerKey& found, const Snapshot& producer) {
  if (key.output != found.output || key.argument.empty()) return false;
  return found.key.empty() ? std::ranges::count(producer.producer_keys, key.key, &ProducerKey::key) > 0
                           : key.key == found.key;
}

// Sorted lines of the form `CONSUMER ARGUMENT <- PRODUCER ATTRIBUTE (EVIDENCE)`, for the keys that the two share.
Lines shared_keys(const Snapshot& consumer, const Snapshot& producer) {
  Lines lines;
  for (const ConsumerKey& key : consumer.consumer_keys) {
    for (const ProducerKey& found : producer.producer_keys) {
      if (!found.producer || !finds(key, found, producer)) continue;
      const Address& address = found.producer->is_node() ? producer.nodes[found.producer->node()].address
                                                         : producer.instances[found.producer->instance()].address;
      lines.push_back(fmt::format("{} {} <- {} {} ({})", to_string(consumer.instances[key.consumer].address),
                                  key.argument, to_string(address), found.attribute, enum_name(key.evidence)));
    }
  }
  std::sort(lines.begin(), lines.end());
  return lines;
}

TEST(LinkKeys, OfAStateFollowWhatItsWriterTells) {
  const std::string link = "data.terraform_remote_state.net outputs.vpc_id <- output.vpc_id outputs.vpc_id ";
  const Lines by_values{link + "(identifier in an output)", link + "(same outputs)"};
  const struct {
    std::string backend;
    std::string more_outputs;
    Lines shared;
  } cases[] = {
      {"", "", by_values},
      {"", R"(, "added": {"value": 1})", {by_values[0]}},
      {R"(backend "s3" { key = "net" })", "", by_values},
      {"backend \"s3\" {\n bucket = \"b\"\n key = \"net\"\n}", "", {link + "(backend)", by_values[0], by_values[1]}},
      {"backend \"s3\" {\n bucket = \"b\"\n key = \"other\"\n}", "", {}},
  };
  const Snapshot reader = TestWorkspace{kReadsState, {kReader, kSubnet}}.snapshot();
  for (const auto& one : cases) {
    const TestWorkspace writer{
        .hcl = "terraform {\n" + one.backend +
               "\n}\nresource \"aws_vpc\" \"main\" {}\noutput \"vpc_id\" { value = aws_vpc.main.id }",
        .objects = {kVpc},
        .outputs = R"({"vpc_id": {"value": "vpc-0a1b2c3d4e5f60718"})" + one.more_outputs + "}"};
    EXPECT_EQ(shared_keys(reader, writer.snapshot()), one.shared) << one.backend << one.more_outputs;
  }
}

TEST(LinkKeys, OfAStateAreNotRepeatedForEachOutput) {
  const std::string backend = "terraform {\n backend \"s3\" {\n bucket = \"b\"\n key = \"prod/net\"\n}\n}\n";
  const std::string one = backend + "output \"a\" { value = 1 }\n";
  const auto count_keys = [](const std::string& hcl) { return TestWorkspace{hcl}.snapshot().producer_keys.size(); };
  EXPECT_EQ(count_keys(one + "output \"b\" { value = 2 }\n"), count_keys(one) + 2);
}

// Stores hold these digests, and a workspace that is ingested again must still meet the others.
TEST(LinkKeys, OfAReaderKeepTheirDigestsAndMarkOptionalOutputs) {
  Lines lines;
  for (const ConsumerKey& key : TestWorkspace{kReadsState, {kReader, kSubnet}}.snapshot().consumer_keys) {
    if (key.argument.empty()) lines.push_back(fmt::format("{} {}", key.rank, key.key));
    if (key.optional && key.evidence == LinkEvidence::backend) lines.push_back("optional " + key.output);
  }
  std::sort(lines.begin(), lines.end());
  EXPECT_EQ(lines, (Lines{"1 5ddfbe976fc2add1", "2 0b320e66c132d82e", "3 d7be85bddfe66a9f", "4 651e3363ea41b3c7",
                          "5 7e0cc5c2cd85589c", "optional zone"}));
}

TEST(LinkKeys, OfLookUpsAndPastedIdentifiersLeadToTheOwner) {
  const std::string parameter = R"("id": "/net/zone", "name": "/net/zone", "value": "a",
                                   "arn": "arn:aws:ssm:eu-west-2:123456789012:parameter/net/zone")";
  const Snapshot owner = TestWorkspace{"", {kVpc, {"aws_ssm_parameter.zone", "{" + parameter + "}"}}}.snapshot();
  const auto subnet = [](const std::string& body) { return R"(resource "aws_subnet" "a" { )" + body + " }\n"; };
  const std::string pasted = "aws_subnet.a vpc_id <- aws_vpc.main id ";
  const Object found{"data.aws_vpc.it", kVpc.values};
  const std::string look_up = "data \"aws_vpc\" \"it\" {}\n";
  const struct {
    TestWorkspace consumer;
    Lines shared;
  } cases[] = {
      {{subnet(R"(vpc_id = "vpc-0a1b2c3d4e5f60718")"), {kSubnet}}, {pasted + "(literal)"}},
      {{subnet(R"(vpc_id = file("vpc"))"), {kSubnet}}, {pasted + "(argument)"}},
      {{"", {kSubnet}}, {pasted + "(state)"}},
      {{subnet(R"(cidr_block = "10.0.0.0/16")"), {kSubnet}}, {}},  // the provider computed it
      {{look_up + subnet("vpc_id = data.aws_vpc.it.id"), {found, kSubnet}},
       {"data.aws_vpc.it id <- aws_vpc.main id (identifier)", "data.aws_vpc.it id <- aws_vpc.main id (same object)"}},
      {{look_up + subnet("cidr_block = data.aws_vpc.it.cidr_block"), {found, kSubnet}},
       {"data.aws_vpc.it cidr_block <- aws_vpc.main id (same object)"}},
      {{"", {found, kVpc}}, {}},  // it manages the object itself
      {{"", {{"data.aws_ssm_parameter.it", "{" + parameter + "}"}}},
       {"data.aws_ssm_parameter.it value <- aws_ssm_parameter.zone value (same value)"}},
  };
  for (const auto& one : cases) EXPECT_EQ(shared_keys(one.consumer.snapshot(), owner), one.shared) << one.consumer.hcl;
}

}  // namespace
}  // namespace tfreach::test
