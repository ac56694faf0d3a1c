#pragma once

#include <memory>
#include <set>
#include <string>

#include "ingest/language/data_files.hpp"

namespace tfreach::preview {

// The data files of a workspace, with a record of what its evaluation has asked of them. If another tree gives the
// same answers, the same source evaluates alike there.
class AskedFiles final : public ingest::DataFiles {
 public:
  explicit AskedFiles(std::shared_ptr<DataFiles> files) : files_(std::move(files)) {}

  Kind kind_of(const std::string& path) override { return files_->kind_of(*kinds_.insert(path).first); }
  const std::string* read(const std::string& path) override { return files_->read(*reads_.insert(path).first); }
  std::optional<std::vector<std::string>> list(const std::string& path) override {
    return files_->list(*lists_.insert(path).first);
  }
  std::optional<std::string> working_directory() override { return files_->working_directory(); }

  bool is_unused() const { return kinds_.empty() && reads_.empty() && lists_.empty(); }
  bool differs_in(DataFiles& other) const;
  std::set<std::string> too_large() const;  // the files that were asked for and not given

 private:
  std::shared_ptr<DataFiles> files_;
  std::set<std::string> kinds_;
  std::set<std::string> reads_;
  std::set<std::string> lists_;
};

}  // namespace tfreach::preview
