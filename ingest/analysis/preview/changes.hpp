#pragma once

#include <vector>

#include "ingest/analysis/preview/plan_inputs.hpp"
#include "ingest/analysis/preview/planned_object.hpp"

// An argument changes if the two trees give it different values, and the new one is not what is stored. Comparing tree
// with tree keeps old drift and the provider's rewording out of the answer; looking at the store then keeps out a
// default that is only written out:
//
//   base    edited   stored   the plan shows
//   "TCP"   "TCP"    "tcp"    nothing
//   unset   true     true     nothing
//   unset   false    true     a change
//   1       2        5        a change, only possible: the base tree is not what was applied
namespace tfreach::ingest {

// What one workspace shows of a resource type, beyond the catalogue.
struct KnownOfType {
  std::span<const PlannedObject* const> objects;  // in the base tree; one that leaves an argument out has its default
  std::span<const Amendment> amendments;          // of all types
};

// The changes of an object that has a `before`, each with whether the provider replaces the object for it.
std::vector<PredictedChange> changes_of(const PlannedObject& object, const KnownOfType& known, Symbols& symbols,
                                        InfluenceReader& influences);

// The attributes that those changes renew besides, by the catalogue.
std::vector<RenewedAttribute> side_effects_of(const PlannedObject& object, Trace unknown, Symbols& symbols);

}  // namespace tfreach::ingest
