// A plug-in that goes wrong in the way that it is named for. Those that load are right on all
// complex transforms in single precision but those of 13 points.

#include "bench/adapters/adapter_of.hpp"

#include <fftw3.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <memory>

namespace fftrig::adapters {
namespace {

void hang() {
    std::fputs("hanging\n", stderr);
    pause();
}

struct faulty_library {
    static constexpr char const* back_end = "host";
    static constexpr unsigned features = 0;
    static constexpr bool stores_plans = true;

    explicit faulty_library(fftrig_adapter_request const& request) : fault(request.name) {
        if (fault == "absent") {
            throw std::runtime_error("no licence server");
        } else if (fault == "stillborn") {
            std::abort();
        } else if (fault == "frozen") {
            hang();
        }
    }
    static std::string version() { return "1 <b>\xff"; }

    std::string fault;
};

class faulty_transform {
  public:
    faulty_transform(faulty_library const& library, problem const& p)
        : fault_(p.axes->length == 13 ? library.fault : ""),
          plan_(fftwf_plan_guru64_dft(p.rank, reinterpret_cast<fftw_iodim64 const*>(p.axes),
                                      p.batch_rank, reinterpret_cast<fftw_iodim64 const*>(p.batch),
                                      static_cast<fftwf_complex*>(p.input),
                                      static_cast<fftwf_complex*>(p.output), p.sign, FFTW_ESTIMATE),
                fftwf_destroy_plan) {
        if (fault_ == "crash" || (fault_ == "forgetful" && p.load_from != nullptr)) {
            std::abort();
        } else if (fault_ == "greedy") {
            throw std::runtime_error("out of memory");
        } else if (fault_ == "picky") {
            throw refusal("not <13> \"\xff\"");
        } else if (fault_ == "hang") {
            hang();
        }
    }

    void execute() {
        if (fault_ == "late" && ++executions_ > 3) { // After verification, when it is timed.
            std::raise(SIGKILL);
        } else if (fault_ != "idle") {
            fftwf_execute(plan_.get());
        }
    }

  private:
    std::string fault_;
    std::unique_ptr<fftwf_plan_s, decltype(&fftwf_destroy_plan)> plan_;
    int executions_ = 0;
};

} // namespace
} // namespace fftrig::adapters

fftrig_adapter const* fftrig_open_adapter(fftrig_adapter_request const* request, char* message) {
    using namespace fftrig::adapters;
    static fftrig_adapter const newer{FFTRIG_ADAPTER_VERSION + 1, {}, {}, {}, {}, {}, {}, {}, {}};
    static fftrig_adapter const hollow{FFTRIG_ADAPTER_VERSION, {}, {}, {}, {}, {}, {}, {}, {}};
    std::string const name = request->name;
    return name == "newer" ? &newer
           : name == "hollow"
               ? &hollow
               : adapter_of<faulty_library, faulty_transform>::open(*request, message);
}
