#pragma once

#include "ingest/language/value.hpp"

// A provider seldom records an argument exactly as it was written. These all count as the same value:
//
//   written                              recorded
//   "TCP", "example.com."                "tcp", "example.com"        letter case, spacing, a last dot or slash
//   "80", "true"                         80, true                    a number or a boolean as text
//   "", [], false, 0                     null
//   ["b", "a", "a"]                      ["a", "b"]                  a set
//   "app"                                "arn:aws:iam::1:role/app"   a name, and an identifier that ends in it
//   "8.0"                                "8.0.35"                    a version, and the release that was picked
//   "{\"Action\": [\"s3:*\"]}"           "{\"Action\":\"s3:*\"}"     JSON, with a policy's lists of one unwrapped
//   a script                             its base64, or its hash
namespace tfreach::ingest {

// In this order, so that a collection agrees as well as its worst part.
enum class Agreement {
  differs,
  undecided,  // a part could not be evaluated, and the others agree
  same,
};

// How far the recorded value may be from the written one.
enum class Leeway {
  none,        // `terraform_data` keeps what it is given
  rewording,   // as above
  more_keys,   // the provider may also fill in what is not written, at any depth
  more_items,  // a data source may also answer with more than it was asked for
};

Agreement compare_with_recorded(const Value& evaluated, Json recorded, Leeway leeway);
Agreement compare_with_recorded(const Value& evaluated, const Value& recorded, Leeway leeway);

// Whether it says no more than that it is not set: null, `""`, `false`, `0`, or a collection of only such.
bool is_blank(const Value& value);

}  // namespace tfreach::ingest
