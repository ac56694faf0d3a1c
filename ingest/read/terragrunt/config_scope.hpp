#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ingest/language/extension.hpp"
#include "ingest/read/terragrunt/unit_reading.hpp"

namespace tfreach::ingest {

// One Terragrunt file as it is evaluated for one unit: what its expressions can name and call.
class ConfigScope : public Extension {
 public:
  // `path` is absolute. `directory` is that of the file that includes it, or else its own.
  ConfigScope(UnitReading& reading, std::string path, std::string directory);

  const SourceFile& file() const { return file_; }
  const std::string& directory() const { return directory_; }

  // Never an error: what fails is unknown, and says why.
  Value value_of(const hcl::Expr& expr);
  void evaluate_locals();

  Value variable(std::string_view name) override;
  Value member(std::string_view root, std::string_view name) override;
  std::optional<Value> call(const hcl::Expr& expr, std::span<const Value> arguments) override;
  std::optional<Value> part_of(const Value& opaque, const Value& key) override;

  std::map<std::string, Value, std::less<>> names;  // `include`, `dependency`, `feature` and `values`
  // The labels and directories of the includes that the path functions go by. In an included file, only its own.
  std::vector<std::pair<std::string, Value>> includes;

 private:
  Value unknown(const hcl::Expr& expr, const std::string& what, Type type = Type::unsure());
  Value call_outside(const hcl::Expr& expr, std::span<const Value> arguments);
  std::optional<Value> call_with_maps(const hcl::Expr& expr, std::span<const Value> arguments);
  std::optional<Value> call_with_texts(const hcl::Expr& expr, std::span<const Value> arguments);
  Value include_path(const hcl::Expr& expr, std::span<const Value> arguments);
  Value find_in_parent_folders(std::span<const Value> arguments);
  Value read_terragrunt_config(const hcl::Expr& expr, std::span<const Value> arguments);
  Value read_tfvars_file(const hcl::Expr& expr, const std::string& path);

  UnitReading& reading_;
  std::string path_;
  std::string directory_;
  const SourceFile& file_;
  FilesFrom files_;
  std::map<std::string, Value, std::less<>> locals_;
};

}  // namespace tfreach::ingest
