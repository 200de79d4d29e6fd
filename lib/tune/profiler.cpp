#include "tune/profiler.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <span>

namespace fftrig::tune {

namespace {

constexpr char const* runs_differ = "the launcher profiled other kernels from one run to the next";

} // namespace

profiler::profiler(std::function<std::unique_ptr<counter_collection>()> const& start) {
    try {
        collection_ = start();
    } catch (no_counters const& refusal) {
        why_no_counters_ = refusal.what();
    }
}

unsigned profiler::remaining_runs() const {
    return 1 + (collection_ ? collection_->remaining_passes() : 0);
}

std::vector<kernel_profile> profiler::collect(std::function<void()> const& run) {
    if (collection_) {
        try {
            count(run);
        } catch (no_counters const& refusal) {
            why_no_counters_ = refusal.what();
        }
        collection_.reset();
    }
    profiles_.clear();
    run();
    return profiles_;
}

void profiler::count(std::function<void()> const& run) {
    while (collection_->remaining_passes() > 0) {
        profiles_.clear();
        collection_->run_pass(run);
        if (profiles_.empty()) {
            throw no_counters(runs_differ); // Unless the last run profiles nothing either.
        }
        if (counted_kernels_.empty()) {
            for (kernel_profile const& p : profiles_) {
                counted_kernels_.push_back(p.kernel);
            }
        }
        if (profiles_.size() != counted_kernels_.size() || !is_like_the_passes()) {
            throw no_counters(runs_differ);
        }
    }
    counted_ = collection_->values();
}

bool profiler::is_like_the_passes() const {
    return profiles_.size() <= counted_kernels_.size() &&
           std::ranges::equal(profiles_, std::span(counted_kernels_).first(profiles_.size()), {},
                              &kernel_profile::kernel);
}

kernel_profile profiler::profile(std::string const& kernel,
                                 std::function<kernel_profile()> const& launch) {
    std::size_t const position = profiles_.size();
    bool const has_range = position < counter_collection::most_ranges;
    if (collection_ && has_range) {
        collection_->run_range([&] { profiles_.push_back(launch()); });
    } else {
        profiles_.push_back(launch());
    }
    kernel_profile& found = profiles_.back();
    found.kernel = kernel;
    if (collection_) {
        found.why_no_counters = "they come with the last profiling run";
    } else if (!why_no_counters_.empty()) {
        found.why_no_counters = why_no_counters_;
    } else if (!is_like_the_passes()) {
        found.why_no_counters = runs_differ;
    } else if (!has_range) {
        found.why_no_counters =
            concat("only a run's first ", counter_collection::most_ranges, " kernels are counted");
    } else {
        found.counters = counted_.at(position);
    }
    return found;
}

} // namespace fftrig::tune
