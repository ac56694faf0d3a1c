#pragma once

#include "query/lint/finding.hpp"
#include "query/table.hpp"

namespace tfreach::query {

// From the rows of duplicate_owners.sql. An object is reported at the first of its owners that was asked about.
Findings duplicate_owners(const Table& rows);

}  // namespace tfreach::query
