#include "fftrig/parser.hpp"

#include "core/device_limits.hpp"
#include "core/text.hpp"

#include <charconv>
#include <stdexcept>

namespace fftrig {

namespace {

class scanner {
  public:
    explicit scanner(std::string_view text) : text_(text) {}

    /// `example` is what would have worked.
    [[noreturn]] void fail(std::string_view expected, std::string_view example) const {
        std::string const place =
            at_ == text_.size() ? concat("ends where ", expected, " should follow")
                                : concat("has '", printable(text_.substr(at_, 1)), "' at column ",
                                         at_ + 1, " where ", expected, " should follow");
        throw std::runtime_error(
            concat('\'', printable(text_), "' ", place, "; write e.g. ", example));
    }

    /// Letters match in either case.
    bool accept(std::string_view word) {
        if (text_.size() - at_ < word.size()) {
            return false;
        }
        for (std::size_t i = 0; i < word.size(); ++i) {
            char const c = text_[at_ + i];
            if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != word[i]) {
                return false;
            }
        }
        at_ += word.size();
        return true;
    }

    std::size_t number(std::string_view what, std::string_view example) {
        std::size_t value = 0;
        auto const [end, error] =
            std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
        if (error == std::errc::result_out_of_range) {
            fail(concat(what, " below 2^64"), example);
        }
        if (error != std::errc{}) {
            fail(what, example);
        }
        at_ = static_cast<std::size_t>(end - text_.data());
        return value;
    }

    void skip_spaces() {
        while (accept(" ") || accept("\t")) {
        }
    }

    [[nodiscard]] bool at_end() const { return at_ == text_.size(); }

  private:
    static std::string printable(std::string_view text) {
        constexpr std::size_t longest = 200;
        std::string shown;
        for (char const c : text.substr(0, longest)) {
            auto const byte = static_cast<unsigned char>(c);
            constexpr std::string_view hex = "0123456789abcdef";
            shown += byte >= ' ' && byte < 127 ? concat(c)
                                               : concat("\\x", hex[byte / 16], hex[byte % 16]);
        }
        return text.size() > longest ? shown + "..." : shown;
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

constexpr std::string_view plain_example = "scfo64*1000";

bool is_first_of(scanner& in, std::string_view first, std::string_view second,
                 std::string_view expected) {
    if (in.accept(first)) {
        return true;
    }
    if (!in.accept(second)) {
        in.fail(expected, plain_example);
    }
    return false;
}

void read_shape(scanner& in, configuration& cfg) {
    cfg.dim = 1;
    cfg.shape = {1, in.number("a length", plain_example)};
    if (in.accept(".")) {
        cfg.shape = {cfg.shape[1], in.number("a length", "scfo16.64*1000")};
    }
    while (cfg.dim < max_fft_dim && in.accept("x")) {
        cfg.shape[++cfg.dim] = in.number("a length", "scfo64x64*1000");
    }
    cfg.shape[cfg.dim + 1] = in.accept("*") ? in.number("a batch count", plain_example) : 1;
}

tensor_extents read_strides(scanner& in, unsigned dim) {
    constexpr std::string_view example = "scfo16*32i1,1,20o1,2,32";
    tensor_extents stride = {};
    for (unsigned i = 0; i < dim + 2; ++i) {
        std::string const what = concat("stride ", i + 1, " of ", dim + 2);
        if (i > 0 && !in.accept(",")) {
            in.fail(concat("a comma and ", what), example);
        }
        stride[i] = in.number(what, example);
    }
    return stride;
}

} // namespace

configuration parse_fft_descriptor(std::string_view text) {
    scanner in(text);
    bool const single = is_first_of(in, "s", "d", "s (single) or d (double)");
    bool const complex = is_first_of(in, "c", "r", "c (complex) or r (real)");
    bool const forward = is_first_of(in, "f", "b", "f (forward) or b (backward)");
    bool const inplace = is_first_of(in, "i", "o", "i (in place) or o (out of place)");

    configuration cfg = {1, {}, single ? precision::f32 : precision::f64};
    cfg.dir = forward ? direction::forward : direction::backward;
    if (!complex) {
        cfg.type = forward ? transform_type::r2c : transform_type::c2r;
    }
    cfg.placement = inplace ? placement::in_place : placement::out_of_place;
    read_shape(in, cfg);
    cfg.set_strides_default(inplace);
    if (in.accept("i")) {
        cfg.istride = read_strides(in, cfg.dim);
    }
    if (in.accept("o")) {
        cfg.ostride = read_strides(in, cfg.dim);
    }
    if (!in.at_end()) {
        in.fail("nothing more", "drbo4.5x6*7, with at most three lengths");
    }
    return cfg;
}

device_info parse_device_info(std::string_view text) {
    constexpr std::string_view example = "{1024, {16, 32}, 131072, gpu}";
    scanner in(text);
    auto const accept = [&](std::string_view word) {
        in.skip_spaces();
        return in.accept(word);
    };
    auto const expect = [&](std::string_view word) {
        if (!accept(word)) {
            in.fail(concat('\'', word, '\''), example);
        }
    };
    auto const number = [&](std::string_view what) {
        in.skip_spaces();
        return in.number(what, example);
    };

    device_info info;
    expect("{");
    info.max_work_group_size = number("the largest work group's size");
    expect(",");
    expect("{");
    if (!accept("}")) {
        do {
            info.subgroup_sizes.push_back(number("a sub-group size"));
        } while (accept(","));
        expect("}");
    }
    expect(",");
    info.local_memory_size = number("the bytes of local memory");
    if (accept(",")) {
        if (accept("cpu")) {
            info.type = device_type::cpu;
        } else if (accept("custom")) {
            info.type = device_type::custom;
        } else if (!accept("gpu")) {
            in.fail("gpu, cpu or custom", example);
        }
        if (accept(",")) {
            info.handover_cache_size = number("the bytes of cache");
        }
    }
    expect("}");
    in.skip_spaces();
    if (!in.at_end()) {
        in.fail("nothing more", example);
    }
    require_plausible(info);
    return info;
}

} // namespace fftrig
