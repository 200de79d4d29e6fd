#include "harness/cases/sweep_case.hpp"

#include "core/storage.hpp"
#include "harness/usage_error.hpp"

#include <fftrig/layout.hpp>
#include <fftrig/parser.hpp>

namespace fftrig::verify {

any_transform read_descriptor(std::string_view text, std::string const& place) {
    try {
        return parse_transform(text);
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

bool has_default_strides(problem const& p) {
    return has_packed_strides(p, p.placement == placement::in_place);
}

} // namespace fftrig::verify
