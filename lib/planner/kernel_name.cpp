#include "core/hash.hpp"
#include "core/text.hpp"
#include "planner/kernel.hpp"

#include <array>
#include <charconv>

namespace fftrig {

namespace {

/// Writes out every field. Each struct is taken apart by a structured binding, so a new field does
/// not compile until it is part of the name.
class fingerprint {
  public:
    template <typename... Fields>
    void add_all(Fields const&... fields) {
        (add(fields), ...);
    }

    [[nodiscard]] std::string const& text() const { return text_; }

  private:
    template <typename T>
    requires std::is_scalar_v<T>
    void add(T value) {
        if constexpr (std::is_floating_point_v<T>) {
            append_text(text_, value);
        } else {
            append_text(text_, static_cast<std::int64_t>(value));
        }
        text_ += ',';
    }
    template <typename T>
    void add(std::vector<T> const& items) {
        add(items.size());
        for (T const& item : items) {
            add(item);
        }
    }
    void add(std::string const& s) {
        add(s.size());
        text_ += s;
    }
    void add(weights const& w) {
        auto const& [a, b, c, d] = w;
        add_all(a, b, c, d);
    }
    void add(dimension const& dim) {
        auto const& [a, b, c, d, e, f, g, h, i] = dim;
        add_all(a, b, c, d, e, f, g, h, i);
    }
    void add(view const& v) {
        auto const& [a, b, c, d, e, f, g, h, i, j, k, l] = v;
        add_all(a, b, c, d, e, f, g, h, i, j, k, l);
    }
    void add(pass const& p) {
        auto const& [a, b, c, d, e, f, g, h, i, j] = p;
        add_all(a, b, c, d, e, f, g, h, i, j);
    }
    void add(mode const& m) {
        auto const& [a, b, c, d, e, f, g, h, i, j, k, l] = m;
        add_all(a, b, c, d, e, f, g, h, i, j, k, l);
    }
    void add(job_digit const& digit) {
        auto const& [a, b, c, d] = digit;
        add_all(a, b, c, d);
    }
    void add(stage const& s) {
        auto const& [a, b, c, d, e, f, g] = s;
        add_all(a, b, c, d, e, f, g);
    }
    void add(table_set const& /*tables*/) {} // The code sees their offsets, which stand elsewhere.
    void add(kernel const& whole) {
        auto const& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = whole;
        add_all(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
    }

    std::string text_;
};

} // namespace

std::string kernel_name(kernel const& k) {
    fingerprint print;
    print.add_all(std::string(FFTRIG_GENERATOR_DIGEST), k);
    std::array<char, 16> hex{};
    char* const end =
        std::to_chars(hex.data(), hex.data() + hex.size(), stable_hash(print.text()), 16).ptr;

    std::vector<u64> lengths;
    for (dimension const& d : k.problem.dimensions) {
        if (d.role == role::transform) {
            lengths.push_back(d.extent);
        }
    }
    return concat("fftrig_", to_string(k.problem.type),
                  k.problem.fp == precision::f32 ? "_s" : "_d", join(lengths, "x"), '_',
                  std::string(hex.data(), end));
}

} // namespace fftrig
