#pragma once

#include <array>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace fftrig {

/// Which mode is the fastest: the last in `row_major`, the first in `col_major`.
enum class layout { row_major, col_major };

/// The first `D` entries, with `fill` where there are too few.
template <std::size_t D, typename T, std::size_t Given>
constexpr std::array<T, D> fit_array(std::array<T, Given> const& values,
                                     typename std::array<T, D>::value_type fill = 0) {
    std::array<T, D> fitted{};
    for (std::size_t i = 0; i < D; ++i) {
        fitted[i] = i < Given ? values[i] : fill;
    }
    return fitted;
}

/// Turns the `D` indices of an element into its offset. Modes count from 0, in the order of the
/// shape, in either layout.
template <typename Index, unsigned D, layout L = layout::row_major>
class tensor_indexer {
  public:
    using multi_idx_t = std::array<Index, D>;

    constexpr tensor_indexer() = default;
    /// A packed tensor.
    constexpr tensor_indexer(multi_idx_t shape) : shape_(shape), stride_(packed(shape, 1)) {}
    constexpr tensor_indexer(multi_idx_t shape, multi_idx_t stride)
        : shape_(shape), stride_(stride) {}

    constexpr Index operator()(multi_idx_t const& indices) const {
        Index offset = 0;
        for (unsigned mode = 0; mode < D; ++mode) {
            offset += indices[mode] * stride_[mode];
        }
        return offset;
    }

    template <typename... Indices,
              typename = std::enable_if_t<sizeof...(Indices) == D &&
                                          (std::is_convertible_v<Indices, Index> && ...)>>
    constexpr Index operator()(Indices... indices) const {
        return (*this)(multi_idx_t{static_cast<Index>(indices)...});
    }

    [[nodiscard]] constexpr multi_idx_t shape() const { return shape_; }
    [[nodiscard]] constexpr Index shape(unsigned mode) const { return shape_[mode]; }
    [[nodiscard]] constexpr multi_idx_t stride() const { return stride_; }
    [[nodiscard]] constexpr Index stride(unsigned mode) const { return stride_[mode]; }
    static constexpr unsigned dim() { return D; }

    /// The elements to allocate, padding included: the slowest mode's extent times its stride, or
    /// more if the strides are permuted.
    [[nodiscard]] constexpr Index size() const {
        Index to_the_last = 1;
        for (unsigned mode = 0; mode < D; ++mode) {
            if (shape_[mode] == 0) {
                return 0;
            }
            to_the_last += (shape_[mode] - 1) * stride_[mode];
        }
        constexpr unsigned slowest = by_speed(D - 1, D);
        Index const padded = shape_[slowest] * stride_[slowest];
        return padded > to_the_last ? padded : to_the_last;
    }

    /// Whether the modes `From` to `To`, both included, follow one another without padding.
    template <unsigned From = 0, unsigned To = D - 1>
    [[nodiscard]] constexpr bool may_fuse() const {
        static_assert(From <= To && To < D, "the modes must be in order, and less than D");
        for (unsigned mode = From; mode < To; ++mode) {
            unsigned const faster = mode + by_speed(0, 2);
            unsigned const slower = mode + by_speed(1, 2);
            if (stride_[slower] != stride_[faster] * shape_[faster]) {
                return false;
            }
        }
        return true;
    }

    /// Views those modes as one. Throws `std::invalid_argument` unless `may_fuse`.
    template <unsigned From = 0, unsigned To = D - 1>
    [[nodiscard]] constexpr tensor_indexer<Index, D - (To - From), L> fused() const {
        if (!may_fuse<From, To>()) {
            throw std::invalid_argument("the modes " + std::to_string(From) + " to " +
                                        std::to_string(To) + " are not packed, so cannot be fused");
        }
        constexpr unsigned count = To - From + 1;
        Index extent = 1;
        for (unsigned mode = From; mode <= To; ++mode) {
            extent *= shape_[mode];
        }
        return {splice<count, 1>(shape_, From, {extent}),
                splice<count, 1>(stride_, From, {stride_[From + by_speed(0, count)]})};
    }

    /// Whether the mode exists, and its extent is the product of `parts`.
    template <std::size_t E>
    [[nodiscard]] constexpr bool may_reshape_mode(int mode,
                                                  std::array<Index, E> const& parts) const {
        Index extent = 1;
        for (Index const part : parts) {
            extent *= part;
        }
        return mode >= 0 && mode < static_cast<int>(D) && extent == shape_[mode];
    }

    /// Views one mode as several. Throws `std::invalid_argument` unless `may_reshape_mode`.
    template <std::size_t E>
    [[nodiscard]] constexpr tensor_indexer<Index, D + E - 1, L>
    reshaped_mode(int mode, std::array<Index, E> const& parts) const {
        if (!may_reshape_mode(mode, parts)) {
            throw std::invalid_argument("there is no mode " + std::to_string(mode) +
                                        " whose extent is the product of the new shape");
        }
        return {splice<1, E>(shape_, mode, parts),
                splice<1, E>(stride_, mode, packed(parts, stride_[mode]))};
    }

  private:
    /// Among `count` modes, the one that has `rank` faster than itself.
    static constexpr unsigned by_speed(unsigned rank, unsigned count) {
        return L == layout::col_major ? rank : count - 1 - rank;
    }

    template <std::size_t E>
    static constexpr std::array<Index, E> packed(std::array<Index, E> const& shape, Index step) {
        std::array<Index, E> stride{};
        for (unsigned rank = 0; rank < E; ++rank) {
            stride[by_speed(rank, E)] = step;
            step *= shape[by_speed(rank, E)];
        }
        return stride;
    }

    /// Replaces `Old` entries, from `first` on, with `New` others.
    template <std::size_t Old, std::size_t New>
    static constexpr std::array<Index, D + New - Old>
    splice(multi_idx_t const& values, std::size_t first, std::array<Index, New> const& others) {
        auto spliced = fit_array<D + New - Old>(values);
        for (std::size_t i = first; i < spliced.size(); ++i) {
            spliced[i] = i < first + New ? others[i - first] : values[i + Old - New];
        }
        return spliced;
    }

    multi_idx_t shape_{};
    multi_idx_t stride_{};
};

template <typename Index>
using vector_indexer = tensor_indexer<Index, 1>;
template <typename Index, layout L = layout::row_major>
using matrix_indexer = tensor_indexer<Index, 2, L>;

} // namespace fftrig
