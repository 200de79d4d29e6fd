#pragma once

#include "fftrig/shared_handle.hpp"
#include "tune/counters.hpp"

#include <cuda.h>

#include <cstdint>
#include <memory>

struct CUpti_Profiler_Host_Object;

// Hardware counters from CUPTI's range profiler, which is loaded on first use. Everything here
// throws `tune::no_counters`.
namespace fftrig::cuda {

/// Enough to tell what bounds a kernel: memory, shared memory, arithmetic or occupancy.
std::vector<std::string> usual_counters();

/// How a chip's hardware is to be set up in each pass. Making one is slow, and needs no device.
struct counter_schedule {
    /// `chip` is a name such as GH100. `available` tells which counters are free, if it is known.
    counter_schedule(std::vector<std::string> counters, std::string const& chip,
                     std::vector<std::uint8_t> const& available = {});

    std::vector<std::string> names;
    shared_handle<CUpti_Profiler_Host_Object*> host;
    std::vector<std::uint8_t> image;
    unsigned passes = 0;
};

/// The context must be current, here and while a collection lives.
counter_schedule schedule_counters(CUcontext context, std::vector<std::string> names);

/// The schedule must outlive the collection.
std::unique_ptr<tune::counter_collection> start_counting(CUcontext context,
                                                         counter_schedule const& schedule);

} // namespace fftrig::cuda
