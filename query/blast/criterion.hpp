#pragma once

#include <string>
#include <vector>

#include "query/blast/blast.hpp"
#include "query/blast/object_change.hpp"
#include "schema/search.hpp"

// Tries the arguments of a look-up on an object that changes. searches.cpp decides which look-ups and objects.
namespace tfreach::query {

enum class Match { no, maybe, yes };

// One argument of a search, with all the values that it accepts.
struct Criterion : SearchedValues {
  std::string argument;
  SearchBasis basis{};
  // `tie_to_attribute` sets these:
  std::string path;        // of the attribute that satisfies it today
  std::string old;         // the value there; empty if it is not kept
  bool is_random = false;  // that value contains an id which the provider drew at random
};

// Ties the criterion to the object's attribute of that name, or else to the one that identifies it by such a value: the
// filter `group-name` is a security group's `name`. Returns false if the object does not satisfy it.
bool tie_to_attribute(Criterion& criterion, const std::vector<Attribute>& before,
                      const std::vector<std::string>& random_ids);

// Whether the object that the search found still satisfies the criterion, going only by the values that change.
Match match_of_new_values(const Criterion& criterion, const ObjectChange& change);

// The same, with what a deletion or a replacement does to the object's identifiers.
Match match_of_found(const Criterion& criterion, const ObjectChange& change);

// Whether another object satisfies all the criteria after its change. Those that are only guessed do not count.
Match match_of_other(const std::vector<Criterion>& criteria, const ObjectChange& other);

}  // namespace tfreach::query
