// Opens stored files through the public API, and prints what they hold.
//
// usage: stored text|overrides|bundle|cache PATH
//        stored tuning PATH DEVICE_INFO DESCRIPTOR...
//        stored put PATH
//        stored merge PATH OTHER
//        stored transform BUNDLE
#include <fftrig/aot_bundle.hpp>
#include <fftrig/cl/error.hpp>
#include <fftrig/cl/make_plan.hpp>
#include <fftrig/cl/online_compiler.hpp>
#include <fftrig/disk_cache.hpp>
#include <fftrig/kernel_override.hpp>
#include <fftrig/parser.hpp>
#include <fftrig/text_file.hpp>
#include <fftrig/tune/tuning_file.hpp>

#include <fstream>
#include <iostream>
#include <iterator>

namespace {

using fftrig::tune::tuning_file;
using std::cout;

template <typename Range>
void print_line(char const* label, Range const& values) {
    cout << label;
    for (auto const& value : values) {
        cout << ' ' << value;
    }
    cout << '\n';
}

std::vector<std::uint8_t> read_bytes(std::string const& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

struct parameter_printer {
    void operator()(fftrig::plan_pointer p) const {
        cout << (p == fftrig::plan_pointer::in    ? " in"
                 : p == fftrig::plan_pointer::out ? " out"
                                                  : " user");
    }
    void operator()(std::uint32_t value) const { cout << " u32=" << value; }
    void operator()(std::uint64_t value) const { cout << " u64=" << value; }
    void operator()(float value) const { cout << " f32=" << value; }
    void operator()(double value) const { cout << " f64=" << value; }
    template <typename Later>
    void operator()(Later const&) const {
        cout << " unknown";
    }
};

void print_overrides(std::string const& path) {
    fftrig::override_store store;
    store.load(path);
    for (auto const language : {fftrig::source_language::opencl_c, fftrig::source_language::cuda}) {
        for (std::string const& descriptor : store.descriptors(language)) {
            auto const kernel = store.find_override(descriptor, language);
            cout << descriptor
                 << (language == fftrig::source_language::cuda ? " cuda " : " opencl ")
                 << kernel->kernel_name << " shared=" << kernel->shared_bytes;
            for (fftrig::kernel_parameter const& parameter : kernel->parameters) {
                std::visit(parameter_printer{}, parameter);
            }
            print_line("\ngrid", kernel->grid);
            print_line("block", kernel->block);
            cout << kernel->source;
        }
    }
}

void print_tuning(std::vector<std::string> const& words) {
    tuning_file const file = tuning_file::load(words.at(1));
    for (std::size_t i = 3; i < words.size(); ++i) {
        auto const* const entry = file.find(fftrig::parse_fft_descriptor(words[i]),
                                            fftrig::parse_device_info(words[2]), std::nullopt);
        if (entry == nullptr) {
            throw std::runtime_error("no entry for " + words[i]);
        }
        cout << entry->descriptor << " on " << entry->device_id << ' ' << entry->device_name << '\n'
             << entry->kernels << ' ' << entry->seconds << ' ' << entry->default_seconds << " {"
             << entry->choices.to_string() << "}\n";
        print_line("tried", entry->tried);
        print_line("failed", entry->failed);
    }
}

void print_bundle(std::string const& path) {
    auto const bytes = read_bytes(path);
    if (!fftrig::is_aot_bundle(bytes.data(), bytes.size())) {
        throw std::runtime_error("not a bundle");
    }
    for (auto const& binary : fftrig::unpack_aot_bundle(bytes.data(), bytes.size())) {
        std::uint32_t digest = 0;
        for (std::uint8_t const byte : binary.image) {
            digest = digest * 31 + byte;
        }
        cout << binary.architecture
             << (binary.format == fftrig::module_format::native ? " native " : " spirv ")
             << binary.image.size() << ' ' << digest << '\n';
        print_line("kernels", binary.kernel_names);
    }
}

void print_cache(std::string const& folder) {
    for (fftrig::disk_entry const& entry : fftrig::disk_cache(folder).entries()) {
        cout << (entry.is_intact ? "intact " : "damaged ") << entry.key.descriptor << ' '
             << entry.key.kernel_name << ' ' << entry.key.platform << '\n';
    }
}

/// Prints the DFT of (3, 1), planned with a bundle that may hit or miss.
void transform(std::string const& bundle) {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    FFTRIG_CL_CHECK(clGetPlatformIDs(1, &platform, nullptr));
    FFTRIG_CL_CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);

    auto const bytes = read_bytes(bundle);
    fftrig::aot_cache cache;
    cache.register_module(fftrig::cl::create_aot_module(
        bytes.data(), bytes.size(), fftrig::module_format::native, context, device));
    std::array<float, 4> x = {3, 0, 1, 0};
    cl_mem data = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(x), x.data(), nullptr);
    auto plan = fftrig::make_plan(fftrig::parse_fft_descriptor("scfi2"), queue, &cache);
    clReleaseEvent(plan.execute(data));
    FFTRIG_CL_CHECK(
        clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof(x), x.data(), 0, nullptr, nullptr));
    cout << x[0] << ' ' << x[2] << '\n';
}

} // namespace

int main(int argc, char** argv) try {
    std::vector<std::string> const words(argv + 1, argv + argc);
    std::string const& action = words.at(0);
    std::string const& path = words.at(1);
    if (action == "text") {
        cout << fftrig::read_text_file(path, 1 << 20);
    } else if (action == "overrides") {
        print_overrides(path);
    } else if (action == "tuning") {
        print_tuning(words);
    } else if (action == "put") {
        fftrig::tune::update_tuning_file(path, [](tuning_file& file) {
            file.put({7,
                      {256, {32}, 32768},
                      "Another",
                      "dcfo8*1000",
                      {},
                      "00ff00ff",
                      1,
                      2,
                      {"00ff00ff"}});
        });
    } else if (action == "merge") {
        tuning_file file = tuning_file::load(path);
        file.merge(tuning_file::parse(fftrig::read_text_file(words.at(2), 1 << 20), words.at(2)));
        fftrig::write_file(path, file.to_string());
    } else if (action == "bundle") {
        print_bundle(path);
    } else if (action == "cache") {
        print_cache(path);
    } else if (action == "transform") {
        transform(path);
    } else {
        throw std::invalid_argument(action + " is not an action");
    }
    return 0;
} catch (fftrig::bad_configuration const& error) {
    std::cerr << error.what() << '\n';
    return 3;
} catch (std::exception const& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
