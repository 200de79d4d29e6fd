#include "core/overlap.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

namespace fftrig {

namespace {

struct axis {
    std::int64_t stride;
    std::int64_t last;  ///< The largest index.
    std::int64_t reach; ///< How far all axes of smaller stride can move together.
};

/// Looks for index differences, not all zero, that leave the address unchanged.
class collision_search {
  public:
    explicit collision_search(std::vector<axis> axes) : axes_(std::move(axes)) {}

    overlap run() {
        for (std::size_t top = 1; top < axes_.size(); ++top) {
            axis const& a = axes_[top];
            for (std::int64_t d = 1; d <= std::min(a.last, a.reach / a.stride); ++d) {
                if (can_move(top - 1, d * a.stride)) {
                    return overlap::found;
                }
                if (steps_left_ < 0) {
                    return overlap::undecided;
                }
            }
        }
        return overlap::none;
    }

  private:
    /// Whether the axes up to `level` can move by exactly `distance`.
    bool can_move(std::size_t level, std::int64_t distance) {
        --steps_left_;
        axis const& a = axes_[level];
        if (level == 0) {
            return distance % a.stride == 0 && std::abs(distance / a.stride) <= a.last;
        }
        std::int64_t const first = std::max(-a.last, (distance - a.reach) / a.stride);
        std::int64_t const last = std::min(a.last, (distance + a.reach) / a.stride);
        for (std::int64_t d = first; d <= last && steps_left_ >= 0; ++d) {
            if (can_move(level - 1, distance - d * a.stride)) {
                return true;
            }
        }
        return false;
    }

    std::vector<axis> axes_;
    std::int64_t steps_left_ = 20'000'000;
};

} // namespace

overlap find_overlap(side_layout const& side) {
    std::vector<axis> axes;
    for (unsigned i = 0; i < side.rank; ++i) {
        if (side.shape[i] > 1) {
            if (side.stride[i] == 0) {
                return overlap::found;
            }
            axes.push_back({static_cast<std::int64_t>(side.stride[i]),
                            static_cast<std::int64_t>(side.shape[i] - 1), 0});
        }
    }
    std::sort(axes.begin(), axes.end(),
              [](axis const& a, axis const& b) { return a.stride < b.stride; });
    for (std::size_t i = 1; i < axes.size(); ++i) {
        axes[i].reach = axes[i - 1].reach + axes[i - 1].last * axes[i - 1].stride;
    }
    return collision_search(std::move(axes)).run();
}

} // namespace fftrig
