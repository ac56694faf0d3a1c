#include "tests/support/random_workspace.hpp"

#include <fmt/format.h>

#include <array>
#include <optional>
#include <random>
#include <vector>

#include "schema/attribute_path.hpp"
#include "tests/support/moved.hpp"

namespace tfreach::test {
namespace {

constexpr std::size_t kRandomBlocks = 6;
constexpr std::array kRandomArguments{"input", "triggers_replace"};

enum class Way { direct, in_template, local, module, variable_index, variable_switch, count };

struct RandomRead {
  std::size_t block = 0;
  std::size_t index = 0;
  Way way = Way::direct;
};

struct RandomBlock {
  std::string name;
  std::size_t count = 1;  // 0 for a block that is not declared
  bool has_count = false;
  std::array<std::optional<RandomRead>, kRandomArguments.size()> reads;
};

std::string random_id(std::size_t block, std::size_t index) {
  return fmt::format("5f0c{:04x}-7a1e-4b3d-9c2f-8e6d4a1b{:04x}", block, index);
}

std::string instance_address(const RandomBlock& block, const std::string& index) {
  return fmt::format("terraform_data.{}{}", block.name, block.has_count ? '[' + index + ']' : "");
}

class RandomModel {
 public:
  explicit RandomModel(std::uint32_t seed) : random_(seed) {
    for (std::size_t at = 0; at < kRandomBlocks; ++at) {
      RandomBlock block{fmt::format("r{}", at), 1 + below(3)};
      block.has_count = block.count > 1 || below(2) == 0;
      for (std::optional<RandomRead>& read : block.reads) {
        if (at > 0 && below(4) > 0) read = read_before(at);
      }
      blocks_.push_back(std::move(block));
    }
  }

  // The state that applying it would leave.
  void apply(RandomWorkspace& into) const {
    std::vector<std::set<std::string>> dependencies(blocks_.size());
    for (std::size_t at = 0; at < blocks_.size(); ++at) {
      std::array<std::string, kRandomArguments.size()> values{"null", "null"};
      for (std::size_t argument = 0; argument < values.size(); ++argument) {
        const std::optional<RandomRead>& read = blocks_[at].reads[argument];
        if (!read) continue;
        const std::string id = random_id(read->block, read->index);
        values[argument] = fmt::format(R"("{}{}")", read->way == Way::in_template ? "of/" : "", id);
        dependencies[at].insert(fmt::format(R"("terraform_data.{}")", blocks_[read->block].name));
        dependencies[at].insert(dependencies[read->block].begin(), dependencies[read->block].end());
        for (std::size_t index = 0; index < blocks_[at].count; ++index)
          into.true_flows.insert(fmt::format("{} {} <- {}", random_id(at, index), kRandomArguments[argument], id));
      }
      for (std::size_t index = 0; index < blocks_[at].count; ++index) {
        into.input.objects.push_back(
            {.address = instance_address(blocks_[at], std::to_string(index)),
             .values = fmt::format(R"({{"id": "{0}", "input": {1}, "output": {1}, "triggers_replace": {2}}})",
                                   random_id(at, index), values[0], values[1]),
             .depends_on = fmt::format("[{}]", fmt::join(dependencies[at], ","))});
      }
    }
  }

  void edit(Staleness staleness) {
    staleness_ = staleness;
    const std::size_t at = 1 + below(kRandomBlocks - 2);
    RandomBlock& block = blocks_[at];
    if (staleness == Staleness::moved) extra_ = moved("terraform_data." + block.name, "terraform_data.renamed");
    if (staleness == Staleness::moved || staleness == Staleness::renamed) block.name = "renamed";
    if (staleness == Staleness::count_toggled && block.count == 1) block.has_count = !block.has_count;
    if (staleness == Staleness::block_removed) block.count = 0;
    if (staleness == Staleness::fewer_instances && block.count > 1) --block.count;
    if (staleness == Staleness::more_instances && block.has_count) ++block.count;
    if (staleness == Staleness::read_redirected && block.reads[1]) block.reads[1] = read_before(at);
    if (staleness == Staleness::argument_removed) block.reads[1].reset();
    if (staleness == Staleness::argument_added && !block.reads[1]) block.reads[1] = read_before(at);
    if (staleness == Staleness::block_added) {
      block.reads[1] = RandomRead{blocks_.size()};
      blocks_.push_back({"added"});
    }
  }

  void write(TestWorkspace& into) const {
    into.hcl = extra_;
    for (const RandomBlock& block : blocks_) {
      if (block.count == 0) continue;
      std::string body = block.has_count ? fmt::format("count = {}\n", block.count) : "";
      for (std::size_t argument = 0; argument < block.reads.size(); ++argument) {
        if (!block.reads[argument]) continue;
        const std::string name = fmt::format("{}_{}", block.name, argument);
        body +=
            fmt::format("{} = {}\n", kRandomArguments[argument], expression(*block.reads[argument], name, into.hcl));
      }
      into.hcl += fmt::format("resource \"terraform_data\" \"{}\" {{\n{}}}\n", block.name, body);
    }
    if (staleness_ != Staleness::module_missing)
      into.files["relay/main.tf"] = "variable \"in\" {}\noutput \"out\" { value = var.in }";
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  RandomRead read_before(std::size_t at) {
    const std::size_t block = below(at);
    return {block, below(blocks_[block].count), static_cast<Way>(below(static_cast<std::size_t>(Way::count)))};
  }

  // Adds what it needs, under this name, to `declarations`.
  std::string expression(const RandomRead& read, const std::string& name, std::string& declarations) const {
    const RandomBlock& producer = blocks_[read.block];
    if (read.index >= producer.count) return R"("a literal")";
    const auto variable = [&](const std::string& applied, const std::string& other) {
      const std::string given = "default = " + (staleness_ == Staleness::other_defaults ? other : applied);
      declarations +=
          fmt::format("variable \"{}\" {{ {} }}\n", name, staleness_ == Staleness::variables_unset ? "" : given);
      return "var." + name;
    };
    const std::string index = std::to_string(read.index);
    std::string id = instance_address(producer, index) + ".id";
    switch (read.way) {
      case Way::in_template: return fmt::format(R"("of/${{{}}}")", id);
      case Way::local: declarations += fmt::format("locals {{ {} = {} }}\n", name, id); return "local." + name;
      case Way::module:
        declarations += fmt::format("module \"{}\" {{\nsource = \"./relay\"\nin = {}\n}}\n", name, id);
        return fmt::format("module.{}.out", name);
      case Way::variable_index: return instance_address(producer, variable(index, "0")) + ".id";
      case Way::variable_switch: return fmt::format("{} ? {} : null", variable("true", "false"), id);
      default: return id;
    }
  }

  std::mt19937 random_;
  std::vector<RandomBlock> blocks_;
  Staleness staleness_ = Staleness::none;
  std::string extra_;
};

}  // namespace

RandomWorkspace::RandomWorkspace(std::uint32_t seed, Staleness staleness) {
  RandomModel model(seed);
  model.apply(*this);
  model.edit(staleness);
  model.write(input);
}

ObjectFlows object_flows(const Snapshot& snapshot, Evidence weakest) {
  ObjectFlows flows;
  for (const Flow& flow : snapshot.flows) {
    if (flow.kind != FlowKind::value || flow.evidence > weakest) continue;
    flows.insert(fmt::format("{} {} <- {}", snapshot.instances[flow.consumer.instance()].cloud_id,
                             root_of(flow.argument), snapshot.instances[flow.producer.instance()].cloud_id));
  }
  return flows;
}

}  // namespace tfreach::test
