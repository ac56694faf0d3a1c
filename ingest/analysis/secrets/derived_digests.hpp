#pragma once

#include "ingest/analysis/secrets/secrets.hpp"

namespace tfreach::ingest {

// A digest of a text that contains a secret confirms a guess as well as that of the secret does. Where the text is
// recorded, such as a file's content, this computes its digests. Where it is not, as in `sha1("salt${var.password}")`,
// this takes whatever has the shape of a digest in an argument that reads a secret. Fills `secret_attributes` on the
// way.
void add_derived_digests(const Workspace& workspace, Secrets& secrets);

}  // namespace tfreach::ingest
