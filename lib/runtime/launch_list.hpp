#pragma once

#include "runtime/blueprint.hpp"

#include <span>

namespace fftrig {

struct argument_rule {
    ir::parameter::kind what;
    operand at; ///< For those that concern data.
    /// What turns a buffer's offset into elements. 0 if it moves the pointer instead.
    u64 element_bytes;
};

/// A kernel without its code.
struct listed_kernel {
    u64 index = 0; ///< In `kernels()`.
    std::string name;
    u64 threads = 1;
    u64 local_bytes = 0;
    launch_grid grid;
    std::vector<argument_rule> arguments;
    std::string tables_name; ///< Equal for equal tables.
    table_set tables;
};

/// The part of a blueprint that running needs. It is small, and can be stored: a later process
/// that finds it and its kernels need not plan.
struct launch_list : basic_schedule<listed_kernel> {
    shared_blueprint origin; ///< Null if it was stored.
};

using shared_launch_list = std::shared_ptr<launch_list const>;

shared_launch_list list_launches(shared_blueprint const& planned);

/// Only a build with the same planner may read the bytes, so this is part of their key.
std::string_view planner_digest();
std::vector<std::uint8_t> to_bytes(launch_list const& list);
/// Null if they are damaged.
shared_launch_list launch_list_from(std::span<std::uint8_t const> bytes);

} // namespace fftrig
