#include "fftrig/parser.hpp"

#include "core/device_limits.hpp"
#include "core/problem.hpp"
#include "core/scanner.hpp"

namespace fftrig {

configuration parse_fft_descriptor(std::string_view text) {
    problem const p = parse_problem(text);
    configuration cfg = to_configuration(p);
    cfg.callbacks = {};
    return cfg;
}

any_transform parse_transform(std::string_view text) {
    return parse_problem(text);
}

device_info parse_device_info(std::string_view text) {
    constexpr std::string_view example = "{1024, {16, 32}, 131072, gpu}";
    scanner in(text);
    auto const accept = [&](std::string_view word) {
        in.skip_spaces();
        return in.accept(word);
    };
    auto const expect = [&](std::string_view word) {
        if (!accept(word)) {
            in.fail(concat('\'', word, '\''), example);
        }
    };
    auto const number = [&](std::string_view what) {
        in.skip_spaces();
        return in.number(what, example);
    };

    device_info info;
    expect("{");
    info.max_work_group_size = number("the largest work group's size");
    expect(",");
    expect("{");
    if (!accept("}")) {
        do {
            info.subgroup_sizes.push_back(number("a sub-group size"));
        } while (accept(","));
        expect("}");
    }
    expect(",");
    info.local_memory_size = number("the bytes of local memory");
    if (accept(",")) {
        if (accept("cpu")) {
            info.type = device_type::cpu;
        } else if (accept("custom")) {
            info.type = device_type::custom;
        } else if (!accept("gpu")) {
            in.fail("gpu, cpu or custom", example);
        }
        if (accept(",")) {
            info.handover_cache_size = number("the bytes of cache");
        }
    }
    expect("}");
    in.skip_spaces();
    if (!in.at_end()) {
        in.fail("nothing more", example);
    }
    require_plausible(info);
    return info;
}

} // namespace fftrig
