#include "verify/check/reference.hpp"

#include "harness/random.hpp"
#include "verify/check/oracle.hpp"
#include "verify/check/tensor.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

namespace fftrig::verify {
namespace {

constexpr std::uint64_t outer_product_terms = 4;
constexpr std::uint64_t most_samples = 1 << 18;
constexpr std::uint64_t points_per_period = 1 << 16;
constexpr std::uint64_t most_filters = 3;

/// An odd prime that divides no batch but K, so that an index which is off by a power of two, or by
/// a whole step of some batch, lands on another signal.
std::uint64_t choose_period(tensor const& input, std::uint64_t points) {
    if (input.may_overlap()) {
        return input.transforms(); // Transforms that share elements cannot be chosen freely.
    }
    std::uint64_t period = 0;
    for (std::uint64_t const prime : {3, 5, 7, 11, 13, 31, 127, 509, 2039, 8191}) {
        bool const affordable = period == 0 || prime * points <= points_per_period;
        if (affordable && input.transform_weight[input.rank - 1] % prime != 0) {
            period = prime;
        }
    }
    return period == 0 ? input.transforms() : std::min(period, input.transforms());
}

/// Uniform in [-0.5, 0.5), with `bits` binary digits.
double draw_fraction(random_stream& random, int bits) {
    return std::ldexp(static_cast<double>(random.next() >> (64 - bits)) + 0.5, -bits) - 0.5;
}

/// A number that the input's type holds exactly. Integers take their whole range, unless a
/// half-precision output would then overflow.
double draw_input(random_stream& random, problem const& p) {
    scalar const type = p.in.element.part;
    if (!is_integer(type)) {
        return draw_fraction(random, std::array{23, 52, 10, 7}.at(static_cast<std::size_t>(type)));
    }
    bool const is_signed = type == scalar::i8 || type == scalar::i16;
    double most = std::ldexp(1, static_cast<int>(8 * bytes_of(type)) - (is_signed ? 1 : 0)) - 1;
    if (p.out.element.part == scalar::f16) {
        most = std::min(most, 0x1p14 / (p.period() * std::abs(p.factor)));
    }
    double const size = std::floor(random.fraction() * most + random.fraction());
    return is_signed && random.one_in(2) ? -size : size;
}

/// Builds a reference for transforms in `Real`, with an oracle in `Precise`.
template <typename Real, typename Precise>
class reference_builder {
    using number = std::complex<Precise>;
    using numbers = std::vector<number>;

  public:
    reference_builder(problem const& p, reference_options const& options)
        : p_(p), options_(options), in_(p, side::in),
          out_(p, side::out), format_{choose_period(in_, p.points()),
                                      wants_outer_products() ? outer_product_terms : 0,
                                      std::min(most_filters, out_.channels())} {
        std::ranges::remove_copy_if(p.axes, std::back_inserter(axes_), &axis::is_batch);
    }

    reference build() {
        reference result;
        numbers output;
        if (format_.terms == 0) {
            signals<Precise> input{in_.extents(), dense_input()};
            signals<Precise> const filters = p_.has_filter() ? draw_filters() : signals<Precise>{};
            result.input = rounded(input.values, {format_.period});
            result.filter = rounded(filters.values, {format_.filters});
            output = oracle_transform(p_, std::move(input), filters).values;
        } else {
            numbers input;
            make_outer_products(input, output);
            result.input = rounded(input, format_);
        }
        result.output = rounded(output, format_);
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
        std::vector<std::size_t> const extents = in_.extents();
        return in_.points() > options_.most_dense_points && !in_.may_overlap() && p_.is_plain() &&
               extents.size() <= max_fft_dim &&
               outer_product_terms * std::reduce(extents.begin(), extents.end()) < in_.points();
    }

    [[nodiscard]] bool begins_with_bins() const {
        return p_.changes_type() && p_.out.element.is_real;
    }

    static number draw(bool is_complex, auto draw_part) {
        double const real = draw_part();
        return number(real, is_complex ? draw_part() : 0);
    }

    /// A value is a function of its offset, so elements that overlap agree.
    [[nodiscard]] numbers dense_input() const {
        numbers input;
        std::uint64_t const points = in_.points();
        input.reserve(format_.period * points);
        std::uint64_t const key = random_stream(options_.seed).next();
        bool const may_overlap = in_.may_overlap();
        for (std::uint64_t t = 0; t < format_.period; ++t) {
            for (std::uint64_t point = 0; point < points; ++point) {
                random_stream random(
                    key + (may_overlap ? in_.offset_of(in_.index_of(t, point)) : input.size()));
                input.push_back(draw(in_.is_complex(), [&] { return draw_input(random, p_); }));
            }
            if (begins_with_bins() && options_.hermitian && !may_overlap && !p_.is_cut(side::in) &&
                !is_integer(in_.part())) {
                make_hermitian(std::span(input).last(points), axes_);
            }
        }
        return input;
    }

    [[nodiscard]] signals<Precise> draw_filters() const {
        signals<Precise> filters{tensor(p_, {filter_storage(p_)}).extents(), {}};
        std::uint64_t const bins = product(filters.shape);
        random_stream random(~options_.seed);
        for (std::uint64_t f = 0; f < format_.filters; ++f) {
            std::generate_n(std::back_inserter(filters.values), bins, [&] {
                return draw(true, [&] {
                    return draw_fraction(random, std::numeric_limits<Real>::digits - 1);
                });
            });
            if (p_.is_real() && options_.hermitian) {
                make_hermitian(std::span(filters.values).last(bins), axes_);
            }
        }
        return filters;
    }

    /// Makes a spectrum that of a real signal.
    static void make_hermitian(std::span<number> x, std::vector<axis> const& axes) {
        for (std::size_t i = 0; i < x.size(); ++i) {
            std::size_t mirror = 0;
            bool is_stored = true;
            for (std::size_t weight = 1; axis const& a : axes) {
                std::size_t const extent =
                    a.role == axis_role::halved ? a.length / 2 + 1 : a.length;
                std::size_t const bin = i / weight % extent;
                std::size_t const opposite = a.is_fourier() && bin > 0 ? a.length - bin : bin;
                if (is_stored = opposite < extent; !is_stored) {
                    break;
                }
                mirror += opposite * weight;
                weight *= extent;
            }
            if (is_stored) {
                x[i] = mirror == i ? x[i].real() : std::conj(x[mirror]);
            }
        }
    }

    void make_outer_products(numbers& input, numbers& output) const {
        // Few enough digits that the device forms the products and their sum without rounding.
        int const bits = (std::numeric_limits<Real>::digits - 4) / static_cast<int>(axes_.size());
        random_stream random(options_.seed);
        for (std::uint64_t term = 0; term < format_.period * format_.terms; ++term) {
            for (axis const& a : axes_) {
                problem along = p_;
                along.axes = {a};
                along.factor = &a == axes_.data() ? p_.factor : 1;
                if (a.role != axis_role::halved) {
                    along.in.element.is_real = along.out.element.is_real = false;
                }
                numbers x(whole_extent(p_, a, side::in));
                std::ranges::generate(x, [&] {
                    return draw(in_.is_complex(), [&] { return draw_fraction(random, bits); });
                });
                if (begins_with_bins()) {
                    make_hermitian(x, {a});
                }
                input.insert(input.end(), x.begin(), x.end());
                numbers const y = oracle_transform<Precise>(along, {{x.size()}, x}).values;
                output.insert(output.end(), y.begin(), y.end());
            }
        }
    }

    static signal_table rounded(numbers const& x, table_format format) {
        signal_table table{format, std::vector<std::byte>(x.size() * sizeof(std::complex<Real>))};
        std::transform(x.begin(), x.end(),
                       reinterpret_cast<std::complex<Real>*>(table.values.data()),
                       [](number const& value) { return std::complex<Real>(value); });
        return table;
    }

    /// The host's twin of `table_value` in the kernels.
    [[nodiscard]] number output_at(numbers const& table, tensor::index const& i) const {
        std::uint64_t const signal = out_.transform_of(i) % format_.period +
                                     out_.channel_of(i) % format_.filters * format_.period;
        if (format_.terms == 0) {
            return table[signal * out_.points() + out_.point_of(i)];
        }
        number const* factors = &table[signal * table.size() / format_.period];
        number sum = 0;
        for (std::uint64_t term = 0; term < format_.terms; ++term) {
            number product = 1;
            for (std::size_t d = 0; d < out_.rank; ++d) {
                if (out_.point_weight[d] != 0) {
                    product *= factors[i[d]];
                    factors += out_.shape[d];
                }
            }
            sum += product;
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

    problem const& p_;
    reference_options options_;
    tensor in_;
    tensor out_;
    std::vector<axis> axes_; ///< Those that are transformed.
    table_format format_;
};

} // namespace

reference make_reference(any_transform const& transform, reference_options const& options) {
    static_assert(std::numeric_limits<long double>::digits >= 64,
                  "the oracle for double precision needs a wider long double");
    problem const& p = transform.get();
    return p.compute == precision::f32 ? reference_builder<float, double>(p, options).build()
                                       : reference_builder<double, long double>(p, options).build();
}

} // namespace fftrig::verify
