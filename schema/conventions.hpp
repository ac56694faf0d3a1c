#pragma once

#include <string_view>
#include <vector>

#include "schema/enum_names.hpp"

namespace tfreach {

// A habit of providers that no schema states, such as that `arn` identifies an object. The files in
// schema/catalogue/by_hand/ say what each one means, and list the names that follow it.
enum class Convention {
  // resource_types.tsv
  finds_no_object,
  digest_id,
  generated_secret,
  stateful,
  generator,
  // attributes.tsv
  identity,
  own,
  bucket_name,
  role_name,
  payload,
  generated_value,
  tags,
  tag_block,
  merged_tags,
  reference_word,
  not_a_reference,
  address_word,
  digest_word,
  public_word,
  shared_setting,
  name_prefix,
  usually_read,
  data_result,
  trigger_value,
  name_part,
  unique_name,
  ordered,
  default_tags,
  default_tags_argument,
  rendered,
  rendered_default,
  rendered_from_sets,
  synonyms,
  replaces_when_set,
  read_path,
  // identifiers.tsv
  resource_path,
  top_level_domain,
  service_domain,
  service_account,
  generated_name,
  placeholder,
  // secrets.tsv
  secret_payload,
  clear_kind,
  marked_by_provider,
  not_a_secret,
  scope,
  region,
  webhook_host,
  webhook_segment,
  public_path,
  // searches.tsv
  searchable,
  takes_latest,
  usually_searched,
  always_searched,
  // settings.tsv
  generic_payload,
  text_payload,
  volatile_value,
  own_tags,
  account_attribute,
  region_attribute,
  account_argument,
  region_argument,
  global_type,
};
constexpr auto names_of(Convention) {
  return name_list("finds_no_object", "digest_id", "generated_secret", "stateful", "generator", "identity", "own",
                   "bucket_name", "role_name", "payload", "generated_value", "tags", "tag_block", "merged_tags",
                   "reference_word", "not_a_reference", "address_word", "digest_word", "public_word", "shared_setting",
                   "name_prefix", "usually_read", "data_result", "trigger_value", "name_part", "unique_name", "ordered",
                   "default_tags", "default_tags_argument", "rendered", "rendered_default", "rendered_from_sets",
                   "synonyms", "replaces_when_set", "read_path", "resource_path", "top_level_domain", "service_domain",
                   "service_account", "generated_name", "placeholder", "secret_payload", "clear_kind",
                   "marked_by_provider", "not_a_secret", "scope", "region", "webhook_host", "webhook_segment",
                   "public_path", "searchable", "takes_latest", "usually_searched", "always_searched",
                   "generic_payload", "text_payload", "volatile_value", "own_tags", "account_attribute",
                   "region_attribute", "account_argument", "region_argument", "global_type");
}

// Whether the name is listed under the convention: for every resource type, or for this one.
bool follows(Convention convention, std::string_view name, std::string_view type = {});

// All those names, in the order in which they are written.
std::vector<std::string_view> names_under(Convention convention, std::string_view type = {});

}  // namespace tfreach
