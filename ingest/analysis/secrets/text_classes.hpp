#pragma once

#include <functional>
#include <string>

#include "schema/prediction.hpp"
#include "schema/snapshot.hpp"

// The store is filled from a Snapshot, and every text of a Snapshot has a class, which says how a secret could get into
// it and so how it is masked. There is no default. text_classes.cpp lists all the fields of each struct, and does not
// compile if a field is missing from its list, or if a text is listed without a class.
namespace tfreach::ingest {

enum class TextClass {
  word,          // chosen by Terraform or by this program, and never by a value: an action, a version, a digest
  name,          // of a workspace, a type, a block or a provider
  argument,      // an argument's name, which may quote a key
  file,          // a path on disk, or a URL
  instance_key,  // of `for_each`
  address,       // as printed, with its keys
  path,          // to an attribute, or a reference
  wide_value,    // the name of one
  expression,    // or a sentence of our own that quotes one
  message,       // a sentence into which Terraform has put values
  identifier,    // emptied if it is a secret
  value,         // emptied if it is a secret, or a copy of another state's output
  json,          // a document, in which each string is a value
  subject,       // the value that its row is about, so a secret takes the row with it
};

// May change the text. Returns false to drop the row that holds it.
using TextVisitor = std::function<bool(TextClass, std::string&)>;

void for_each_text(Snapshot& snapshot, const TextVisitor& visitor);
void for_each_text(Address& address, const TextVisitor& visitor);
void for_each_text_of_moves(PredictedPlan& plan, const TextVisitor& visitor);

}  // namespace tfreach::ingest
