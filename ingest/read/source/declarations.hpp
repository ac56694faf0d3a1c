#pragma once

#include <vector>

#include "ingest/read/source/definitions.hpp"
#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// Turns a definition into the Declaration that the analysis reads. The caller sets its provider.
Declaration declare(const Definition& definition);

// Gives the target of an `import` block that block, and what it reads as arguments, since Terraform makes the target
// wait for those. `module` is the position of the block's own module.
void attach_import(const Written<hcl::Block>& import, std::size_t module, Declaration& target);

}  // namespace tfreach::ingest
