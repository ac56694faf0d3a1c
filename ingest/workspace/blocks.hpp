#pragma once

#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// Completes `workspace.blocks`, once all inputs are read. So far it has the blocks with instances. This adds those that
// are declared, and those that only a reference, a graph or a result names, such as the locals of a plan. It then
// joins each to its declaration and its instances.
void index_blocks(Workspace& workspace);

// The input that a declaration comes from. In a module that was read from source it may still be the plan, whose
// version of a block is taken where the two disagree.
Origin origin_of(const Module& module, const Declaration& declaration);

// The block that takes the value of this argument: for a module's input its variable, and else the declared block.
Address receiver_of(const Module& module, const Declaration& declaration, const BlockArgument& argument);

// The block that a reference in this module leads to: for `module.m.x` the output, and else its subject.
Address target_of(const Workspace& workspace, const Module& module, const Reference& reference);

}  // namespace tfreach::ingest
