#pragma once

#include <functional>
#include <string>

#include "ingest/language/hcl/syntax.hpp"
#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// The text of a setting that is no literal. Empty if it is not known.
using SettingText = std::function<std::string(const hcl::Expr&)>;

// A `backend` or `cloud` block. Without `evaluate`, it gives only the literal settings.
Backend read_backend(const hcl::Block& block, const SettingText& evaluate = nullptr);

}  // namespace tfreach::ingest
