#include "bench/libraries/library.hpp"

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

library const& library_named(std::vector<library> const& libraries, std::string const& name) {
    return libraries.at(std::ranges::find(libraries, name, &library::name) - libraries.begin());
}

} // namespace fftrig::bench
