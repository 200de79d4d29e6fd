// Counts the executions of FFTW's plans, in its C interface and its legacy Fortran one.

#include "fftrig/bad_configuration.hpp"
#include "preload/foreign_layout.hpp"
#include "preload/interposing.hpp"
#include "preload/tally.hpp"

#include <algorithm>
#include <map>

namespace fftrig::preload::fftw {

enum class type { c2c, r2c, c2r, r2r };
enum class form { one, two, three, any_rank, many, guru, guru64, split_guru, split_guru64 };

struct dialect {
    bool is_double;
    /// It passes all by reference, with the plan first and the axes in the opposite order.
    bool is_fortran;
};

/// Takes a planner's arguments in turn.
class reader {
  public:
    reader(words const& arguments, bool is_fortran)
        : arguments_(arguments), is_fortran_(is_fortran), next_(is_fortran ? 1 : 0) {}

    word pointer() { return arguments_.at(next_++); }
    int integer() {
        return is_fortran_ ? *reinterpret_cast<int const*>(pointer()) : static_cast<int>(pointer());
    }

    /// So many arguments, or one array of so many, which may be null. The slowest axis comes first.
    std::vector<std::int64_t> for_each_axis(std::size_t rank, bool is_array) {
        std::vector<std::int64_t> values;
        if (!is_array) {
            std::generate_n(std::back_inserter(values), rank, [&] { return integer(); });
        } else if (auto const* const array = reinterpret_cast<int const*>(pointer())) {
            values.assign(array, array + rank);
        }
        if (is_fortran_) {
            std::ranges::reverse(values);
        }
        return values;
    }

    template <typename Number>
    std::vector<foreign_axis> guru_axes() {
        std::vector<foreign_axis> axes(integer());
        auto const* const lengths = reinterpret_cast<Number const*>(pointer());
        auto const* const in =
            is_fortran_ ? reinterpret_cast<Number const*>(pointer()) : lengths + 1;
        auto const* const out =
            is_fortran_ ? reinterpret_cast<Number const*>(pointer()) : lengths + 2;
        for (std::size_t i = 0; foreign_axis & a : axes) {
            a = {lengths[i], in[i], out[i]};
            i += is_fortran_ ? 1 : 3;
        }
        return axes;
    }

  private:
    words const& arguments_;
    bool is_fortran_;
    std::size_t next_;
};

placement placement_of(word in, word out) {
    return in == out ? placement::in_place : placement::out_of_place;
}

void read_many(transform_spec& spec, reader& from, form how) {
    bool const is_listed = how >= form::any_rank;
    std::size_t const rank = is_listed ? from.integer() : static_cast<int>(how) + 1;
    many_layout layout{from.for_each_axis(rank, is_listed), how == form::many ? from.integer() : 1};
    auto const read_side = [&](many_layout::side& side) {
        word const array = from.pointer();
        if (how == form::many) {
            side = {from.for_each_axis(rank, true), from.integer(), from.integer()};
        }
        return array;
    };
    word const in = read_side(layout.input);
    spec.placement = placement_of(in, read_side(layout.output));
    set_axes(spec, layout);
}

void read_guru(transform_spec& spec, reader& from, form how, type what) {
    auto const read_axes = [&] {
        return how == form::guru64 || how == form::split_guru64 ? from.guru_axes<std::ptrdiff_t>()
                                                                : from.guru_axes<int>();
    };
    std::vector<foreign_axis> const transformed = read_axes();
    set_axes(spec, transformed, read_axes());
    spec.split_input = how >= form::split_guru && what != type::r2c;
    spec.split_output = how >= form::split_guru && what != type::c2r;
    word const in = from.pointer();
    if (spec.split_input) {
        from.pointer();
    }
    spec.placement = placement_of(in, from.pointer());
}

transform_kind kind_of(std::int64_t number) {
    using enum transform_kind;
    constexpr int first = 3; // FFTW_REDFT00
    if (number < first) {
        throw bad_configuration("fftrig has no halfcomplex or Hartley transform");
    }
    return std::array{dct1, dct3, dct2, dct4, dst1, dst3, dst2, dst4}.at(number - first);
}

transform_spec spec_of(words const& arguments, dialect api, type what, form how) {
    dtype const real = api.is_double ? dtype::float64 : dtype::float32;
    dtype const complex = api.is_double ? dtype::complex128 : dtype::complex64;
    transform_spec spec{.input = what == type::r2c || what == type::r2r ? real : complex,
                        .output = what == type::c2r || what == type::r2r ? real : complex};
    reader from(arguments, api.is_fortran);
    how < form::guru ? read_many(spec, from, how) : read_guru(spec, from, how, what);
    if (spec.axes.empty()) {
        throw bad_configuration("a plan of rank 0 only moves data");
    }
    if (what == type::c2c && how < form::split_guru) {
        spec.direction = from.integer() < 0 ? direction::forward : direction::backward;
    } else if (what == type::r2r) {
        std::ranges::transform(from.for_each_axis(spec.axes.size(), how >= form::any_rank),
                               std::back_inserter(spec.kinds), kind_of);
    }
    return spec;
}

std::map<word, counter*>& counters_of_plans() {
    static auto* const all = new std::map<word, counter*>;
    return *all;
}

word plan_in(words const& arguments, dialect api) {
    return api.is_fortran ? *reinterpret_cast<word const*>(arguments[0]) : arguments[0];
}

bool counts() {
    return call_scope::is_outermost() && !accelerates();
}

word plan(void* real, words const& arguments, dialect api, type what, form how) {
    word const result = call_with(real, arguments);
    word const made = api.is_fortran ? plan_in(arguments, api) : result;
    if (made != 0 && counts()) {
        std::lock_guard const lock(tables_mutex());
        counter*& calls = counters_of_plans()[made];
        try {
            calls =
                &counter_of("FFTW", any_transform(spec_of(arguments, api, what, how)).to_string());
        } catch (std::exception const& error) {
            calls = &counter_of("FFTW", "", error.what());
        }
    }
    return result;
}

word execute(void* real, words const& arguments, dialect api) {
    if (counts()) {
        std::lock_guard const lock(tables_mutex());
        auto const found = counters_of_plans().find(plan_in(arguments, api));
        ++(found != counters_of_plans().end()
               ? *found->second
               : counter_of("FFTW", "",
                            "the plan is of another kind, such as one that MPI ranks share"));
    }
    return call_with(real, arguments);
}

word destroy(void* real, words const& arguments, dialect api) {
    std::unique_lock lock(tables_mutex());
    counters_of_plans().erase(plan_in(arguments, api));
    lock.unlock();
    return call_with(real, arguments);
}

word execute_in_more_digits(void* real, words const& arguments, char const* remark) {
    if (counts()) {
        ++counter_of("FFTW", "", remark);
    }
    return call_with(real, arguments);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FFTRIG_IN_C(name, handler, ...)                                                            \
    FFTRIG_INTERPOSE(fftw_##name, handler, dialect{true, false} __VA_OPT__(, ) __VA_ARGS__)        \
    FFTRIG_INTERPOSE(fftwf_##name, handler, dialect{false, false} __VA_OPT__(, ) __VA_ARGS__)
#define FFTRIG_IN_BOTH(name, handler, ...)                                                         \
    FFTRIG_IN_C(name, handler, __VA_ARGS__)                                                        \
    FFTRIG_INTERPOSE(dfftw_##name##_, handler, dialect{true, true} __VA_OPT__(, ) __VA_ARGS__)     \
    FFTRIG_INTERPOSE(sfftw_##name##_, handler, dialect{false, true} __VA_OPT__(, ) __VA_ARGS__)
#define FFTRIG_FAMILY(name, what)                                                                  \
    FFTRIG_IN_BOTH(plan_##name##_1d, plan, what, form::one)                                        \
    FFTRIG_IN_BOTH(plan_##name##_2d, plan, what, form::two)                                        \
    FFTRIG_IN_BOTH(plan_##name##_3d, plan, what, form::three)                                      \
    FFTRIG_IN_BOTH(plan_##name, plan, what, form::any_rank)                                        \
    FFTRIG_IN_BOTH(plan_many_##name, plan, what, form::many)                                       \
    FFTRIG_IN_BOTH(plan_guru_##name, plan, what, form::guru)                                       \
    FFTRIG_IN_C(plan_guru64_##name, plan, what, form::guru64)                                      \
    FFTRIG_IN_BOTH(execute_##name, execute)                                                        \
    FFTRIG_INTERPOSE(fftwl_execute_##name, execute_in_more_digits, no_long_double)
#define FFTRIG_FOURIER_FAMILY(name, what)                                                          \
    FFTRIG_FAMILY(name, what)                                                                      \
    FFTRIG_IN_BOTH(plan_guru_split_##name, plan, what, form::split_guru)                           \
    FFTRIG_IN_C(plan_guru64_split_##name, plan, what, form::split_guru64)                          \
    FFTRIG_IN_BOTH(execute_split_##name, execute)
// NOLINTEND(bugprone-macro-parentheses)

constexpr char const* no_long_double = "fftrig has no long double precision";

// clang-format off
FFTRIG_FOURIER_FAMILY(dft, type::c2c)
FFTRIG_FOURIER_FAMILY(dft_r2c, type::r2c)
FFTRIG_FOURIER_FAMILY(dft_c2r, type::c2r)
FFTRIG_FAMILY(r2r, type::r2r)
FFTRIG_IN_BOTH(execute, execute)
FFTRIG_IN_BOTH(destroy_plan, destroy)
FFTRIG_INTERPOSE(fftwl_execute, execute_in_more_digits, no_long_double)
// clang-format on

} // namespace fftrig::preload::fftw
