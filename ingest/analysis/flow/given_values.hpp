#pragma once

#include <map>
#include <string>

namespace tfreach::ingest {

// The scalars that a block is given, by path: `tags.Name`, `filter[0].values[1]`. The text is empty for a value, of any
// type, that is not known.
using GivenValues = std::map<std::string, std::string>;

struct EvaluatedBlock;
GivenValues given_values(const EvaluatedBlock& body);

}  // namespace tfreach::ingest
