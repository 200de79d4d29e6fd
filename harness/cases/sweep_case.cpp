#include "harness/cases/sweep_case.hpp"

#include "harness/usage_error.hpp"

#include <fftrig/layout.hpp>
#include <fftrig/parser.hpp>

namespace fftrig::verify {

configuration read_descriptor(std::string_view text, std::string const& place) {
    try {
        configuration const cfg = parse_fft_descriptor(text);
        validate(cfg);
        return cfg;
    } catch (std::runtime_error const& error) {
        throw usage_error(place + ": " + error.what());
    }
}

configuration with_default_strides(configuration cfg, std::string const& place) {
    try {
        cfg.set_strides_default(cfg.placement == placement::in_place);
        validate(cfg);
        return cfg;
    } catch (std::runtime_error const& error) {
        throw usage_error(place + ": " + error.what());
    }
}

bool has_default_strides(configuration const& cfg) {
    configuration packed = cfg;
    packed.set_strides_default(cfg.placement == placement::in_place);
    return packed.istride == cfg.istride && packed.ostride == cfg.ostride;
}

} // namespace fftrig::verify
