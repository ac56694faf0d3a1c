#include "ingest/read/discovery/root_fit.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "ingest/read/plan/plan.hpp"
#include "ingest/read/source/module_cache.hpp"
#include "ingest/read/source/module_files.hpp"
#include "ingest/read/state/raw_state.hpp"
#include "ingest/read/state/state_json.hpp"
#include "ingest/read/terragrunt/unit.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

void add_top_of(const Address& address, TopAddresses& addresses) {
  if (!address.module.empty()) {
    addresses.insert("module." + address.module.front().name);
  } else if (address.kind == NodeKind::resource || address.kind == NodeKind::module) {
    addresses.insert(to_string(without_keys(address)));
  }
}

std::shared_ptr<const ModuleDefinitions> module_at(const std::string& directory) {
  return parse_module(files_in_directory(directory, /*with_tofu_files=*/true)->read(ModuleLocation::root()));
}

std::size_t count_shared(const TopAddresses& recorded, const TopAddresses& declared) {
  return static_cast<std::size_t>(
      std::count_if(recorded.begin(), recorded.end(), [&](const std::string& one) { return declared.contains(one); }));
}

}  // namespace

TopAddresses addresses_recorded(const WorkspaceFiles& files, std::size_t max_size) {
  TopAddresses addresses;
  for (const InputFile& file : files.exports) {
    const auto read = file.kind == DocumentKind::plan        ? read_plan
                      : file.kind == DocumentKind::state     ? read_state_json
                      : file.kind == DocumentKind::raw_state ? read_raw_state
                                                             : nullptr;
    // A pipe can be read only once.
    if (read == nullptr || file.content || !file.problem.empty()) continue;
    try {
      Workspace workspace;
      read(load_document(file, max_size), workspace);
      for (const RecordedInstance& instance : workspace.instances) add_top_of(instance.address, addresses);
    } catch (const WorkspaceError&) {
      return {};
    }
  }
  return addresses;
}

TopAddresses addresses_declared(const Estate& estate, const DefinedWorkspace& defined) {
  TopAddresses addresses;
  try {
    std::string directory = defined.root;
    if (defined.is_unit) {
      const std::vector<Unit> units = read_units(estate.directory, {defined.root});
      directory = units.empty() ? "" : units.front().module_directory;
    }
    if (directory.empty()) return {};
    const auto module = module_at(std::filesystem::path(estate.directory) / directory);
    for (const Definition& definition : module->definitions) add_top_of(definition.address, addresses);
  } catch (const WorkspaceError&) {
    return {};
  }
  return addresses;
}

bool declares_nothing(const std::string& directory) {
  try {
    const auto module = module_at(directory);
    return module->skipped.empty() &&
           std::all_of(module->definitions.begin(), module->definitions.end(), [](const Definition& one) {
             return one.address.kind == NodeKind::provider || one.address.kind == NodeKind::variable ||
                    one.address.kind == NodeKind::local;
           });
  } catch (const WorkspaceError&) {
    return false;
  }
}

bool may_belong(const TopAddresses& recorded, const TopAddresses& declared) {
  return 2 * count_shared(recorded, declared) >= std::min(recorded.size(), declared.size());
}

// A checkout may be a little ahead of its state, and a block with `count = 0` leaves nothing there. So the root must
// declare three quarters of what is recorded, and a third of what it declares must be recorded.
std::size_t fit_of(const TopAddresses& recorded, const TopAddresses& declared) {
  const std::size_t shared = count_shared(recorded, declared);
  return 4 * shared >= 3 * recorded.size() && 3 * shared >= declared.size() ? shared : 0;
}

}  // namespace tfreach::ingest
