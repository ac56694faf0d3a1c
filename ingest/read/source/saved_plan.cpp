#include "ingest/read/source/saved_plan.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <memory>

#include "ingest/read/document/bytes.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::string_view kConfigurationFolder = "tfconfig/";
constexpr std::size_t kCostOfEntry = 4096;  // so that the size limit also bounds their number

using Archive = std::unique_ptr<archive, decltype(&archive_read_free)>;

// Sizes are only in the central directory, which the seeking reader uses. Null if that is missing.
Archive open_zip(std::string_view bytes) {
  Archive zip(archive_read_new(), archive_read_free);
  archive_read_support_format_zip_seekable(zip.get());
  // Without this, a name that the locale cannot spell is lost.
  archive_read_set_options(zip.get(), "zip:hdrcharset=UTF-8");
  if (archive_read_open_memory(zip.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) zip.reset();
  return zip;
}

std::string_view name_of(archive_entry* entry) {
  const char* name = archive_entry_pathname(entry);
  if (name == nullptr) name = archive_entry_pathname_utf8(entry);
  return name == nullptr ? "" : name;
}

[[noreturn]] void throw_damaged(const std::string& name) {
  throw WorkspaceError(name + ": the saved plan is damaged or cut off. Save it again with `terraform plan -out`");
}

}  // namespace

SavedPlan read_saved_plan(std::string name, std::string_view bytes, std::size_t max_bytes, bool with_state) {
  SavedPlan plan{.name = std::move(name)};
  const Archive zip = open_zip(bytes);
  if (!zip) throw_damaged(plan.name);
  std::size_t total = 0;
  const auto count = [&](std::size_t size) {
    if ((total += size) > max_bytes) refuse_size(plan.name, max_bytes);
  };
  std::array<char, 1 << 16> buffer;
  archive_entry* entry = nullptr;
  for (int status = 0; (status = archive_read_next_header(zip.get(), &entry)) != ARCHIVE_EOF;) {
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) throw_damaged(plan.name);
    count(kCostOfEntry);
    const std::string_view path = name_of(entry);
    const bool is_state = with_state && path == "tfstate";
    const bool is_plan = path == "tfplan";
    const bool is_lock_file = path == kLockFileName;
    if (!is_state && !is_plan && !is_lock_file && !path.starts_with(kConfigurationFolder)) continue;
    // The stated size may be false, but where it is true a bomb costs no memory.
    if (static_cast<std::size_t>(archive_entry_size(entry)) > max_bytes) refuse_size(plan.name, max_bytes);
    std::string& content = is_state       ? plan.state
                           : is_plan      ? plan.plan
                           : is_lock_file ? plan.lock_file
                                          : plan.files[std::string(path.substr(kConfigurationFolder.size()))];
    while (const la_ssize_t size = archive_read_data(zip.get(), buffer.data(), buffer.size())) {
      if (size < 0) throw_damaged(plan.name);
      count(static_cast<std::size_t>(size));
      content.append(buffer.data(), static_cast<std::size_t>(size));
    }
  }
  return plan;
}

}  // namespace tfreach::ingest
