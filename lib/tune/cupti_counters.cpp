#include "tune/cupti_counters.hpp"

#include "backends/cuda/driver.hpp"
#include "core/text.hpp"
#include "runtime/shared_library.hpp"

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

#include <algorithm>

// CUPTI wants the fields that a call does not name to be zero.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

namespace fftrig::cuda {

namespace {

using tune::no_counters;

template <typename Function>
Function cupti_function(char const* name) {
    static shared_library const library(
        {concat("libcupti.so.", CUDA_VERSION / 1000), FFTRIG_CUPTI_PATH, "libcupti.so"});
    if (!library) {
        throw no_counters("CUPTI (libcupti.so) was not found; add its folder to LD_LIBRARY_PATH");
    }
    auto const function = library.find<Function>(name);
    if (function == nullptr) {
        throw no_counters(concat("CUPTI lacks ", name, "; that of CUDA 12.6 or later is needed"));
    }
    return function;
}

std::string explained(CUptiResult status) {
    char const* name = nullptr;
    cupti_function<decltype(&cuptiGetResultString)>("cuptiGetResultString")(status, &name);
    return concat(name != nullptr ? name : "an unknown error", " (", static_cast<int>(status), ')',
                  status == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES
                      ? "; the driver keeps counters for root, unless its module is loaded with "
                        "NVreg_RestrictProfilingToAdminUsers=0"
                      : "");
}

template <typename Function, typename Parameters>
Parameters call_cupti(char const* name, Parameters parameters) {
    if (CUptiResult const status = cupti_function<Function>(name)(&parameters);
        status != CUPTI_SUCCESS) {
        throw no_counters(concat(name, " failed with ", explained(status)));
    }
    return parameters;
}

/// Each function takes one structure, and answers in it. This returns that structure.
#define FFTRIG_CUPTI(function, type, ...)                                                          \
    call_cupti<decltype(&cupti##function)>(                                                        \
        "cupti" #function,                                                                         \
        CUpti_##type##_Params{.structSize = CUpti_##type##_Params_STRUCT_SIZE, __VA_ARGS__})

/// For cleaning up, when nothing can be done about a failure.
void ignoring_refusal(std::function<void()> const& step) {
    try {
        step();
    } catch (no_counters const&) {
        return;
    }
}

class range_profiler final : public tune::counter_collection {
  public:
    range_profiler(CUcontext context, counter_schedule const& schedule)
        : schedule_(schedule),
          handle_(FFTRIG_CUPTI(RangeProfilerEnable, RangeProfiler_Enable, .ctx = context)
                      .pRangeProfilerObject,
                  disable) {
        for (std::string const& name : schedule.names) {
            names_.push_back(name.c_str());
        }
        data_.resize(FFTRIG_CUPTI(RangeProfilerGetCounterDataSize, RangeProfiler_GetCounterDataSize,
                                  .pRangeProfilerObject = handle_.get(),
                                  .pMetricNames = names_.data(), .numMetrics = names_.size(),
                                  .maxNumOfRanges = most_ranges,
                                  .maxNumRangeTreeNodes = most_ranges)
                         .counterDataSize);
        FFTRIG_CUPTI(RangeProfilerCounterDataImageInitialize,
                     RangeProfiler_CounterDataImage_Initialize,
                     .pRangeProfilerObject = handle_.get(), .counterDataSize = data_.size(),
                     .pCounterData = data_.data());
        // The launcher is replayed, not the kernel, so each pass finds the caches as real runs do.
        FFTRIG_CUPTI(RangeProfilerSetConfig, RangeProfiler_SetConfig,
                     .pRangeProfilerObject = handle_.get(), .configSize = schedule.image.size(),
                     .pConfig = schedule.image.data(), .counterDataImageSize = data_.size(),
                     .pCounterDataImage = data_.data(), .range = CUPTI_UserRange,
                     .replayMode = CUPTI_UserReplay, .maxRangesPerPass = most_ranges,
                     .numNestingLevels = 1, .minNestingLevel = 1, .passIndex = 0,
                     .targetNestingLevel = 1);
    }

    /// CUPTI has the last word on whether the passes that it foretold were enough.
    [[nodiscard]] unsigned remaining_passes() const override {
        return is_complete_ ? 0 : std::max(schedule_.passes, passes_ + 1) - passes_;
    }

    void run_pass(std::function<void()> const& work) override {
        if (passes_ > 2 * schedule_.passes) {
            throw no_counters(concat("CUPTI foretold ", schedule_.passes,
                                     " passes, but was not done after ", passes_));
        }
        ranges_ = 0;
        FFTRIG_CUPTI(RangeProfilerStart, RangeProfiler_Start,
                     .pRangeProfilerObject = handle_.get());
        run_and_close(work, [&] {
            is_complete_ = FFTRIG_CUPTI(RangeProfilerStop, RangeProfiler_Stop,
                                        .pRangeProfilerObject = handle_.get())
                               .isAllPassSubmitted != 0;
        });
        ++passes_;
    }

    void run_range(std::function<void()> const& work) override {
        std::string const name = concat("launch", ranges_++); // Passes are joined by these names.
        FFTRIG_CUPTI(RangeProfilerPushRange, RangeProfiler_PushRange,
                     .pRangeProfilerObject = handle_.get(), .pRangeName = name.c_str());
        run_and_close(
            [&] {
                FFTRIG_CU_CALL(cuCtxSynchronize()); // Our streams wait for no other.
                work();
            },
            [&] {
                FFTRIG_CUPTI(RangeProfilerPopRange, RangeProfiler_PopRange,
                             .pRangeProfilerObject = handle_.get());
            });
    }

    std::vector<tune::counter_values> values() override {
        FFTRIG_CU_CALL(cuCtxSynchronize());
        FFTRIG_CUPTI(RangeProfilerDecodeData, RangeProfiler_DecodeData,
                     .pRangeProfilerObject = handle_.get());
        std::size_t const decoded =
            FFTRIG_CUPTI(RangeProfilerGetCounterDataInfo, RangeProfiler_GetCounterDataInfo,
                         .pCounterDataImage = data_.data(), .counterDataImageSize = data_.size())
                .numTotalRanges;
        if (decoded != ranges_) {
            throw no_counters(concat("CUPTI counted ", decoded, " kernels of ", ranges_));
        }
        std::vector<tune::counter_values> all;
        while (all.size() < ranges_) {
            all.push_back(values_of(all.size()));
        }
        return all;
    }

  private:
    static void disable(CUpti_RangeProfiler_Object* profiler) {
        ignoring_refusal([&] {
            FFTRIG_CUPTI(RangeProfilerDisable, RangeProfiler_Disable,
                         .pRangeProfilerObject = profiler);
        });
    }

    static void run_and_close(std::function<void()> const& work,
                              std::function<void()> const& close) {
        try {
            work();
        } catch (...) {
            ignoring_refusal(close);
            throw;
        }
        close();
    }

    tune::counter_values values_of(std::size_t range) {
        std::vector<double> numbers(names_.size());
        FFTRIG_CUPTI(ProfilerHostEvaluateToGpuValues, Profiler_Host_EvaluateToGpuValues,
                     .pHostObject = schedule_.host.get(), .pCounterDataImage = data_.data(),
                     .counterDataImageSize = data_.size(), .rangeIndex = range,
                     .ppMetricNames = names_.data(), .numMetrics = names_.size(),
                     .pMetricValues = numbers.data());
        tune::counter_values found;
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            found[names_[i]] = numbers[i];
        }
        return found;
    }

    counter_schedule const& schedule_;
    std::vector<char const*> names_;
    std::vector<std::uint8_t> data_; ///< CUPTI writes here, so it must outlive the handle.
    shared_handle<CUpti_RangeProfiler_Object*> handle_;
    unsigned passes_ = 0;
    std::size_t ranges_ = 0; ///< Of the latest pass.
    bool is_complete_ = false;
};

} // namespace

std::vector<std::string> usual_counters() {
    return {"dram__bytes_read.sum",
            "dram__bytes_write.sum",
            "lts__t_sector_hit_rate.pct",
            "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum",
            "smsp__inst_executed.sum",
            "smsp__issue_active.avg.pct_of_peak_sustained_active",
            "sm__warps_active.avg.pct_of_peak_sustained_active"};
}

counter_schedule::counter_schedule(std::vector<std::string> counters, std::string const& chip,
                                   std::vector<std::uint8_t> const& available)
    : names(std::move(counters)),
      host(FFTRIG_CUPTI(ProfilerHostInitialize, Profiler_Host_Initialize,
                        .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
                        .pChipName = chip.c_str(),
                        .pCounterAvailabilityImage = available.empty() ? nullptr : available.data())
               .pHostObject,
           [](CUpti_Profiler_Host_Object* object) {
               ignoring_refusal([&] {
                   FFTRIG_CUPTI(ProfilerHostDeinitialize, Profiler_Host_Deinitialize,
                                .pHostObject = object);
               });
           }) {
    for (std::string const& name : names) { // One by one, to tell which is refused.
        char const* text = name.c_str();
        try {
            FFTRIG_CUPTI(ProfilerHostConfigAddMetrics, Profiler_Host_ConfigAddMetrics,
                         .pHostObject = host.get(), .ppMetricNames = &text, .numMetrics = 1);
        } catch (no_counters const& refusal) {
            throw no_counters(concat(chip, " cannot count '", name, "': ", refusal.what()));
        }
    }
    image.resize(FFTRIG_CUPTI(ProfilerHostGetConfigImageSize, Profiler_Host_GetConfigImageSize,
                              .pHostObject = host.get())
                     .configImageSize);
    FFTRIG_CUPTI(ProfilerHostGetConfigImage, Profiler_Host_GetConfigImage,
                 .pHostObject = host.get(), .configImageSize = image.size(),
                 .pConfigImage = image.data());
    passes = static_cast<unsigned>(
        FFTRIG_CUPTI(ProfilerHostGetNumOfPasses, Profiler_Host_GetNumOfPasses,
                     .configImageSize = image.size(), .pConfigImage = image.data())
            .numOfPasses);
}

counter_schedule schedule_counters(CUcontext context, std::vector<std::string> names) {
    FFTRIG_CUPTI(ProfilerInitialize, Profiler_Initialize, .pPriv = nullptr);
    CUdevice device = 0;
    FFTRIG_CU_CALL(cuCtxGetDevice(&device));
    std::string const chip = FFTRIG_CUPTI(DeviceGetChipName, Device_GetChipName,
                                          .deviceIndex = static_cast<std::size_t>(device))
                                 .pChipName;
    std::vector<std::uint8_t> available;
    auto const ask = [&] {
        return FFTRIG_CUPTI(ProfilerGetCounterAvailability, Profiler_GetCounterAvailability,
                            .ctx = context, .counterAvailabilityImageSize = available.size(),
                            .pCounterAvailabilityImage = available.data())
            .counterAvailabilityImageSize;
    };
    available.resize(ask()); // With no buffer, it tells the size.
    ask();
    return {std::move(names), chip, available};
}

std::unique_ptr<tune::counter_collection> start_counting(CUcontext context,
                                                         counter_schedule const& schedule) {
    return std::make_unique<range_profiler>(context, schedule);
}

} // namespace fftrig::cuda
