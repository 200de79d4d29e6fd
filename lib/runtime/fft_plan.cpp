#include "fftrig/fft_plan.hpp"

#include "runtime/executable.hpp"

namespace fftrig::detail {

executable const& basic_fft_plan::ready() const {
    if (!ready_) {
        throw std::logic_error("the plan is empty; construct it with a transform");
    }
    return *ready_;
}

std::size_t basic_fft_plan::workspace_size() const {
    return ready().workspace_size();
}

std::string basic_fft_plan::describe() const {
    return ready().describe();
}

} // namespace fftrig::detail
