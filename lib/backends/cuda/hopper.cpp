#include "backends/cuda/hopper.hpp"

#include "backends/cuda/driver.hpp"

#include <array>
#include <atomic>

namespace fftrig::cuda {

std::uint64_t saturating_bytes(CUdevice device) {
    constexpr std::uint64_t held_ns = 1900;
    // The driver takes half a millisecond to tell the clock, fifty times a plan from memory.
    static constinit std::array<std::atomic<std::uint64_t>, 64> known = {};
    std::atomic<std::uint64_t>& bytes = known[static_cast<std::size_t>(device) % known.size()];
    if (bytes == 0) {
        std::uint64_t const bytes_per_ms =
            2 * attribute(device, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
            attribute(device, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8;
        bytes = bytes_per_ms * held_ns / 1'000'000 /
                attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    }
    return bytes;
}

void leave_room_for_cache(CUfunction function, std::uint64_t local_bytes) {
    constexpr int many_blocks = 7;
    constexpr std::uint64_t most_shared_kib = 164;
    constexpr int carve_out_percent = 100 * most_shared_kib / 228;
    int threads = 0;
    int blocks = 0;
    FFTRIG_CU_CALL(cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
    FFTRIG_CU_CALL(
        cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, threads, local_bytes));
    if (blocks >= many_blocks &&
        static_cast<std::uint64_t>(blocks) * (local_bytes + 1024) > most_shared_kib * 1024) {
        FFTRIG_CU_CALL(cuFuncSetAttribute(
            function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, carve_out_percent));
    }
}

} // namespace fftrig::cuda
