#include "adapter_of.hpp"

#include <fftw3.h>

#include <array>
#include <filesystem>
#include <memory>
#include <optional>

namespace fftrig::adapters {
namespace {

// FFTW then keeps the best plan that it has measured. Only very long transforms reach it.
constexpr double most_planning_seconds = 60;

/// FFTW's functions for one precision. The two differ only in what their pointers point to.
struct fftw_functions {
    fftw_functions(void* library, void* threads, std::string const& prefix)
        : library(library), threads(threads), prefix(prefix) {}

    void* library;
    void* threads; ///< Null for a build without them.
    std::string prefix;

    // NOLINTBEGIN(bugprone-macro-parentheses)
#define FFTRIG_BIND(name)                                                                          \
    decltype(&fftw_##name) name = symbol_of<decltype(fftw_##name)>(library, prefix + #name)
    FFTRIG_BIND(set_timelimit);
    FFTRIG_BIND(plan_guru64_dft);
    FFTRIG_BIND(plan_guru64_dft_r2c);
    FFTRIG_BIND(plan_guru64_dft_c2r);
    FFTRIG_BIND(plan_guru64_r2r);
    FFTRIG_BIND(execute);
    FFTRIG_BIND(destroy_plan);
    FFTRIG_BIND(export_wisdom_to_filename);
    FFTRIG_BIND(import_wisdom_from_filename);
    // NOLINTEND(bugprone-macro-parentheses)
#undef FFTRIG_BIND

    void use_threads(int count) const {
        if (threads != nullptr) {
            symbol_of<decltype(fftw_init_threads)>(threads, prefix + "init_threads")();
            symbol_of<decltype(fftw_plan_with_nthreads)>(threads,
                                                         prefix + "plan_with_nthreads")(count);
        }
    }
};

class fftw_library {
  public:
    static constexpr char const* back_end = "host";
    static constexpr unsigned features = FFTRIG_ADAPTER_MANY_AXES |
                                         FFTRIG_ADAPTER_NEGATIVE_STRIDES |
                                         FFTRIG_ADAPTER_COSINES_AND_SINES;
    static constexpr bool stores_plans = true;

    explicit fftw_library(fftrig_adapter_request const& request) {
        if (request.library != nullptr) {
            load_beside(request.library);
            return;
        }
        // The one that this plug-in is linked with.
        Dl_info self{};
        dladdr(reinterpret_cast<void*>(&fftrig_open_adapter), &self);
        void* const linked = loaded(dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD));
        single_.emplace(linked, linked, "fftwf_");
        double_.emplace(linked, linked, "fftw_");
    }

    [[nodiscard]] std::string version() const {
        fftw_functions const& f = single_ ? *single_ : double_.value();
        // Such as fftw-3.3.10-sse2-avx.
        std::string const text = symbol_of<char const>(f.library, f.prefix + "version");
        return text.substr(text.find('-') + 1) + (f.threads != nullptr ? "" : " on one thread");
    }

    [[nodiscard]] fftw_functions const& functions(bool is_double) const {
        auto const& chosen = is_double ? double_ : single_;
        if (!chosen) {
            throw refusal(is_double ? "this FFTW has no libfftw3 beside it"
                                    : "this FFTW has no libfftw3f beside it");
        }
        return *chosen;
    }

  private:
    /// Each precision and its threads are a file of their own. They go into a new namespace, or
    /// they would be bound to the FFTW that the verifier has loaded.
    void load_beside(std::filesystem::path const& named) {
        Lmid_t space = 0;
        dlinfo(loaded(dlmopen(LM_ID_NEWLM, named.c_str(), RTLD_NOW)), RTLD_DI_LMID, &space);
        std::string const name = named.filename();
        std::string const ending = name.substr(name.find(".so"));
        auto const load = [&](std::string const& stem) -> void* {
            auto const file = named.parent_path() / (stem + ending);
            return exists(file) ? loaded(dlmopen(space, file.c_str(), RTLD_NOW)) : nullptr;
        };
        for (std::string const letter : {"f", ""}) {
            if (void* const library = load("libfftw3" + letter)) {
                std::string const prefix = "fftw" + letter + "_";
                bool const is_combined = dlsym(library, (prefix + "init_threads").c_str());
                void* const threads =
                    is_combined ? library : load("libfftw3" + letter + "_threads");
                (letter.empty() ? double_ : single_).emplace(library, threads, prefix);
            }
        }
    }

    std::optional<fftw_functions> single_;
    std::optional<fftw_functions> double_;
};

std::vector<fftw_r2r_kind> kinds_of(problem const& p) {
    constexpr std::array all = {FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                                FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
    if (p.type != FFTRIG_ADAPTER_R2R) {
        throw refusal("one plan of FFTW takes cosine and sine transforms only from reals to reals");
    }
    std::vector<fftw_r2r_kind> kinds(p.rank);
    for (int i = 0; i < p.rank; ++i) {
        kinds[i] = all.at(p.axis_details[i].kind - FFTRIG_ADAPTER_DCT1);
    }
    return kinds;
}

class fftw_transform {
  public:
    fftw_transform(fftw_library const& library, problem const& p)
        : fftw_(library.functions(p.is_double != 0)), plan_(nullptr, fftw_.destroy_plan) {
        fftw_.use_threads(p.threads); // First, as wisdom names threaded solvers.
        fftw_.set_timelimit(most_planning_seconds);
        if (p.load_from != nullptr && fftw_.import_wisdom_from_filename(p.load_from) == 0) {
            throw std::runtime_error(p.load_from + std::string(": FFTW cannot read its wisdom"));
        }
        plan_.reset(make_plan(p));
        if (!plan_) {
            throw refusal("FFTW has no plan for this layout");
        }
        if (p.store_to != nullptr && fftw_.export_wisdom_to_filename(p.store_to) == 0) {
            throw std::runtime_error(p.store_to + std::string(": FFTW cannot write its wisdom"));
        }
    }

    void execute() { fftw_.execute(plan_.get()); }

  private:
    [[nodiscard]] fftw_plan make_plan(problem const& p) const {
        auto const call = [&](auto planner, auto... rest) {
            return planner(p.rank, reinterpret_cast<fftw_iodim64 const*>(p.axes), p.batch_rank,
                           reinterpret_cast<fftw_iodim64 const*>(p.batch), rest..., FFTW_MEASURE);
        };
        auto* const real_in =
            reinterpret_cast<double*>(static_cast<char*>(p.input) + p.input_detail.offset);
        auto* const real_out =
            reinterpret_cast<double*>(static_cast<char*>(p.output) + p.output_detail.offset);
        auto* const in = reinterpret_cast<fftw_complex*>(real_in);
        auto* const out = reinterpret_cast<fftw_complex*>(real_out);
        if (has(p, FFTRIG_ADAPTER_COSINES_AND_SINES)) {
            return call(fftw_.plan_guru64_r2r, real_in, real_out, kinds_of(p).data());
        }
        switch (p.type) {
        case FFTRIG_ADAPTER_R2C:
            return call(fftw_.plan_guru64_dft_r2c, real_in, out);
        case FFTRIG_ADAPTER_C2R:
            return call(fftw_.plan_guru64_dft_c2r, in, real_out);
        default:
            return call(fftw_.plan_guru64_dft, in, out, p.sign);
        }
    }

    fftw_functions const& fftw_;
    std::unique_ptr<fftw_plan_s, decltype(&fftw_destroy_plan)> plan_;
};

} // namespace
} // namespace fftrig::adapters

fftrig_adapter const* fftrig_open_adapter(fftrig_adapter_request const* request, char* message) {
    using namespace fftrig::adapters;
    return adapter_of<fftw_library, fftw_transform>::open(*request, message);
}
