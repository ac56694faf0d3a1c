#pragma once

#include <string>
#include <string_view>
#include <vector>

// What the text of a cloud's identifier says by itself, with no workspace at hand.
namespace tfreach {

enum class Shape {
  none,
  prefixed_id,    // subnet-12cdd279303b48bac
  uuid,           // eee90ab7-1dbd-4e71-acfd-0c9a0fc0cdf6
  serial,         // a long number; under a name such as `zone_id` also a token such as Z3GKZC51ZF0DB4
  arn,            // arn:aws:sns:eu-west-2:123456789012:orders
  resource_path,  // a Google self link or `projects/...`, an Azure `/subscriptions/...`
  public_ip,
  private_ip,
  host,  // a DNS name, perhaps with a port, or a service account's address
  url,   // without credentials or a query
};

// `named_id` says that the value stands under a name such as `id` or `zone_id`.
Shape shape_of(std::string_view value, bool named_id = false);

// Whether the cloud drew it at random, so that it cannot have been put together from other values.
inline bool is_drawn(Shape shape) {
  return shape == Shape::prefixed_id || shape == Shape::uuid || shape == Shape::serial;
}

// The part of an id that was drawn at random: the digits of `subnet-12cdd279303b48bac`, or a UUID that ends a path.
// Empty if there is none.
std::string_view drawn_part(std::string_view id);

// Whether no two objects anywhere have the same one.
inline bool is_unique(Shape shape) { return is_drawn(shape) || shape == Shape::arn || shape == Shape::resource_path; }

// The one spelling by which workspaces match an identifier: `bucket/*` is the bucket, a self link is its path.
std::string canonical_identifier(std::string_view value, Shape shape);

// The ways in which an argument may hold the identifier, itself first: an address as a block of one, an ARN with a
// wildcard.
std::vector<std::string> spellings_of(const std::string& value);

// The identifiers that stand inside a longer text, such as a policy or a script. UUIDs and serials are left out: with
// no name beside them they cannot be told from keys. A text of under 12 characters is not searched.
std::vector<std::string_view> embedded_identifiers(std::string_view text);

// Prose or a log line, cut wherever no identifier can go on, and without the punctuation around each piece.
std::vector<std::string_view> tokens_of(std::string_view text);

// The identifiers in one such token, of any shape: itself, or else those that labels, paths and ports are joined to, as
// in `source:10.0.1.4:443` or `HighCPU-i-0123456789abcdef0`.
std::vector<std::string_view> identifiers_within(std::string_view token);

// The ids such as `i-0123456789abcdef0` that stand anywhere in a text.
std::vector<std::string_view> prefixed_ids_in(std::string_view text);

// `ip-10-0-1-4` and `ec2-203-0-113-7.compute-1.amazonaws.com` are named after an address. Empty for any other text.
std::string address_in_host_name(std::string_view host);

// `arn:aws:sts::123456789012:assumed-role/deploy/session` is a session of `arn:aws:iam::123456789012:role/deploy`,
// whose real ARN may have a path before the name. Empty for any other text.
std::string role_of_session(std::string_view arn);

// The bucket in an S3 object's ARN, or in an `s3://` or `gs://` URL. Empty for any other text.
std::string_view bucket_of_object(std::string_view object);

// What an ARN or a path lies under, the nearest first: a function's version is under the function, and an Azure
// resource under its group.
std::vector<std::string_view> enclosing_identifiers(std::string_view value);

// Whether a range such as `10.0.1.0/24` has the address. False if either is not well formed.
bool range_has(std::string_view range, std::string_view address);

// The AWS account, Google project or Azure subscription that an identifier names; empty if it names none.
std::string_view account_of(std::string_view value, Shape shape);

// The region or zone that an ARN or a Google path names; empty if it names none.
std::string_view location_of(std::string_view value, Shape shape);

// `10.0.0.0/16`, `::/0`.
bool is_address_range(std::string_view value);

}  // namespace tfreach
