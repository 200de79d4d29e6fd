#pragma once

#include "planner/kernel.hpp"

#include <vector>

namespace fftrig {

/// `parked` is a second part of the workspace, which outlasts the chunks of m.
enum class buffer { input, output, scratch, parked, chirps };

/// Where a kernel's data begins, in elements of its view.
struct operand {
    buffer where = buffer::scratch;
    u64 offset = 0;
    /// How far the beginning moves with the chunk's first m and k. Scratch stays where it is.
    u64 m_stride = 0;
    u64 k_stride = 0;
};

struct step {
    fftrig::kernel kernel;
    operand from;
    operand to;
    operand between = {}; ///< What the first of two joined passes leaves for the second.
};

/// Steps that run one after the other on each chunk of the batch.
struct phase {
    std::vector<step> steps = {};
    u64 m_begin = 0;
    u64 m_end = 1;
    u64 m_chunk = 1; ///< Divides the range of m.
    u64 k_chunk = 1;
    u64 scratch_per_k = 0; ///< Complex elements.
    /// It runs on each chunk of K right after the phase before it.
    bool continues = false;
    /// Calls of the other placement skip it.
    placement serves = placement::either;
};

/// All that a plan does, as plain data. Only `k_chunk` depends on K.
struct schedule {
    precision fp = precision::f32;
    u64 batch_count = 0;
    std::vector<phase> phases = {};
    /// The chirps and filters of Bluestein's algorithm over several passes.
    table_set chirps = {};
    /// Run once, to turn each chirp's response into its filter.
    std::vector<step> setup = {};

    [[nodiscard]] u64 scratch_bytes() const;
};

/// Throws `bad_configuration` for an invalid transform or device.
schedule make_schedule(configuration const& cfg, device_info const& device);
schedule make_schedule(configuration const& cfg, target const& on);

/// Whether `execute` may be given one buffer as both input and output.
bool may_run_in_place(configuration const& cfg);

std::string describe(schedule const& s);

} // namespace fftrig
