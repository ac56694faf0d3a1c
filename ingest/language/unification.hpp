#pragma once

#include <optional>
#include <span>

#include "ingest/language/type.hpp"

// Terraform's two rules about types: which converts to which, and which one several values can share.
namespace tfreach::ingest {

// The type of a value of type `from` once it is converted, or nothing if no such value converts.
std::optional<Type> converted_type(const Type& from, const Type& to);

// The type that all of these convert to, as for the arms of a conditional. Nothing if there is none.
std::optional<Type> unify(std::span<const Type> types);

}  // namespace tfreach::ingest
