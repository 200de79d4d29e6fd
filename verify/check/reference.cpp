#include "verify/check/reference.hpp"

#include "harness/random.hpp"
#include "verify/check/oracle.hpp"
#include "verify/check/tensor.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace fftrig::verify {
namespace {

constexpr std::uint64_t outer_product_terms = 4;
constexpr std::uint64_t most_samples = 1 << 18;
constexpr std::uint64_t points_per_period = 1 << 16;

/// An odd prime that does not divide M, so that an index which is off by a power of two, or by a
/// whole step of K, lands on another signal.
std::uint64_t choose_period(tensor const& input) {
    if (input.may_overlap()) {
        return input.transforms(); // Transforms that share elements cannot be chosen freely.
    }
    std::uint64_t period = 0;
    for (std::uint64_t const prime : {3, 5, 7, 11, 13, 31, 127, 509, 2039, 8191}) {
        bool const affordable = period == 0 || prime * input.points() <= points_per_period;
        if (affordable && input.shape[0] % prime != 0) {
            period = prime;
        }
    }
    return period == 0 ? input.transforms() : std::min(period, input.transforms());
}

/// Builds a reference for transforms in `Real`, with an oracle in `Precise`.
template <typename Real, typename Precise>
class reference_builder {
    using number = std::complex<Precise>;
    using numbers = std::vector<number>;

  public:
    reference_builder(configuration const& cfg, reference_options const& options)
        : cfg_(cfg), options_(options), in_(input_layout(cfg)), out_(output_layout(cfg)),
          lengths_(cfg.shape.begin() + 1, cfg.shape.begin() + 1 + cfg.dim),
          format_{choose_period(in_), wants_outer_products() ? outer_product_terms : 0} {}

    reference build() {
        reference result;
        numbers output;
        if (format_.terms == 0) {
            numbers input = dense_input();
            result.input = rounded(input);
            output = transform(std::move(input), lengths_, cfg_.type, factor());
        } else {
            numbers input;
            make_outer_products(input, output);
            result.input = rounded(input);
        }
        result.output = rounded(output);
        result.samples = sample(output);

        long double energy = 0;
        for (auto const& s : result.samples) {
            energy += std::norm(s.value);
        }
        result.output_rms = static_cast<double>(std::sqrt(energy / result.samples.size()));
        return result;
    }

  private:
    [[nodiscard]] bool wants_outer_products() const {
        std::uint64_t const factors = in_.shape[1] + in_.shape[2] + in_.shape[3];
        return in_.points() > options_.most_dense_points && !in_.may_overlap() &&
               outer_product_terms * factors < in_.points();
    }

    /// Worked out here, and not by the library, which is under test.
    [[nodiscard]] Precise factor() const {
        auto const points = static_cast<Precise>(std::max(in_.points(), out_.points()));
        switch (cfg_.normalization) {
        case normalization::by_points:
            return cfg_.scale / points;
        case normalization::by_sqrt_points:
            return cfg_.scale / std::sqrt(points);
        default:
            return cfg_.scale;
        }
    }

    /// Uniform in [-0.5, 0.5), with `bits` binary digits.
    static number draw(random_stream& random, int bits, bool is_complex) {
        double const step = 1.0 / static_cast<double>(std::uint64_t{1} << bits);
        auto const part = [&] {
            return (static_cast<double>(random.next() >> (64 - bits)) + 0.5) * step - 0.5;
        };
        double const real = part();
        return number(real, is_complex ? part() : 0);
    }

    /// A value is a function of its offset, so elements that overlap agree.
    [[nodiscard]] numbers dense_input() const {
        numbers input;
        input.reserve(format_.period * in_.points());
        std::uint64_t const key = random_stream(options_.seed).next();
        for (std::uint64_t t = 0; t < format_.period; ++t) {
            tensor::index i{t % in_.shape[0], 0, 0, 0, t / in_.shape[0]};
            for (i[3] = 0; i[3] < in_.shape[3]; ++i[3]) {
                for (i[2] = 0; i[2] < in_.shape[2]; ++i[2]) {
                    for (i[1] = 0; i[1] < in_.shape[1]; ++i[1]) {
                        random_stream random(key + in_.offset_of(i));
                        input.push_back(draw(random, std::numeric_limits<Real>::digits - 1,
                                             in_.components == 2));
                    }
                }
            }
            if (cfg_.type == transform_type::c2r && options_.hermitian && !in_.may_overlap()) {
                make_hermitian(std::span(input).last(in_.points()), cfg_.shape[1], in_.shape[2],
                               in_.shape[3]);
            }
        }
        return input;
    }

    /// Makes a half spectrum that of a real signal of n1 x n2 x n3 points.
    static void make_hermitian(std::span<number> x, std::size_t n1, std::size_t n2,
                               std::size_t n3) {
        std::size_t const half = n1 / 2 + 1;
        for (std::size_t const i1 : {std::size_t{0}, n1 % 2 == 0 ? n1 / 2 : 0}) {
            for (std::size_t row = 0; row < n2 * n3; ++row) {
                std::size_t const mirror = (n2 - row % n2) % n2 + n2 * ((n3 - row / n2) % n3);
                number& value = x[i1 + half * row];
                value = row == mirror ? value.real() : std::conj(x[i1 + half * mirror]);
            }
        }
    }

    void make_outer_products(numbers& input, numbers& output) const {
        // Few enough digits that the device forms the products and their sum without rounding.
        int const bits = (std::numeric_limits<Real>::digits - 4) / static_cast<int>(cfg_.dim);
        random_stream random(options_.seed);
        for (std::uint64_t term = 0; term < format_.period * format_.terms; ++term) {
            for (unsigned axis = 1; axis <= max_fft_dim; ++axis) {
                numbers x(in_.shape[axis], 1);
                if (axis <= cfg_.dim) {
                    std::generate(x.begin(), x.end(),
                                  [&] { return draw(random, bits, in_.components == 2); });
                }
                if (cfg_.type == transform_type::c2r) {
                    bool const halved = axis == 1;
                    make_hermitian(x, halved ? cfg_.shape[1] : 1, halved ? 1 : x.size(), 1);
                }
                input.insert(input.end(), x.begin(), x.end());
                numbers const y = axis == 1 ? transform(x, {cfg_.shape[1]}, cfg_.type, factor())
                                            : transform(x, {x.size()}, transform_type::c2c, 1);
                output.insert(output.end(), y.begin(), y.end());
            }
        }
    }

    /// Real transforms are complex ones by their definition, and so share no trick with the code
    /// under test.
    [[nodiscard]] numbers transform(numbers x, std::vector<std::size_t> const& lengths,
                                    transform_type type, Precise scale) const {
        std::size_t const n1 = lengths.front();
        std::size_t const half = n1 / 2 + 1;
        if (type == transform_type::c2r) {
            x = with_row_length(x, half, n1);
            // A bin also stands for its conjugate, unless it is its own mirror image.
            for (std::size_t row = 0; row < x.size(); row += n1) {
                for (std::size_t i = 1; 2 * i < n1; ++i) {
                    x[row + i] *= 2;
                }
            }
        }
        std::size_t count = x.size();
        for (std::size_t const length : lengths) {
            count /= length;
        }
        oracle_transform(x.data(), lengths, count, static_cast<int>(cfg_.dir));
        if (type == transform_type::r2c) {
            x = with_row_length(x, n1, half);
        }
        for (number& value : x) {
            value = (type == transform_type::c2r ? value.real() : value) * scale;
        }
        return x;
    }

    /// Cuts each row short, or pads it with zeros.
    static numbers with_row_length(numbers const& x, std::size_t from, std::size_t to) {
        numbers y(x.size() / from * to);
        for (std::size_t row = 0; row < x.size() / from; ++row) {
            std::copy_n(&x[row * from], std::min(from, to), &y[row * to]);
        }
        return y;
    }

    [[nodiscard]] signal_table rounded(numbers const& x) const {
        signal_table table{format_, std::vector<std::byte>(x.size() * sizeof(std::complex<Real>))};
        std::transform(x.begin(), x.end(),
                       reinterpret_cast<std::complex<Real>*>(table.values.data()),
                       [](number const& value) { return std::complex<Real>(value); });
        return table;
    }

    /// The host's twin of `table_value` in the kernels.
    [[nodiscard]] number output_at(numbers const& table, tensor::index const& i) const {
        std::uint64_t const signal = out_.transform_of(i) % format_.period;
        if (format_.terms == 0) {
            return table[signal * out_.points() + out_.point_of(i)];
        }
        auto const& n = out_.shape;
        number sum = 0;
        for (std::uint64_t term = 0; term < format_.terms; ++term) {
            number const* const f = &table[(signal * format_.terms + term) * (n[1] + n[2] + n[3])];
            sum += f[i[1]] * f[n[1] + i[2]] * f[n[1] + n[2] + i[3]];
        }
        return sum;
    }

    [[nodiscard]] std::vector<output_sample> sample(numbers const& table) const {
        std::uint64_t const size = out_.size();
        std::uint64_t const count = std::min(size, most_samples);
        random_stream random(options_.seed);
        std::vector<output_sample> samples;
        samples.reserve(count);
        for (std::uint64_t s = 0; s < count; ++s) {
            std::uint64_t element = s;
            if (size > count && s >= count / 4) {
                element = s < count / 2 ? size - count / 2 + s : random.below(size);
            }
            tensor::index const i = out_.index_of(element);
            samples.push_back({out_.offset_of(i), output_at(table, i)});
        }
        return samples;
    }

    configuration cfg_;
    reference_options options_;
    tensor in_;
    tensor out_;
    std::vector<std::size_t> lengths_;
    table_format format_;
};

} // namespace

reference make_reference(configuration const& cfg, reference_options const& options) {
    static_assert(std::numeric_limits<long double>::digits >= 64,
                  "the oracle for double precision needs a wider long double");
    return cfg.fp == precision::f32 ? reference_builder<float, double>(cfg, options).build()
                                    : reference_builder<double, long double>(cfg, options).build();
}

} // namespace fftrig::verify
