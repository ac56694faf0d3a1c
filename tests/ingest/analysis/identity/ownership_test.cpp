#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/support/workspace.hpp"

namespace tfreach::ingest {
namespace {

TEST(Ownership, SaysWhoseEachIdentifierIs) {
  const struct {
    std::string address, values;
    std::vector<std::string> stored;
  } cases[] = {
      {"aws_subnet.a",
       R"({"id": "subnet-1a2b3c4d", "vpc_id": "vpc-1a2b3c4d", "cidr_block": "10.0.0.0/24", "owner_id": "123456789012"})",
       {"id own", "vpc_id held"}},
      {"data.aws_subnet.a", R"({"id": "subnet-1a2b3c4d"})", {"id held"}},
      {"aws_s3_bucket.a", R"({"id": "logs", "bucket": "logs"})", {"bucket own", "id own"}},
      {"aws_s3_bucket_policy.a", R"({"id": "logs", "bucket": "logs"})", {"bucket held", "id held"}},
      {"aws_lambda_function.a", R"({"function_name": "resize", "role": "app"})", {"function_name own", "role held"}},
      {"aws_vpc.a", R"({"default_route_table_id": "rtb-1a2b3c4d"})", {"default_route_table_id own"}},
      {"aws_default_route_table.a", R"({"default_route_table_id": "rtb-1a2b3c4d"})", {"default_route_table_id held"}},
      {"aws_appautoscaling_target.a", R"({"id": "a", "resource_id": "table/orders"})", {"id own", "resource_id held"}},
      {"aws_instance.a",
       R"({"public_ip": "203.0.113.7", "root_block_device": [{"volume_id": "vol-1a2b3c4d"}],
           "ebs_block_device": [{"volume_id": "vol-2a2b3c4d"}]})",
       {"ebs_block_device[0].volume_id held", "public_ip own", "root_block_device[0].volume_id own"}},
      {"aws_globalaccelerator_accelerator.a", R"({"ip_address": ["203.0.113.7"]})", {"ip_address[0] held"}},
      {"kubernetes_service.a",
       R"({"metadata": [{"name": "web", "labels": {"app": "web"}}]})",
       {"metadata[0].labels.app tag", "metadata[0].name own"}},
      {"google_compute_subnetwork.a", R"({"network": "default"})", {}},
  };
  for (const auto& each : cases) {
    const Snapshot snapshot = test::TestWorkspace{"", {{each.address, each.values}}}.snapshot();
    std::vector<std::string> stored;
    for (const Attribute& attribute : snapshot.instances.front().attributes) {
      stored.push_back(fmt::format("{} {}", attribute.path, enum_name(attribute.role)));
    }
    EXPECT_EQ(stored, each.stored) << each.address;
  }
}

}  // namespace
}  // namespace tfreach::ingest
