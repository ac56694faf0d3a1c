#pragma once

#include <string>
#include <vector>

#include "query/history/event.hpp"

namespace tfreach::cli {

// `replaced  aws_vpc.main  vpc-1 → vpc-2`, with the change padded to `width`.
std::string describe(const query::Event& event, std::size_t width);

// `size: 8 → 16`, which is not yet printable.
std::string describe(const query::AttributeChange& change);

// `edge added`, or after a count, `edges added`.
std::string words_of(query::EventKind change, std::size_t count = 1);

// What the event's other fields do not say; not yet printable.
std::string detail_of(const query::Event& event);

query::Table events_table(const std::vector<query::Event>& events);

// The same, with the columns that only `diff` has.
query::Table changes_table(const std::vector<query::Event>& events);

}  // namespace tfreach::cli
