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

// The AWS account, Google project or Azure subscription that an identifier names; empty if it names none.
std::string_view account_of(std::string_view value, Shape shape);

}  // namespace tfreach
