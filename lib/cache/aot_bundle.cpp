#include "fftrig/aot_bundle.hpp"

#include "cache/binary_format.hpp"

namespace fftrig {

namespace {

constexpr binary_format bundle_format{"fftrig aot", "AOT bundle"};

} // namespace

std::vector<std::uint8_t> pack_aot_bundle(std::vector<aot_binary> const& binaries) {
    binary_writer out(bundle_format);
    out.put_number(binaries.size());
    for (aot_binary const& binary : binaries) {
        out.put_text(binary.architecture);
        out.put_text(binary.format == module_format::spirv ? "spirv" : "native");
        out.put_number(binary.kernel_names.size());
        for (std::string const& name : binary.kernel_names) {
            out.put_text(name);
        }
        out.put_bytes(binary.image);
    }
    return std::move(out).finish();
}

bool is_aot_bundle(std::uint8_t const* bytes, std::size_t size) {
    return bundle_format.begins({bytes, size});
}

std::vector<aot_binary> unpack_aot_bundle(std::uint8_t const* bytes, std::size_t size) {
    binary_reader in(bundle_format, {bytes, size});
    std::vector<aot_binary> binaries;
    for (std::uint64_t left = in.take_number(); left > 0; --left) {
        aot_binary& binary = binaries.emplace_back();
        binary.architecture = in.take_text();
        binary.format = in.take_text() == "spirv" ? module_format::spirv : module_format::native;
        for (std::uint64_t names = in.take_number(); names > 0; --names) {
            binary.kernel_names.push_back(in.take_text());
        }
        binary.image = in.take_bytes();
    }
    return binaries;
}

} // namespace fftrig
