#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "ingest/language/hcl/syntax.hpp"
#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// The text of a setting that is no literal. Empty if it is not known.
using SettingText = std::function<std::string(const hcl::Expr&)>;

// Whether a block inside `terraform { ... }` is a `backend` or a `cloud` block.
bool is_backend_block(const hcl::Block& block);

// Whether `""` is a value of this setting. An empty prefix replaces the default one, but any other empty setting is
// left for `terraform init` to give.
bool may_be_empty(std::string_view setting);

// A `backend` or `cloud` block. Without `evaluate`, it gives only the literal settings.
Backend read_backend(const hcl::Block& block, const SettingText& evaluate = nullptr);

}  // namespace tfreach::ingest
