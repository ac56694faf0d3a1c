#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ingest/workspace/configuration.hpp"
#include "ingest/workspace/source_file.hpp"
#include "schema/address.hpp"
#include "schema/used_provider.hpp"

namespace tfreach::ingest {

// Overrides put the parts of one block in several files.
template <typename Syntax>
struct Written {
  const Syntax* syntax = nullptr;
  const SourceFile* file = nullptr;

  const Syntax* operator->() const { return syntax; }
  Place place() const { return file->place(syntax->range); }
};

struct MergedBody {
  std::vector<Written<hcl::Attribute>> attributes;
  std::vector<Written<hcl::Block>> blocks;

  hcl::ExprPtr find(std::string_view name) const;
  std::string_view literal(std::string_view name) const;  // empty unless it is set to one
};

// A named block or a local, with overrides applied.
struct Definition {
  Address address;
  Place place;
  MergedBody body;  // for a local, its one attribute
  MergedBody lifecycle;
  std::string check;  // the `check` block that it stands in

  hcl::ExprPtr value() const;  // of a local or an output, or a variable's default
  bool is_sensitive() const;   // as declared
};

// A `moved`, `import` or `removed` block.
struct WrittenRefactoring {
  Refactoring refactoring;
  Written<hcl::Block> block;
};

// What the files of one directory define. A directory that is called twice is read once.
class ModuleDefinitions {
 public:
  // Parses the files. Throws a SourceError if one has a syntax error, or a name is declared twice.
  explicit ModuleDefinitions(std::vector<SourceFile> files);
  ModuleDefinitions(const ModuleDefinitions&) = delete;
  ModuleDefinitions& operator=(const ModuleDefinitions&) = delete;

  const Definition* find(const Address& address) const;
  const std::vector<SourceFile>& files() const { return files_; }

  // The address of a provider configuration, from the name that this module knows the provider by.
  Address provider(std::string_view local_name, std::string_view alias) const;

  std::vector<Definition> definitions;
  std::vector<WrittenRefactoring> refactorings;
  std::vector<SourceError> skipped;  // one for each block that could not be read, and was left out
  std::optional<Written<hcl::Block>> backend;
  std::string required_version;                                         // of Terraform
  std::map<std::string, UsedProvider, std::less<>> required_providers;  // by the name that this module knows each by

 private:
  void read_settings(const hcl::Block& block, const SourceFile& file);
  void read_block(const hcl::Block& block, const SourceFile& file, const std::string& check);
  void read_refactoring(const hcl::Block& block, const SourceFile& file);
  void skip_empty_conditions(MergedBody& body);
  void define(Definition definition, const SourceFile& file, hcl::Range range);

  std::vector<SourceFile> files_;
  std::unordered_map<std::string, std::size_t> positions_;
};

}  // namespace tfreach::ingest
