// Solves Poisson's equation for the pressure in a channel that is periodic along x and has walls
// along y, through which nothing flows. A Fourier transform along x and a DCT-II along y make the
// five-point Laplacian diagonal, so solving is a division.
#include "first_device.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

namespace {

constexpr std::size_t nx = 96;
constexpr std::size_t ny = 50;
constexpr std::size_t bins = nx / 2 + 1;

// The mean is free, and is set to 0.
constexpr char const* divide_by_eigenvalue = R"(
void divide(global double2* out, size_t offset, double2 value) {
    double sx = sinpi((double)(offset % (NX / 2 + 1)) / NX);
    double sy = sinpi((double)(offset / (NX / 2 + 1)) / (2 * NY));
    out[offset] = offset == 0 ? (double2)(0, 0) : value / (-4 * (sx * sx + sy * sy));
})";

std::vector<double> solve(first_device const& device, std::vector<double> const& source) {
    using namespace fftrig;
    std::string const callback = "#define NX " + std::to_string(nx) + "\n#define NY " +
                                 std::to_string(ny) + divide_by_eigenvalue;
    transform_spec forward{{ny, nx}, {0, 1}, dtype::float64};
    forward.kinds = {transform_kind::dct2, transform_kind::fourier};
    forward.callbacks = {callback.data(), callback.size(), nullptr, "divide"};

    transform_spec backward{{ny, nx}, {0, 1}, dtype::complex128, dtype::float64};
    backward.kinds = {transform_kind::dct3, transform_kind::fourier};
    backward.normalization = normalization::by_points;

    auto const field = device.upload(source);
    auto const spectrum = device.zeros<double>(2 * bins * ny);
    device.plan(forward).enqueue(device.queue(), field.get(), spectrum.get());
    device.plan(backward).enqueue(device.queue(), spectrum.get(), field.get());
    return device.download<double>(field, nx * ny);
}

/// A cell beyond a wall mirrors the one before it.
std::vector<double> laplacian(std::vector<double> const& p) {
    std::vector<double> result(p.size());
    for (std::size_t y = 0; y < ny; ++y) {
        for (std::size_t x = 0; x < nx; ++x) {
            result[y * nx + x] = p[y * nx + (x + 1) % nx] + p[y * nx + (x + nx - 1) % nx] +
                                 p[std::min(y + 1, ny - 1) * nx + x] +
                                 p[(y == 0 ? 0 : y - 1) * nx + x] - 4 * p[y * nx + x];
        }
    }
    return result;
}

} // namespace

int main() try {
    std::vector<double> source(nx * ny);
    source[3 * nx + 10] = 1; // What flows in must flow out.
    source[(ny - 1) * nx + 70] = -1;

    std::vector<double> const again = laplacian(solve(first_device(), source));
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < source.size(); ++i) {
        wrong += std::abs(again[i] - source[i]) < 1e-12 ? 0 : 1;
    }
    std::printf("%zu of %zu cells break the equation\n", wrong, source.size());
    return wrong == 0 ? 0 : 1;
} catch (std::exception const& e) {
    std::fprintf(stderr, "%s\n", e.what());
    return 2;
}
