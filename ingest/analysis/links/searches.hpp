#pragma once

#include <vector>

#include "ingest/analysis/flow/given_values.hpp"
#include "ingest/analysis/secrets/secrets.hpp"
#include "schema/search.hpp"

namespace tfreach::ingest {

// The terms of one data source, without their `object`. `evaluated` is null where its source was not evaluated.
std::vector<SearchTerm> search_terms_of(const Workspace& workspace, const Secrets& secrets, FlowEnd reader,
                                        const GivenValues* evaluated);

}  // namespace tfreach::ingest
