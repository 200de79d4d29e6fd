// fftrig._native: the C API for Python. The package fftrig.fft decides what to run.

#include <fftrig/fftrig.h>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <memory>

namespace nb = nanobind;
using namespace nb::literals;

namespace {

using numbers = std::vector<std::int64_t>;
using address = std::uintptr_t;
using host_input = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
using host_output = nb::ndarray<nb::c_contig, nb::device::cpu>;

/// Runs a call of the C API without the interpreter's lock, and raises what it reports.
template <typename Call>
void checked(Call const& call) {
    fftrig_status status = FFTRIG_SUCCESS;
    {
        nb::gil_scoped_release const unlocked;
        status = call();
    }
    if (status != FFTRIG_SUCCESS) {
        PyObject* const type = status == FFTRIG_BAD_TRANSFORM   ? PyExc_NotImplementedError
                               : status == FFTRIG_BAD_ARGUMENT  ? PyExc_ValueError
                               : status == FFTRIG_OUT_OF_MEMORY ? PyExc_MemoryError
                                                                : PyExc_RuntimeError;
        PyErr_Format(type, "%s", fftrig_last_error());
        throw nb::python_error();
    }
}

struct device {
    explicit device(std::optional<std::string> const& name) {
        fftrig_device made = nullptr;
        checked([&] { return fftrig_device_open(&made, name ? name->c_str() : nullptr); });
        handle.reset(made, fftrig_device_close);
    }

    std::shared_ptr<fftrig_device_s> handle;
};

template <typename T>
T const* data_of(std::vector<T> const& list, std::size_t size) {
    if (!list.empty() && list.size() != size) {
        throw nb::value_error("the lists of a plan differ in length");
    }
    return list.empty() ? nullptr : list.data();
}

/// Scratch comes with each call, so that the caller's allocator knows of it.
struct plan {
    plan(device const& on, numbers const& shape, std::vector<int> const& axes, int input,
         int output, int direction, int normalization, std::vector<int> const& kinds,
         numbers const& input_strides, numbers const& input_shape, numbers const& output_shape,
         int filtering, std::vector<int> const& channel_axes) {
        fftrig_spec spec{};
        spec.size = sizeof(spec);
        spec.rank = static_cast<int>(shape.size());
        spec.shape = shape.data();
        spec.axis_count = static_cast<int>(axes.size());
        spec.axes = axes.data();
        spec.input = input;
        spec.output = output;
        spec.direction = direction;
        spec.placement = FFTRIG_OUT_OF_PLACE;
        spec.normalization = normalization;
        spec.kinds = data_of(kinds, axes.size());
        spec.input_strides = data_of(input_strides, shape.size());
        spec.input_shape = data_of(input_shape, shape.size());
        spec.output_shape = data_of(output_shape, shape.size());
        spec.filtering = filtering;
        spec.channel_axis_count = static_cast<int>(channel_axes.size());
        spec.channel_axes = channel_axes.data();
        fftrig_plan made = nullptr;
        checked([&] {
            return fftrig_plan_create(&made, on.handle.get(), &spec, FFTRIG_EXTERNAL_WORKSPACE);
        });
        handle.reset(made, fftrig_plan_destroy);
    }

    static fftrig_options options_of(double scale, void const* filter) {
        fftrig_options options{};
        options.size = sizeof(options);
        options.scale = scale;
        options.filter = filter;
        return options;
    }

    void execute(address stream, address in, address out, double scale, address workspace,
                 address filter) const {
        auto const at = [](address number) { return reinterpret_cast<void*>(number); };
        fftrig_options options = options_of(scale, at(filter));
        options.workspace = at(workspace);
        checked(
            [&] { return fftrig_execute(handle.get(), at(stream), at(in), at(out), &options); });
    }

    void execute_host(host_input const& in, host_output const& out, double scale,
                      std::optional<host_input> const& filter) const {
        fftrig_options const options = options_of(scale, filter ? filter->data() : nullptr);
        checked([&] { return fftrig_execute_host(handle.get(), in.data(), out.data(), &options); });
    }

    std::shared_ptr<fftrig_plan_s> handle;
};

} // namespace

NB_MODULE(_native, m) {           // NOLINT(performance-unnecessary-value-param)
    nb::set_leak_warnings(false); // The plan cache lives as long as the interpreter.

    nb::class_<device>(m, "Device")
        .def(nb::init<std::optional<std::string>>(), "name"_a.none())
        .def_prop_ro("name", [](device const& d) { return fftrig_device_name(d.handle.get()); })
        .def(
            "finish",
            [](device const& d, address stream) {
                checked(
                    [&] { return fftrig_finish(d.handle.get(), reinterpret_cast<void*>(stream)); });
            },
            "stream"_a);

    nb::class_<plan>(m, "Plan")
        .def(nb::init<device const&, numbers, std::vector<int>, int, int, int, int,
                      std::vector<int>, numbers, numbers, numbers, int, std::vector<int>>(),
             "device"_a, "shape"_a, "axes"_a, "input"_a, "output"_a, "direction"_a,
             "normalization"_a, "kinds"_a, "input_strides"_a, "input_shape"_a, "output_shape"_a,
             "filtering"_a, "channel_axes"_a)
        .def("execute", &plan::execute)
        .def("execute_host", &plan::execute_host, "input"_a.noconvert(), "output"_a.noconvert(),
             "scale"_a, "filter"_a.noconvert().none())
        .def_prop_ro("descriptor",
                     [](plan const& p) { return fftrig_plan_descriptor(p.handle.get()); })
        .def_prop_ro("passes", [](plan const& p) { return fftrig_plan_passes(p.handle.get()); })
        .def_prop_ro("workspace_bytes",
                     [](plan const& p) { return fftrig_plan_workspace_bytes(p.handle.get()); })
        .def_prop_ro("table_bytes",
                     [](plan const& p) { return fftrig_plan_table_bytes(p.handle.get()); });

    m.def(
        "unpack_dlpack",
        [](nb::ndarray<nb::ro> const& array) {
            return std::tuple(reinterpret_cast<address>(array.data()),
                              numbers(array.stride_ptr(), array.stride_ptr() + array.ndim()));
        },
        "capsule"_a.noconvert());
}
