#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "schema/catalogue.hpp"

// Which catalogue speaks for a resource.
//
// A catalogue is of one release, and stands for its whole major version unless another is nearer. Say that there are
// those of AWS 5.100.0 and 6.46.0, where a Cognito pool's `name` forces replacement in the first and is updated in the
// second. A workspace that is locked to 5.31.0 gets the first. One that only asks for `>= 5.0` gets what is common to
// both, in which `name` may force replacement. One on 4.67.0 gets that too, and is told that no catalogue fits.
namespace tfreach {

// `{"aws_vpc"}`, or with the text of a Requirement, `{"aws_vpc", "hashicorp/aws ~> 5.0"}`.
struct ResourceType {
  std::string_view name;
  std::string_view requirement;
};

// What is known of one resource type under one requirement.
struct TypeFacts {
  std::vector<const Catalogue*> catalogues;  // in the order of precedence; empty if none has the type
  bool fits = true;                          // false if the requirement rules out all of them
  std::span<const Fact> facts;               // in the order of their paths

  std::string provider() const;
  std::string versions() const;  // `6.46.0, 5.100.0`
};

// All the catalogues at hand. Copies share them, and several threads may ask at once.
class ProviderFacts {
 public:
  struct Import {
    std::string text;
    std::string name;  // for errors
  };

  // Those that are built in, and these, each of which takes precedence over all before it.
  explicit ProviderFacts(std::vector<Import> imports = {});

  // In the order of precedence, so the first imported() of them are not built in.
  const std::deque<Catalogue>& catalogues() const;
  std::size_t imported() const;
  std::size_t digest_of_imports() const;

  // A copy for one workspace, where a type that is asked for without a requirement has the one given here.
  ProviderFacts assuming(const std::vector<ResourceType>& types) const;

  const TypeFacts& of(const ResourceType& type) const;

  // The fact of exactly this schema path, or null.
  const Fact* find(const ResourceType& type, std::string_view path) const;

 private:
  class Library;

  std::shared_ptr<const Library> library_;
  std::map<std::string, const TypeFacts*, std::less<>> assumed_;  // by type
};

// The fact of exactly this schema path among some that are in order, or null.
const Fact* find_fact(std::span<const Fact> facts, std::string_view path);

}  // namespace tfreach
