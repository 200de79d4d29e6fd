#include "verify/tests/devices.hpp"

#include <fftrig/cl/error.hpp>
#include <fftrig/cl/fft_plan.hpp>
#include <fftrig/cl/make_plan.hpp>
#include <fftrig/parser.hpp>

#include <catch_compat.hpp>

#include <cmath>
#include <future>

namespace fftrig::verify::tests {
namespace {

void on_opencl(std::function<void(verifier&)> const& body) {
    on_each_device([&](verifier& v) {
        if (v.dev().description().back_end() == "opencl") {
            body(v);
        }
    });
}

void wait_and_release(cl_event done) {
    FFTRIG_CL_CHECK(clWaitForEvents(1, &done));
    clReleaseEvent(done);
}

cl::device_data data_at(buffer const& b, std::size_t offset = 0) {
    return {static_cast<cl_mem>(b.handle()), offset};
}

/// On a small device it has several passes, through scratch.
constexpr char const* several_passes = "srbo32x24*2";

} // namespace

TEST_CASE("one OpenCL plan runs on many queues and threads at once", "[opencl-plans]") {
    on_opencl([](verifier& v) {
        device& dev = v.dev();
        configuration const cfg = parse_fft_descriptor(several_passes);
        cl::fft_plan const plan(cfg, dev.context(), dev.id(), for_small_device());
        REQUIRE(plan.workspace_size() > 0);
        trial t = v.make_trial(cfg);
        expect_ok(t.judge([&] {
            wait_and_release(plan.execute(dev.queue(), data_at(t.input()), data_at(t.output())));
        }),
                  cfg);

        // Scales that are powers of two give each thread other values in scratch, and exact ratios.
        t.reset();
        wait_and_release(plan.execute(dev.queue(), data_at(t.input()), data_at(t.output())));
        std::vector<float> expected = download<float>(dev, t.output());
        expected.resize(output_layout(cfg).size());
        std::vector<buffer> inputs;
        std::vector<buffer> outputs;
        std::vector<std::future<void>> threads(4);
        buffer const workspace = dev.allocate(plan.workspace_size());
        for (std::size_t i = 0; i < threads.size(); ++i) {
            std::vector<float> values = download<float>(dev, t.input());
            std::ranges::for_each(values,
                                  [&](float& x) { x = std::ldexp(x, static_cast<int>(i)); });
            upload(dev, inputs.emplace_back(dev.allocate(t.input().bytes)), values);
            outputs.push_back(dev.allocate(expected.size() * sizeof(float)));
        }
        for (std::size_t i = 0; i < threads.size(); ++i) {
            threads[i] = std::async(std::launch::async, [&, i] {
                cl_queue_properties const any_order[] = {
                    CL_QUEUE_PROPERTIES, i % 2 * CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
                shared_handle const own(
                    clCreateCommandQueueWithProperties(dev.context(), dev.id(), any_order, nullptr),
                    clReleaseCommandQueue);
                for (int round = 0; round < 20; ++round) {
                    clReleaseEvent(plan.execute(own.get(), data_at(inputs[i]), data_at(outputs[i]),
                                                {.workspace = i == 0 ? data_at(workspace) : nullptr,
                                                 .scale = std::ldexp(1, -static_cast<int>(i))}));
                }
                FFTRIG_CL_CHECK(clFinish(own.get()));
            });
        }
        std::ranges::for_each(threads, &std::future<void>::get);
        for (buffer const& output : outputs) {
            CHECK((download<float>(dev, output) == expected));
        }
    });
}

TEST_CASE("a transform can be enqueued without events, in order or not", "[opencl-plans]") {
    on_opencl([](verifier& v) {
        device& dev = v.dev();
        configuration const cfg = parse_fft_descriptor(several_passes);
        cl::fft_plan const plan(cfg, dev.context(), dev.id(), for_small_device());
        for (cl_command_queue_properties const order :
             {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}) {
            std::array<cl_queue_properties, 3> const properties = {CL_QUEUE_PROPERTIES, order, 0};
            shared_handle<cl_command_queue> const queue(
                clCreateCommandQueueWithProperties(dev.context(), dev.id(), properties.data(),
                                                   nullptr),
                clReleaseCommandQueue);
            trial t = v.make_trial(cfg);
            expect_ok(t.judge([&] {
                dev.finish();
                for (int i = 0; i < 3; ++i) {
                    plan.enqueue(queue.get(), data_at(t.input()), data_at(t.output()));
                }
                FFTRIG_CL_CHECK(clFinish(queue.get()));
            }),
                      cfg);
        }
    });
}

TEST_CASE("every cl_mem takes an offset, behind callbacks too", "[opencl-plans]") {
    std::string const source = R"(
        float2 load(global float2* in, size_t i, global void* user) {
            return i < 17 * 24 * 2 ? in[i] * *(global float*)user : (float2)(0);
        })";
    on_opencl([&](verifier& v) {
        device& dev = v.dev();
        // The last takes its reals in pairs, and they begin in the middle of one.
        for (auto const& each :
             {std::pair(several_passes, false), {several_passes, true}, {"srbo128x36", false}}) {
            bool const calls_back = each.second;
            configuration cfg = parse_fft_descriptor(each.first);
            trial t = v.make_trial(cfg);
            if (calls_back) {
                cfg.callbacks = {source.data(), source.size(), "load", nullptr, {}, true};
            }
            cl::fft_plan const plan(cfg, dev.context(), dev.id(), for_small_device());
            std::size_t const in = 8;
            std::size_t const out = in + t.input().bytes + 4;
            std::size_t const work = (out + t.output().bytes + 15) / 16 * 16;
            std::size_t const user = work + plan.workspace_size();
            buffer const all = dev.allocate(user + sizeof(float));
            auto const move = [&](buffer const& to, std::size_t at, buffer const& from,
                                  std::size_t start, std::size_t bytes) {
                FFTRIG_CL_CHECK(clEnqueueCopyBuffer(dev.queue(), from.handle(), to.handle(), start,
                                                    at, bytes, 0, nullptr, nullptr));
            };
            buffer const factor = dev.allocate(sizeof(float));
            upload<float>(dev, factor, {4});
            expect_ok(t.judge([&] {
                move(all, in, t.input(), 0, t.input().bytes);
                move(all, out, t.output(), 0, t.output().bytes);
                move(all, user, factor, 0, sizeof(float));
                wait_and_release(
                    plan.execute(dev.queue(), data_at(all, in), data_at(all, out),
                                 {data_at(all, work), calls_back ? 0.25 : 1, data_at(all, user)}));
                move(t.output(), 0, all, out, t.output().bytes);
            }),
                      cfg);
        }
    });
}

TEST_CASE("a cl_mem that is short, foreign or overlapping is refused", "[opencl-plans]") {
    on_opencl([](verifier& v) {
        device& dev = v.dev();
        auto const refused = [](auto const& execute, char const* cause) {
            CHECK_THROWS_AS(execute(), std::invalid_argument);
            CHECK_THROWS_WITH(execute(), ContainsSubstring(cause));
        };
        cl::fft_plan const plan(transform_spec{{64, 8}, {-1}, dtype::complex64}, dev.context(),
                                dev.id());
        constexpr std::size_t bytes = std::size_t{64} * 8 * 8;
        buffer const both = dev.allocate(2 * bytes);
        auto const run = [&](cl::device_data in, cl::device_data out, double scale = 1) {
            return [&, in, out, scale] {
                wait_and_release(plan.execute(dev.queue(), in, out, {.scale = scale}));
            };
        };
        CHECK_NOTHROW(run(data_at(both), data_at(both, bytes))());
        refused(run(data_at(both), data_at(both, bytes + 8)),
                "output has 4088 bytes, but the plan needs 4096");
        refused(run(data_at(both, 3 * bytes), data_at(both)), "input has 0 bytes");
        refused(run(data_at(both), data_at(both, bytes - 8)), "overlap");
        refused(run(data_at(both, 4), data_at(both, 4)), "multiple of 8");
        refused(run(nullptr, data_at(both)), "input is null");
        refused(run(data_at(both), data_at(both), 1e39), "finite");
        device other(dev.description().id);
        buffer const foreign = other.allocate(bytes);
        refused(run(data_at(foreign), data_at(both)), "context");

        cl_buffer_region const middle{bytes / 2, bytes};
        shared_handle const part(
            clCreateSubBuffer(both.handle(), 0, CL_BUFFER_CREATE_TYPE_REGION, &middle, nullptr),
            clReleaseMemObject);
        refused(run(data_at(both), part.get()), "overlap");

        // Interleaved arrays share a range of bytes, but no element.
        cl::fft_plan const odd_to_even(
            transform_spec{{64, 8}, {-1}, dtype::complex64, {}, {}, {16, 2}, {16, 2}},
            dev.context(), dev.id());
        CHECK_NOTHROW(
            wait_and_release(odd_to_even.execute(dev.queue(), data_at(both, 8), data_at(both))));

        opencl_plan bound =
            make_plan(parse_fft_descriptor(several_passes),
                      static_cast<cl_command_queue>(dev.queue()), for_small_device());
        buffer const small = dev.allocate(bound.workspace_size() - 8);
        refused([&] { bound.set_workspace(static_cast<cl_mem>(small.handle())); }, "workspace has");
    });
}

} // namespace fftrig::verify::tests
