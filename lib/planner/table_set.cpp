#include "planner/table_set.hpp"

#include <algorithm>
#include <bit>

namespace fftrig {

u64 table::size() const {
    switch (what) {
    case kind::twiddles:
        return numbers.size() * columns;
    case kind::split_roots:
        return columns + ceil_div(order, columns);
    case kind::chirp:
        return order;
    case kind::chirp_response:
    case kind::chirp_response_ahead:
    case kind::phases:
        return columns;
    case kind::bluestein_filter:
    case kind::rader_filter:
        return product(numbers);
    case kind::rader_slots:
        return ceil_div(order, 2);
    }
    return 0;
}

u64 table_set::add(table const& t) {
    auto const entry =
        static_cast<std::size_t>(std::find(entries_.begin(), entries_.end(), t) - entries_.begin());
    if (entry == entries_.size()) {
        entries_.push_back(t);
    }
    return offset(entry);
}

u64 table_set::offset(std::size_t entry) const {
    constexpr u64 cache_line = 16; // Elements.
    u64 sum = 0;
    for (std::size_t i = 0; i < entry; ++i) {
        sum += round_up(entries_[i].size(), cache_line);
    }
    return sum;
}

std::vector<u64> tabulated_powers(u64 count, u64 base) {
    std::vector<u64> powers;
    for (u64 place = 1; place < count; place *= base) {
        for (u64 k = place; k < std::min(count, place * base); k += place) {
            powers.push_back(k);
        }
    }
    return powers;
}

u64 root_table_columns(u64 order) {
    return u64{1} << (std::bit_width(order) / 2);
}

} // namespace fftrig
