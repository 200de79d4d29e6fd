#include "bench/adapters/library.hpp"

#include "harness/cases/words.hpp"
#include "harness/usage_error.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fftrig::bench {

double contender::time(verify::timer& dev, std::size_t count, routine const& around) {
    // An untimed execution first. It leaves the caches as this library does, and keeps the device
    // busy while the host enqueues the rest.
    if (around.empty()) {
        execute();
        dev.start_timer();
        for (std::size_t i = 0; i < count; ++i) {
            execute();
        }
        dev.stop_timer();
        return dev.take_timed_seconds();
    }
    auto const run = [](std::function<void()> const& step) {
        if (step) {
            step();
        }
    };
    run(around.restore_input);
    execute();
    constexpr std::size_t most_open_intervals = 1024;
    double seconds = 0;
    for (std::size_t i = 1; i <= count; ++i) {
        run(around.restore_input);
        run(around.empty_caches);
        dev.start_timer();
        run(around.upload);
        execute();
        run(around.download);
        dev.stop_timer();
        if (i == count || i % most_open_intervals == 0) {
            seconds += dev.take_timed_seconds();
        }
    }
    return seconds;
}

std::vector<library> built_libraries() {
    std::vector all{fftrig_library(), fftw_library()};
#ifdef FFTRIG_BENCH_CUFFT
    all.push_back(cufft_library());
#endif
#ifdef FFTRIG_BENCH_VKFFT_CUDA
    all.push_back(vkfft_cuda_library());
#endif
#ifdef FFTRIG_BENCH_VKFFT_OPENCL
    all.push_back(vkfft_opencl_library());
#endif
#ifdef FFTRIG_BENCH_CLFFT
    all.push_back(clfft_library());
#endif
    return all;
}

std::vector<library> choose_libraries(std::vector<library> const& built,
                                      std::vector<std::string> const& names,
                                      verify::device_description const& dev) {
    std::vector<library> chosen;
    std::string choices;
    for (auto const& l : built) {
        if (l.runs_beside(dev)) {
            choices += (choices.empty() ? "" : ", ") + l.name;
            if (names.empty() && (!l.runs_on_host || dev.info.type == device_type::cpu)) {
                chosen.push_back(l);
            }
        }
    }
    for (auto const& name : names) {
        auto const matches = [&](library const& l) {
            return l.name == verify::lower_case(name) && l.runs_beside(dev);
        };
        auto const found = std::find_if(built.begin(), built.end(), matches);
        if (found == built.end()) {
            throw verify::usage_error(fmt::format("--library: {} is not in this build for {}; "
                                                  "choose from {}",
                                                  verify::in_quotes(name), dev.id, choices));
        }
        if (std::none_of(chosen.begin(), chosen.end(), matches)) {
            chosen.push_back(*found);
        }
    }
    return chosen;
}

} // namespace fftrig::bench
