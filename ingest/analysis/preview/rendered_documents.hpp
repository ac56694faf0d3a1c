#pragma once

#include "ingest/analysis/preview/planned_object.hpp"

namespace tfreach::ingest {

// The arguments of a data source without what says nothing: nulls, and types of block of which there is none.
Value without_unset(const Body& body);

// A symbol for the text that a data source such as `aws_iam_policy_document` writes out from its arguments. It stays
// the same where a default is written out or a set is reordered, and only may differ where blocks are reordered.
Value rendered_document(const PlannedObject& object, const std::string& attribute, Symbols& symbols);

}  // namespace tfreach::ingest
