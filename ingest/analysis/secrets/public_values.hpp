#pragma once

#include <functional>
#include <map>
#include <string>

#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// Why a value may be a secret. Where one value has several reasons, the last in this order explains the others.
enum class Suspicion {
  in_marked_text,   // a part of a text that is marked as a whole, most of which is ordinary
  marked,           // for no known reason
  in_clear_store,   // marked only because the provider marks all that is passed this way, as in a `String` parameter
  in_secret_store,  // a `SecureString`, or the like
};

using Suspects = std::map<std::string, Suspicion, std::less<>>;

// Takes out those that are copies of something public, and returns them. The graver the suspicion, the more that takes:
//
//                                                in_marked_text  marked  in_clear_store  in_secret_store
//   An id or address that a provider gave
//     to an object of this workspace             yes             yes     yes             yes
//   The shape of an id, ARN, host or region      yes             yes     yes
//   An object's name, account or location        yes             yes     yes
//   Plain words within a name, a tag or a key    yes                     yes
//
// A name that is marked in its own object was made from something sensitive, so the id that repeats it proves nothing.
Suspects take_public(Suspects& suspects, const Workspace& workspace);

}  // namespace tfreach::ingest
