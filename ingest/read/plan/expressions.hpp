#pragma once

#include <map>
#include <string>

#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// Turns the expressions of a plan's `configuration` into the arguments of one declaration.
class ExpressionReader {
 public:
  ExpressionReader(bool references_in_runs, Declaration& declaration)
      : references_in_runs_(references_in_runs), declaration_(declaration) {}

  // Each does nothing for null.
  void add_block(const Json& expressions, const std::string& prefix, LabelKind kind);
  void add_expression(const std::string& name, const Json& expression, LabelKind kind);
  void add_default(const Json& variable);
  // `count`, `for_each` and `depends_on`.
  void add_meta_arguments(const Json& block);

 private:
  BlockArgument& argument_named(const std::string& name, LabelKind kind);

  bool references_in_runs_;
  Declaration& declaration_;
  std::map<std::string, std::size_t> nested_arguments_;  // a repeated block's arguments are pooled under one name
};

}  // namespace tfreach::ingest
