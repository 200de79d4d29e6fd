#include "codegen/lane_access.hpp"

#include "codegen/dialect.hpp"
#include "core/text.hpp"

namespace fftrig {

lane_access::lane_access(ir::function const& f, ir::address const& at, std::string pointer,
                         std::string last_lane)
    : real_(real_type_name(f.fp)), lanes_(f.lanes), parts_(at.element == ir::type::complex ? 2 : 1),
      stride_(at.lane_stride), pointer_(std::move(pointer)), last_lane_(std::move(last_lane)),
      contiguous_(stride_ == 1 && last_lane_.empty()) {}

/// Declares `p`, which points to the first lane's reals, and `t`, which holds them as memory does.
std::string lane_access::opening() const {
    return concat("{ global ", real_, "* p = (global ", real_, "*)(", pointer_, "); ", real_,
                  lanes_ * parts_, " t; ");
}

std::string lane_access::place(std::uint64_t lane) const {
    if (lane == 0 || last_lane_.empty()) {
        return concat("p + ", lane * stride_ * parts_);
    }
    return concat("p + min(", lane, "u, ", last_lane_, ") * ", stride_ * parts_, "UL");
}

std::string lane_access::gather(std::string const& target) const {
    std::vector<std::string> elements;
    elements.reserve(lanes_);
    for (std::uint64_t lane = 0; lane < lanes_; ++lane) {
        elements.push_back(concat(parts_ == 2 ? "vload2(0, " : "*(", place(lane), ')'));
    }
    std::string const vector = concat('(', real_, lanes_ * parts_, ')');
    return concat(opening(), "t = ",
                  contiguous_ ? concat("vload", lanes_ * parts_, "(0, p)")
                              : concat(vector, '(', join(elements, ", "), ')'),
                  "; ", target, " = ", parts_ == 2 ? vector + "(t.even, t.odd)" : "t", "; }");
}

std::string lane_access::scatter(std::string const& value) const {
    std::string text = concat(opening(), "t = ", value, "; ");
    if (parts_ == 2) {
        text += concat(real_, lanes_, " re = t.lo, im = t.hi; t.even = re; t.odd = im; ");
    }
    if (contiguous_) {
        return concat(text, "vstore", lanes_ * parts_, "(t, 0, p); }");
    }
    constexpr std::string_view hex = "0123456789abcdef";
    for (std::uint64_t lane = 0; lane < lanes_; ++lane) {
        text += parts_ == 2
                    ? concat("vstore2(t.s", hex.substr(2 * lane, 2), ", 0, ", place(lane), "); ")
                    : concat("*(", place(lane), ") = t.s", hex[lane], "; ");
    }
    return text + '}';
}

} // namespace fftrig
