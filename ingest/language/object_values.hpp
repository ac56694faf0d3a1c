#pragma once

#include "ingest/language/json.hpp"

namespace tfreach::ingest {

// The attributes of one object, before and after what is planned for it.
struct ObjectValues {
  Json before;         // as it exists, or as a data source was read; null if it does not exist yet
  Json after;          // the known part of what is planned; `before` when nothing is; null if it is to go
  Json after_unknown;  // mirrors `after`, with `true` over each unknown part
  Json types;          // by name, of the attributes whose types a raw state gives: those that can hold any

  // What exists, or else what is planned.
  const Json& known() const { return before.is_null() ? after : before; }
};

}  // namespace tfreach::ingest
