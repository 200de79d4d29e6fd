// Built once for each of VkFFT's back ends, which VKFFT_BACKEND selects.

#include "adapter_of.hpp"
#include "cuda_steps.hpp"
#include "vkfft_handles.hpp"
#include "vkfft_layout.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <list>
#include <optional>

namespace fftrig::adapters {
namespace {

void check(VkFFTResult status, char const* call) {
    if (status == VKFFT_SUCCESS) {
        return;
    }
    std::string const text = std::string(call) + " returned " + std::to_string(status);
    if (status >= VKFFT_ERROR_UNSUPPORTED_RADIX && status <= VKFFT_ERROR_UNSUPPORTED_FFT_OMIT) {
        throw refusal("VkFFT does not support this shape: " + text);
    }
    throw std::runtime_error(text);
}

std::vector<char> read_binaries(char const* path) {
    std::vector<char> bytes(std::filesystem::file_size(path));
    std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
    return bytes;
}

struct vkfft_library {
    static constexpr char const* back_end = handles::back_end;
    static constexpr unsigned features =
        FFTRIG_ADAPTER_MANY_AXES | FFTRIG_ADAPTER_COSINES_AND_SINES | FFTRIG_ADAPTER_NARROW_TYPES |
        FFTRIG_ADAPTER_PADDING | FFTRIG_ADAPTER_CONVOLUTION;
    // Version 1.2 saves binaries as text, which ends at their first zero byte.
    static inline bool const stores_plans = VkFFTGetVersion() >= 10300;

    explicit vkfft_library(fftrig_adapter_request const&) {}

    static std::string version() {
        int const v = VkFFTGetVersion();
        return std::to_string(v / 10000) + "." + std::to_string(v / 100 % 100) + "." +
               std::to_string(v % 100);
    }
};

template <typename Configuration>
void set_kind(Configuration& c, problem const& p) {
    fftrig_adapter_kind const kind = p.axis_details[0].kind;
    if (p.type != FFTRIG_ADAPTER_R2R ||
        std::any_of(p.axis_details, p.axis_details + p.rank,
                    [&](auto const& each) { return each.kind != kind; })) {
        throw refusal("VkFFT takes one kind of cosine or sine transform for all axes, of reals");
    }
    if (kind < FFTRIG_ADAPTER_DST1) {
        c.performDCT = kind;
    } else if constexpr (requires { c.performDST; }) {
        c.performDST = kind - FFTRIG_ADAPTER_DCT4;
    } else {
        throw refusal("this VkFFT has no sine transforms");
    }
}

void set_padding(VkFFTConfiguration& c, problem const& p, vkfft_layout const& layout) {
    if (p.sign > 0 || p.axis_details[0].output_extent != 0 || layout.lengths.size() > 1) {
        throw refusal("VkFFT pads only the input of a forward transform, along contiguous rows");
    }
    c.performZeropadding[0] = 1;
    c.fft_zeropad_left[0] = p.axis_details[0].input_extent;
    c.fft_zeropad_right[0] = p.axes[0].length;
}

/// Without buffers.
VkFFTConfiguration configuration_of(problem const& p, vkfft_layout const& layout) {
    VkFFTConfiguration c{};
    c.FFTdim = layout.lengths.size();
    std::ranges::copy(layout.lengths, c.size);
    std::ranges::copy(layout.omitted, c.omitDimension);
    // A convolution walks its batch only under the name of coordinates.
    (has(p, FFTRIG_ADAPTER_CONVOLUTION) ? c.coordinateFeatures : c.numberBatches) = layout.batch;
    c.doublePrecision = p.is_double;
    if (has(p, FFTRIG_ADAPTER_COSINES_AND_SINES)) {
        set_kind(c, p);
    } else {
        c.performR2C = p.type != FFTRIG_ADAPTER_C2C;
    }
    c.halfPrecision = has(p, FFTRIG_ADAPTER_NARROW_TYPES);
    if (c.halfPrecision != 0 && (p.input_detail.scalar != FFTRIG_ADAPTER_F16 ||
                                 p.output_detail.scalar != FFTRIG_ADAPTER_F16 ||
                                 has(p, FFTRIG_ADAPTER_CONVOLUTION) || !handles::has_half(p))) {
        throw refusal("of the narrow types, VkFFT takes half on both sides of a transform, where "
                      "the device has it");
    }
    return c;
}

/// It keeps pointers into itself, so it stays where it is.
class application {
  public:
    application(VkFFTConfiguration c, handles& on) {
        on.attach(c, launch_);
        std::memset(&app_, 0, sizeof(app_)); // VkFFT checks the padding too.
        check(initializeVkFFT(&app_, c), "initializeVkFFT");
    }
    application(application const&) = delete;
    application& operator=(application const&) = delete;
    ~application() { deleteVkFFT(&app_); }

    void run(int sign) { check(VkFFTAppend(&app_, sign, &launch_), "VkFFTAppend"); }
    VkFFTApplication const* operator->() const { return &app_; }

  private:
    VkFFTLaunchParams launch_{};
    VkFFTApplication app_;
};

class native_plan {
  public:
    explicit native_plan(problem const& p) : problem_(p), handles_(p) {
        VkFFTConfiguration c{};
        vkfft_layout const layout = to_vkfft_layout(p, std::size(c.size));
        c = configuration_of(p, layout);
        if (has(p, FFTRIG_ADAPTER_PADDING)) {
            set_padding(c, p, layout);
        }
        if (has(p, FFTRIG_ADAPTER_CONVOLUTION)) {
            bind_for_convolution(c, layout);
        } else {
            bind_for_transform(c, layout);
        }

        std::vector<char> binaries;
        if (p.load_from != nullptr) {
            binaries = read_binaries(p.load_from);
            c.loadApplicationFromString = 1;
            c.loadApplicationString = binaries.data();
        }
        c.saveApplicationToString = p.store_to != nullptr;
        application const& app = app_.emplace(c, handles_);
        if (p.store_to != nullptr) {
            std::ofstream(p.store_to, std::ios::binary)
                .write(static_cast<char const*>(app->saveApplicationString),
                       static_cast<std::streamsize>(app->applicationStringSize));
        }
        if (p.filter != nullptr && std::ranges::max(app->localFFTPlan->numAxisUploads) > 1) {
            throw refusal("VkFFT's own convolution needs each axis to fit the chip");
        }
    }

    void execute() { app_->run(problem_.sign); }

    void deliver() const {
        if (bytes_left_in_input_ > 0 && problem_.input != problem_.output) {
            handles_.copy(side(false).memory, 0, side(true).memory, 0, bytes_left_in_input_);
        }
    }

  private:
    struct binding {
        handles::memory memory;
        uint64_t bytes;
        std::shared_ptr<void> owner = {};
    };

    void bind(binding given, handles::memory*& memory, uint64_t*& bytes) {
        binding& kept = bindings_.emplace_back(std::move(given));
        memory = &kept.memory;
        bytes = &kept.bytes;
    }

    [[nodiscard]] binding side(bool is_input) const {
        return {static_cast<handles::memory>(is_input ? problem_.input : problem_.output),
                is_input ? problem_.input_bytes : problem_.output_bytes};
    }

    [[nodiscard]] std::size_t complex_bytes() const { return problem_.is_double != 0 ? 16 : 8; }

    [[nodiscard]] binding new_spectra() const {
        std::size_t const bytes = bins_of(problem_) * transforms_of(problem_) * complex_bytes();
        std::shared_ptr<void> const memory = handles_.allocate(bytes);
        if (memory.get() == nullptr) {
            throw std::runtime_error("the device has no memory for VkFFT's spectra");
        }
        return {static_cast<handles::memory>(memory.get()), bytes, memory};
    }

    /// VkFFT works in `buffer`, which has the spectrum. Out of place, the other side is its
    /// `inputBuffer`, even when that receives a real result.
    void bind_for_transform(VkFFTConfiguration& c, vkfft_layout const& layout) {
        c.makeForwardPlanOnly = problem_.sign < 0;
        c.makeInversePlanOnly = problem_.sign > 0;
        bool const works_in_input = problem_.type == FFTRIG_ADAPTER_C2R;
        bind(side(works_in_input), c.buffer, c.bufferSize);
        std::ranges::copy(works_in_input ? layout.in_strides : layout.out_strides, c.bufferStride);
        if (problem_.input != problem_.output) {
            c.isInputFormatted = 1;
            c.inverseReturnToInputBuffer = works_in_input;
            bind(side(!works_in_input), c.inputBuffer, c.inputBufferSize);
            std::ranges::copy(works_in_input ? layout.out_strides : layout.in_strides,
                              c.inputBufferStride);
        }
    }

    void bind_for_convolution(VkFFTConfiguration& c, vkfft_layout const& layout) {
        c.performConvolution = c.normalize = 1;
        bind(copies_of_filters(), c.kernel, c.kernelSize);
        bool const works_in_output = problem_.type == FFTRIG_ADAPTER_C2C;
        bind(works_in_output ? side(false) : new_spectra(), c.buffer, c.bufferSize);
        if (!works_in_output || problem_.input != problem_.output) {
            c.isInputFormatted = 1;
            bind(side(true), c.inputBuffer, c.inputBufferSize);
            std::ranges::copy(layout.in_strides, c.inputBufferStride);
        }
        // With an `outputBuffer` it would write beyond its spectra.
        c.inverseReturnToInputBuffer = !works_in_output;
        if (!works_in_output) {
            bytes_left_in_input_ = layout.in_strides.back() * layout.batch * complex_bytes() / 2;
        }
    }

    /// VkFFT steps through its kernel as it does through the batch.
    [[nodiscard]] binding copies_of_filters() const {
        binding all = new_spectra();
        std::size_t filled = bins_of(problem_) * complex_bytes();
        for (int i = problem_.batch_rank; i-- > 0;) {
            std::size_t const wanted = filled * problem_.batch[i].length;
            bool const is_channel = problem_.batch_details[i].filter_stride != 0;
            if (i + 1 == problem_.batch_rank) {
                filled = is_channel ? wanted : filled;
                handles_.copy(all.memory, 0, static_cast<handles::memory>(problem_.filter), 0,
                              filled);
            } else if (is_channel) {
                throw refusal("VkFFT's adapter takes channels only as the fastest batch");
            }
            for (; filled < wanted; filled = std::min(2 * filled, wanted)) {
                handles_.copy(all.memory, filled, all.memory, 0, std::min(filled, wanted - filled));
            }
        }
        return all;
    }

    problem const& problem_;
    handles handles_;
    std::list<binding> bindings_;
    std::optional<application> app_;
    std::size_t bytes_left_in_input_ = 0;
};

/// Where its own padding and convolution compile and are right. docs/features.md has the rest.
void require_native_way(problem const& p) {
    constexpr std::size_t most_coordinates = 65535;
    bool const convolves = has(p, FFTRIG_ADAPTER_CONVOLUTION);
    if (has(p, FFTRIG_ADAPTER_PADDING) && (p.rank > 1 || convolves)) {
        throw refusal("VkFFT pads a compact array only for a transform of one axis");
    }
    bool const is_old = VkFFTGetVersion() < 10300;
    if (has(p, FFTRIG_ADAPTER_PADDING) && is_old) {
        throw refusal("VkFFT pads a compact array rightly only from version 1.3 on");
    }
    bool const is_sound = is_old ? p.rank > 1 || p.type == FFTRIG_ADAPTER_C2C : p.rank == 2;
    if (convolves && (!is_sound || p.correlates != 0 || transforms_of(p) > most_coordinates)) {
        throw refusal("VkFFT's own convolution does not work for this shape");
    }
}

struct vkfft_transform {
    vkfft_transform([[maybe_unused]] vkfft_library const& library, problem const& p) {
        try {
            require_native_way(p);
            auto const made = std::make_shared<native_plan>(p);
            execute = [made] { made->execute(); };
            deliver = [made] { made->deliver(); };
        } catch (refusal const&) {
#if VKFFT_BACKEND == 1
            if (has(p, FFTRIG_ADAPTER_PADDING) || has(p, FFTRIG_ADAPTER_CONVOLUTION)) {
                execute = steps_around_plans(p, [&](problem const& plain) {
                    return vkfft_transform(library, plain).execute;
                });
                return;
            }
#endif
            throw;
        }
    }

    step execute;
    step deliver = [] {};
};

} // namespace
} // namespace fftrig::adapters

fftrig_adapter const* fftrig_open_adapter(fftrig_adapter_request const* request, char* message) {
    using namespace fftrig::adapters;
    return adapter_of<vkfft_library, vkfft_transform>::open(*request, message);
}
