#include "harness/cases/grid.hpp"

#include "core/storage.hpp"
#include "harness/cases/words.hpp"
#include "harness/usage_error.hpp"

#include <fftrig/layout.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

namespace fftrig::verify {
namespace {

[[noreturn]] void refuse_size(char const* flag) {
    throw usage_error(fmt::format("{}: a sweep has at most {} cases", flag, most_cases));
}

template <typename T>
std::vector<T> choose(char const* flag, std::vector<std::string> const& items,
                      std::initializer_list<std::pair<std::string_view, T>> choices) {
    std::vector<T> chosen;
    for (auto const& item : items) {
        auto const found = std::find_if(choices.begin(), choices.end(),
                                        [&](auto const& c) { return c.first == lower_case(item); });
        if (found == choices.end()) {
            std::string message = fmt::format("{}: {} is not one of", flag, in_quotes(item));
            for (auto const& c : choices) {
                message.append(&c == choices.begin() ? " " : ", ").append(c.first);
            }
            throw usage_error(message);
        }
        if (std::find(chosen.begin(), chosen.end(), found->second) == chosen.end()) {
            chosen.push_back(found->second);
        }
    }
    return chosen;
}

/// `N`, `A..B`, `A..B:STEP` or `A..B:xFACTOR`. Empty if the text is none of these.
std::vector<std::uint64_t> expand_range(char const* flag, std::string_view text) {
    auto const dots = text.find("..");
    auto const colon = text.find(':');
    auto const first = parse_count(text.substr(0, dots));
    auto const last = dots == std::string_view::npos
                          ? first
                          : parse_count(text.substr(0, colon).substr(std::min(dots + 2, colon)));
    std::string_view const by = colon == std::string_view::npos ? "1" : text.substr(colon + 1);
    bool const multiplies = by.starts_with('x');
    auto const step = parse_count(by.substr(multiplies ? 1 : 0));
    if (!first || !last || !step || *first == 0 || *first > *last || *step < (multiplies ? 2 : 1)) {
        return {};
    }
    std::vector<std::uint64_t> values{*first};
    while (multiplies ? values.back() <= *last / *step : *last - values.back() >= *step) {
        if (values.size() == most_cases) {
            refuse_size(flag);
        }
        values.push_back(multiplies ? values.back() * *step : values.back() + *step);
    }
    return values;
}

/// Configurations with K = 1, of which only the shape counts.
std::vector<configuration> expand_sizes(std::vector<std::string> const& items) {
    std::vector<configuration> shapes;
    for (auto const& item : items) {
        std::string const text = lower_case(item);
        auto const lengths = expand_range("--sizes", text);
        for (auto const length : lengths) {
            shapes.push_back({1, {1, length, 1}, precision::f32});
        }
        if (lengths.empty()) {
            try {
                if (text.find_first_not_of("0123456789.x") != std::string::npos) {
                    throw usage_error(text);
                }
                problem const p = read_descriptor("scfo" + text, text).get();
                if (!fits_configuration(p) || p.is_empty()) {
                    throw usage_error(text);
                }
                shapes.push_back(to_configuration(p));
            } catch (usage_error const&) {
                throw usage_error(fmt::format("--sizes: {} is not a size; write e.g. 64, 32x32, "
                                              "16.64, 1..1024, 8..64:8 or 2..4096:x2",
                                              in_quotes(item)));
            }
        }
        if (shapes.size() > most_cases) {
            refuse_size("--sizes");
        }
    }
    return shapes;
}

struct batch {
    std::uint64_t amount;
    bool is_input_bytes; ///< Otherwise the amount is K itself.
};

std::optional<std::uint64_t> parse_bytes(std::string_view text) {
    int shift = 0;
    for (std::string_view const unit : {"kib", "mib", "gib"}) {
        shift += 10;
        if (text.ends_with(unit)) {
            auto const count = parse_count(text.substr(0, text.size() - unit.size()));
            if (count && *count > 0 && *count <= UINT64_MAX >> shift) {
                return *count << shift;
            }
        }
    }
    return std::nullopt;
}

std::vector<batch> expand_batches(std::vector<std::string> const& items) {
    std::vector<batch> batches;
    for (auto const& item : items) {
        std::string const text = lower_case(item);
        if (auto const bytes = parse_bytes(text)) {
            batches.push_back({*bytes, true});
            continue;
        }
        auto const counts = expand_range("--batches", text);
        if (counts.empty()) {
            throw usage_error(fmt::format("--batches: {} is not a batch; write e.g. 1000, "
                                          "1..65536:x4 or 64MiB",
                                          in_quotes(item)));
        }
        for (auto const count : counts) {
            batches.push_back({count, false});
        }
        if (batches.size() > most_cases) {
            refuse_size("--batches");
        }
    }
    return batches;
}

/// A transform without a shape: all that a descriptor's four letters say, and its axes' kind.
struct sort_of_transform {
    configuration cfg;
    transform_kind kind;
};

std::vector<sort_of_transform> expand_kinds(grid const& g) {
    using enum transform_type;
    using enum transform_kind;
    auto const types = choose<std::pair<transform_type, transform_kind>>("--types", g.types,
                                                                         {{"c2c", {c2c, fourier}},
                                                                          {"r2c", {r2c, fourier}},
                                                                          {"c2r", {c2r, fourier}},
                                                                          {"dct1", {r2c, dct1}},
                                                                          {"dct2", {r2c, dct2}},
                                                                          {"dct3", {r2c, dct3}},
                                                                          {"dct4", {r2c, dct4}},
                                                                          {"dst1", {r2c, dst1}},
                                                                          {"dst2", {r2c, dst2}},
                                                                          {"dst3", {r2c, dst3}},
                                                                          {"dst4", {r2c, dst4}}});
    auto const precisions = choose<precision>("--precisions", g.precisions,
                                              {{"single", precision::f32},
                                               {"double", precision::f64},
                                               {"f32", precision::f32},
                                               {"f64", precision::f64}});
    auto const directions =
        choose<direction>("--directions", g.directions,
                          {{"forward", direction::forward}, {"backward", direction::backward}});
    auto const placements =
        choose<placement>("--placements", g.placements,
                          {{"out", placement::out_of_place}, {"in", placement::in_place}});

    std::vector<sort_of_transform> kinds;
    for (auto const fp : precisions) {
        for (auto const& [type, kind] : types) {
            std::vector const implied{type == r2c ? direction::forward : direction::backward};
            for (auto const dir : type == c2c ? directions : implied) {
                for (auto const place : placements) {
                    kinds.push_back({{1, {1, 1, 1}, fp, dir, type}, kind});
                    kinds.back().cfg.placement = place;
                }
            }
        }
    }
    return kinds;
}

configuration combine(configuration cfg, configuration const& shape, batch const& b) {
    cfg.dim = shape.dim;
    cfg.shape = shape.shape;
    side_layout const one = input_layout(with_default_strides(cfg, "--sizes"));
    cfg.shape[cfg.dim + 1] =
        b.is_input_bytes ? std::max<std::size_t>(1, b.amount / (one.size() * one.element_size))
                         : b.amount;
    return with_default_strides(cfg, "--batches");
}

/// The real to complex transform's axes, as cosine or sine transforms.
problem as_series(configuration const& cfg, transform_kind kind) {
    problem p = to_problem(cfg);
    p.out.element.is_real = true;
    for (axis& a : std::span(p.axes).subspan(1, cfg.dim)) {
        a = {axis_role::transform, a.length, 0, 0, kind};
    }
    set_packed_strides(p, false);
    return p;
}

} // namespace

std::vector<sweep_case> expand_grid(grid const& g) {
    auto const kinds = expand_kinds(g);
    auto const shapes = expand_sizes(g.sizes);
    auto const batches = expand_batches(g.batches);
    if (kinds.size() * shapes.size() * batches.size() > most_cases) {
        refuse_size("--sizes");
    }
    std::vector<sweep_case> cases;
    for (auto const& [sort, kind] : kinds) {
        for (auto const& shape : shapes) {
            for (auto const& b : batches) {
                configuration const cfg = combine(sort, shape, b);
                if (kind == transform_kind::fourier) {
                    cases.push_back({cfg, "grid"});
                } else if (problem const p = as_series(cfg, kind);
                           p.period() > 0) { // No DCT-I has length 1.
                    cases.push_back({p, "grid"});
                }
            }
        }
    }
    return cases;
}

} // namespace fftrig::verify
