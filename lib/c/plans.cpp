#include "c/handles.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/layered_cache.hpp"

namespace fftrig::c {

namespace {

template <typename To, typename From>
std::vector<To> list_of(From const* values, int count, char const* name) {
    constexpr int most = 64;
    if (count < 0 || count > most) {
        throw bad_configuration(concat(
            name, ": its count is out of range, or the lists that go with it differ in length"));
    }
    std::vector<To> list;
    for (int i = 0; i < count && values != nullptr; ++i) {
        if (std::is_unsigned_v<To> && values[i] < 0) {
            throw bad_configuration(concat(name, ": ", values[i], " is negative"));
        }
        list.push_back(static_cast<To>(values[i]));
    }
    return list;
}

/// 0 is the default, and 1 the first choice.
template <typename T>
std::optional<T> choice_of(int number, std::initializer_list<T> choices, char const* name) {
    if (number < 0 || number > std::ssize(choices)) {
        throw bad_configuration(concat(name, " cannot be ", number));
    }
    return number == 0 ? std::nullopt : std::optional(choices.begin()[number - 1]);
}

std::optional<dtype> dtype_of(int number) {
    return number == 0 ? std::nullopt : std::optional(static_cast<dtype>(number - std::int64_t{1}));
}

transform_spec spec_of(fftrig_spec const& s) {
    if (s.direction < -1 || s.direction > 1) {
        throw bad_configuration(concat("direction cannot be ", s.direction));
    }
    if (s.channel_axis_count > 0) {
        required(s.channel_axes, "channel_axes");
    }
    return {.shape = list_of<std::size_t>(s.shape, s.rank, "shape"),
            .axes = list_of<int>(s.axes, s.axis_count, "axes"),
            .input = dtype_of(s.input),
            .output = dtype_of(s.output),
            .direction = s.direction == 0 ? std::nullopt
                                          : std::optional(static_cast<direction>(s.direction)),
            .input_strides = list_of<std::ptrdiff_t>(s.input_strides, s.rank, "input_strides"),
            .output_strides = list_of<std::ptrdiff_t>(s.output_strides, s.rank, "output_strides"),
            .placement = choice_of(
                s.placement, {placement::either, placement::in_place, placement::out_of_place},
                "placement"),
            .normalization = choice_of(s.normalization,
                                       {normalization::by_points, normalization::by_sqrt_points,
                                        normalization::ortho},
                                       "normalization")
                                 .value_or(normalization::none),
            .callbacks = {s.callback_source,
                          s.callback_source != nullptr ? std::strlen(s.callback_source) : 0,
                          s.load_function, s.store_function, kernel_language::opencl_c,
                          s.callbacks_take_user_data != 0},
            .kinds = list_of<transform_kind>(s.kinds, s.axis_count, "kinds"),
            .input_shape = list_of<std::size_t>(s.input_shape, s.rank, "input_shape"),
            .output_shape = list_of<std::size_t>(s.output_shape, s.rank, "output_shape"),
            .split_input = s.split_input != 0,
            .split_output = s.split_output != 0,
            .filtering =
                choice_of(s.filtering, {filtering::convolve, filtering::correlate}, "filtering")
                    .value_or(filtering::none),
            .channel_axes = list_of<int>(s.channel_axes, s.channel_axis_count, "channel_axes")};
}

problem parsed(char const* descriptor) {
    try {
        return any_transform(parse_problem(descriptor)).get();
    } catch (std::runtime_error const& error) {
        throw bad_configuration(error.what());
    }
}

fftrig_plan new_plan(fftrig_device device, problem const& p, unsigned flags) {
    if ((flags & ~unsigned{FFTRIG_EXTERNAL_WORKSPACE}) != 0) {
        throw std::invalid_argument(concat("flags cannot be ", flags));
    }
    std::unique_lock lock(required(device, "device")->mutex);
    std::vector<jit_cache*> layers;
    std::ranges::transform(device->caches, std::back_inserter(layers),
                           &std::shared_ptr<jit_cache>::get);
    auto const tuning = device->tuning;
    lock.unlock();
    layered_cache cache(layers);
    plan_options const options{.cache = layers.empty() ? nullptr : &cache,
                               .external_workspace = flags != 0,
                               .tuning = tuning.get()};
    auto const ready = std::make_shared<executable>(p, device->session->dev(), options);
    return new fftrig_plan_s{device->session, p, descriptor_of(p), options.external_workspace,
                             ready};
}

} // namespace

} // namespace fftrig::c

fftrig_status fftrig_plan_create(fftrig_plan* plan, fftrig_device device, fftrig_spec const* spec,
                                 unsigned flags) {
    using namespace fftrig::c;
    constexpr std::size_t first_size =
        offsetof(fftrig_spec, callbacks_take_user_data) + sizeof(int);
    return guarded([&] {
        *required(plan, "plan") = nullptr;
        fftrig::any_transform const transform =
            spec_of(read_struct(required(spec, "spec"), "spec", first_size));
        *plan = new_plan(device, transform.get(), flags);
    });
}

fftrig_status fftrig_plan_parse(fftrig_plan* plan, fftrig_device device, char const* descriptor,
                                unsigned flags) {
    using namespace fftrig::c;
    return guarded([&] {
        *required(plan, "plan") = nullptr;
        *plan = new_plan(device, parsed(required(descriptor, "descriptor")), flags);
    });
}

void fftrig_plan_destroy(fftrig_plan plan) {
    if (!fftrig::c::is_forked_child()) {
        delete plan;
    }
}

char const* fftrig_plan_descriptor(fftrig_plan plan) {
    return plan != nullptr ? plan->descriptor.c_str() : "";
}

char const* fftrig_plan_passes(fftrig_plan plan) {
    auto const describe = [&] {
        std::call_once(fftrig::c::required(plan, "plan")->describing,
                       [&] { plan->passes = plan->ready->describe(); });
    };
    return fftrig::c::guarded(describe) == FFTRIG_SUCCESS ? plan->passes.c_str() : "";
}

size_t fftrig_plan_workspace_bytes(fftrig_plan plan) {
    return plan != nullptr ? plan->ready->workspace_size() : 0;
}

size_t fftrig_plan_table_bytes(fftrig_plan plan) {
    return plan != nullptr ? plan->ready->table_bytes() : 0;
}
