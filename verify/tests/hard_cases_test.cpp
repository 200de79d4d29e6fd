// Kinds of fault that users have met in other FFT libraries.

#include "harness/cases/random_cases.hpp"
#include "harness/cases/suite.hpp"
#include "harness/device/device.hpp"
#include "verify/tests/devices.hpp"

#include <fftrig/cl/error.hpp>
#include <fftrig/cl/make_plan.hpp>
#include <fftrig/parser.hpp>

#include <catch_compat.hpp>

#include <cmath>

namespace fftrig::verify::tests {
namespace {

/// Applies `change` to the position of each real number of one transform of the batch.
void for_reals_of(tensor const& t, std::uint64_t transform,
                  std::function<void(std::size_t)> const& change) {
    for (std::uint64_t element = 0; element < t.size(); ++element) {
        tensor::index const i = t.index_of(element);
        for (std::uint64_t c = 0; c <= t.imaginary && t.transform_of(i) == transform; ++c) {
            change(t.offset_of(i) + c);
        }
    }
}

/// Multiplies transform 1 by `factor` while the plan runs, and then puts its right result in place,
/// so that the trial judges the others.
outcome judge_beside_spoilt_transform(device& dev, trial& t, device_plan& plan,
                                      configuration const& cfg, float factor) {
    return t.judge([&] {
        auto const input = download<float>(dev, t.input());
        plan.execute(t.input(), t.output());
        auto const clean = download<float>(dev, t.output());

        auto spoilt = input;
        for_reals_of({to_problem(cfg), side::in}, 1, [&](std::size_t i) { spoilt[i] *= factor; });
        upload(dev, t.input(), spoilt);
        plan.execute(t.input(), t.output());
        auto output = download<float>(dev, t.output());
        for_reals_of({to_problem(cfg), side::out}, 1, [&](std::size_t i) { output[i] = clean[i]; });
        upload(dev, t.output(), output);
        upload(dev, t.input(), input);
    });
}

/// Runs on copies of the trial's buffers, the real one shifted by one element.
void execute_shifted_svm(device& dev, configuration const& cfg, trial const& t) {
    std::array const buffers{t.input(), t.output()};
    std::array const sides{input_layout(cfg), output_layout(cfg)};
    std::array<shared_handle<void*>, 2> memory;
    std::array<void*, 2> pointers{};
    for (std::size_t i = 0; i < 2; ++i) {
        memory[i] = {clSVMAlloc(dev.context(), CL_MEM_READ_WRITE, buffers[i].bytes + 8, 0),
                     [&](void* m) { clSVMFree(dev.context(), m); }};
        REQUIRE(memory[i].get() != nullptr);
        pointers[i] =
            static_cast<char*>(memory[i].get()) + (sides[i].is_complex ? 0 : sides[i].element_size);
        FFTRIG_CL_CHECK(clEnqueueSVMMemcpy(dev.queue(), CL_TRUE, pointers[i],
                                           download<char>(dev, buffers[i]).data(), buffers[i].bytes,
                                           0, nullptr, nullptr));
    }
    auto plan = make_plan(cfg, dev.queue());
    clReleaseEvent(plan.execute(pointers[0], pointers[1]));
    for (std::size_t i = 0; i < 2; ++i) {
        std::vector<char> bytes(buffers[i].bytes);
        FFTRIG_CL_CHECK(clEnqueueSVMMemcpy(dev.queue(), CL_TRUE, bytes.data(), pointers[i],
                                           bytes.size(), 0, nullptr, nullptr));
        upload(dev, buffers[i], bytes);
    }
}

/// The same, on a device whose buffers are pointers.
void execute_shifted(device& dev, configuration const& cfg, trial const& t) {
    bool const real_input = cfg.type == transform_type::r2c;
    buffer const& real = real_input ? t.input() : t.output();
    buffer const room = dev.allocate(real.bytes + 8);
    buffer const shifted{
        {static_cast<char*>(room.native()) + static_cast<int>(cfg.fp), [](void*) {}}, real.bytes};
    dev.copy(shifted, real, real.bytes);
    auto const plan = dev.make_plan(cfg, {});
    plan->execute(real_input ? shifted : t.input(), real_input ? t.output() : shifted);
    dev.copy(real, shifted, real.bytes);
    dev.finish();
}

bool has_svm(device const& dev) {
    cl_device_svm_capabilities svm = 0;
    clGetDeviceInfo(dev.id(), CL_DEVICE_SVM_CAPABILITIES, sizeof(svm), &svm, nullptr);
    return svm != 0;
}

std::string refusal_of(device& dev, configuration const& cfg) {
    try {
        dev.make_plan(cfg, {});
    } catch (bad_configuration const& refusal) {
        return refusal.what();
    }
    return "it was not refused";
}

} // namespace

TEST_CASE("the suite of hard cases is right", "[suite]") {
    on_each_device([](verifier& v) {
        for (auto const& c : load_suite("hard-cases")) {
            expect_right(v, c.transform);
        }
    });
}

TEST_CASE("random shapes, types and strides are right", "[random]") {
    on_each_device([](verifier& v) {
        for (auto const& c : draw_cases({.count = 12, .seed = 1, .max_points = 1 << 14})) {
            expect_right(v, c.transform);
        }
        for (auto const& c : draw_cases({.count = 8, .seed = 2, .max_points = 1 << 12})) {
            expect_right(v, c.transform, for_small_device());
        }
    });
}

TEST_CASE("transforms may share input elements", "[hard]") {
    on_each_device([](verifier& v) {
        expect_right(v, parse_fft_descriptor("srfo16*40i1,1,4o1,1,9")); // Sliding windows.
    });
}

TEST_CASE("a real pointer need be aligned to its element only", "[hard][unaligned-pointers]") {
    on_each_device([](verifier& v) {
        auto* const opencl = v.dev().description().back_end() == "opencl" ? &v.dev() : nullptr;
        if (opencl != nullptr && !has_svm(*opencl)) {
            WARN("not run: " << opencl->description().name << " takes no pointers");
            return;
        }
        for (char const* descriptor :
             {"drfo35x35x35", "srfo64*33", "drbo256*3", "srfo2048*70", "srbo2048*70"}) {
            configuration const cfg = parse_fft_descriptor(descriptor);
            trial t = v.make_trial(cfg);
            expect_ok(t.judge([&] {
                opencl != nullptr ? execute_shifted_svm(*opencl, cfg, t)
                                  : execute_shifted(v.dev(), cfg, t);
            }),
                      cfg);
        }
    });
}

TEST_CASE("imaginary parts of bins that must be real are ignored", "[hard]") {
    on_each_device([](verifier& v) {
        trial_options const options{.reference = {.hermitian = false}};
        for (char const* descriptor : {"srbo1*4", "srbo16*5", "drbo15*4", "srbo6x5*2"}) {
            expect_right(v, parse_fft_descriptor(descriptor), {}, options);
        }
        expect_right(v, parse_fft_descriptor("srbo1024*3"), for_small_device(), options);
    });
}

TEST_CASE("NaN or huge values in one transform leave the others accurate", "[hard]") {
    on_each_device([](verifier& v) {
        for (char const* descriptor : {"srfo15*4", "srbo2.105*2", "srfo5x3*4", "scfo47*4"}) {
            configuration const cfg = parse_fft_descriptor(descriptor);
            trial t = v.make_trial(cfg);
            auto const plan = v.dev().make_plan(cfg, {});
            for (float const factor : {NAN, 1e12F}) {
                INFO("times " << factor);
                expect_ok(judge_beside_spoilt_transform(v.dev(), t, *plan, cfg, factor), cfg);
            }
        }
    });
}

TEST_CASE("a plan gives the same result again, and on other buffers", "[hard]") {
    on_each_device([](verifier& v) {
        for (char const* descriptor : {"srbo1024*3", "scfo263*3"}) {
            configuration const cfg = parse_fft_descriptor(descriptor);
            auto const plan = v.dev().make_plan(cfg, for_small_device());
            trial first = v.make_trial(cfg);
            trial second = v.make_trial(cfg, {.reference = {.seed = 2}});
            std::vector<outcome> results;
            for (trial* t : {&first, &second, &first}) {
                results.push_back(t->judge([&] { plan->execute(t->input(), t->output()); }));
                expect_ok(results.back(), cfg);
            }
            CHECK(results[0].error == results[2].error);
        }
    });
}

TEST_CASE("impossible transforms are refused with the cause", "[hard]") {
    on_each_device([](verifier& v) {
        auto const expect_refusal = [&](configuration const& cfg, char const* cause) {
            std::string const refusal = refusal_of(v.dev(), cfg);
            INFO("expected '" << cause << "' in '" << refusal << "'");
            CHECK(refusal.find(cause) != std::string::npos);
        };
        constexpr std::size_t big = std::size_t{1} << 22;
        expect_refusal({1, {1, 0, 1}, precision::f32}, "is 0");
        expect_refusal({3, {1, big, big, big, 1}, precision::f32}, "overflows");
        expect_refusal(parse_fft_descriptor("dcfo1048576*1048576"), "device");
        expect_refusal(parse_fft_descriptor("scfo8*2i1,1,8o1,1,4"), "overlap");
        expect_refusal(parse_fft_descriptor("scfi8*2i1,1,8o1,2,16"), "in place");
    });
}

TEST_CASE("an empty batch writes nothing", "[hard]") {
    on_each_device([](verifier& v) {
        buffer const data = v.dev().allocate(64);
        v.dev().fill(data, 7);
        v.dev().make_plan(configuration{1, {1, 8, 0}, precision::f32}, {})->execute(data, data);
        CHECK(download<std::uint32_t>(v.dev(), data) == std::vector<std::uint32_t>(16, 7));
    });
}

TEST_CASE("over 2^31 elements, and more groups than a grid axis holds", "[huge]") {
    on_each_device([](verifier& v) {
        device_description const& dev = v.dev().description();
        for (char const* descriptor : {"scfi1292x1292x1292", "drfo1152*178958"}) {
            configuration const cfg = parse_fft_descriptor(descriptor);
            if (dev.info.type == device_type::gpu && obstacle(cfg, dev).empty() &&
                5 * data_bytes(cfg) / 2 < dev.memory_bytes) {
                expect_right(v, cfg);
            } else {
                WARN("not run: " << descriptor << " needs a larger GPU than " << dev.name);
            }
        }
    });
}

} // namespace fftrig::verify::tests
