#include "core/overlap.hpp"

#include <algorithm>

namespace fftrig {

namespace {

using i64 = std::int64_t;

/// Asks whether a distance is a sum of multiples of strides, each between two bounds.
class distance_search {
  public:
    explicit distance_search(i64 most_steps) : steps_left_(most_steps) {}

    /// Allows from `least` to `most` times the stride.
    void allow(i64 stride, i64 least, i64 most) {
        if (stride == 0 || least == most) {
            return;
        }
        auto place = std::ranges::lower_bound(moves_, stride, {}, &move::stride);
        if (place == moves_.end() || place->stride != stride) {
            place = moves_.insert(place, {stride, 0});
        }
        place->count += most - least;
        start_ += least * stride;
        reach_ += (most - least) * stride;
    }

    overlap run(i64 distance) {
        if (reaches(moves_.size(), reach_, distance - start_)) {
            return overlap::found;
        }
        return steps_left_ < 0 ? overlap::undecided : overlap::none;
    }

  private:
    struct move {
        i64 stride;
        i64 count;
    };

    /// The first `level` moves go as far as `reach` together.
    bool reaches(std::size_t level, i64 reach, i64 distance) {
        if (level == 0 || distance < 0 || distance > reach) {
            return distance == 0;
        }
        auto const [stride, count] = moves_[level - 1];
        i64 const below = reach - stride * count;
        for (i64 n = std::min(count, distance / stride);
             n >= 0 && distance - n * stride <= below && --steps_left_ >= 0; --n) {
            if (reaches(level - 1, below, distance - n * stride)) {
                return true;
            }
        }
        return false;
    }

    std::vector<move> moves_; ///< By rising stride.
    i64 start_ = 0;
    i64 reach_ = 0;
    i64 steps_left_;
};

} // namespace

overlap find_overlap(storage const& data) {
    std::vector<stored_axis> axes = data.axes;
    std::erase_if(axes, [](stored_axis const& a) { return a.extent <= 1; });
    for (stored_axis& a : axes) {
        a.stride = std::abs(a.stride);
    }
    std::ranges::sort(axes, {}, &stored_axis::stride);
    // Two elements collide if the axes of smaller stride can undo some steps along the next.
    distance_search below(20'000'000);
    i64 reach = 0;
    for (auto const [extent, stride] : axes) {
        auto const last = static_cast<i64>(extent - 1);
        for (i64 steps = 1; steps <= last && steps * stride <= reach; ++steps) {
            if (overlap const found = below.run(steps * stride); found != overlap::none) {
                return found;
            }
        }
        below.allow(stride, -last, last);
        reach += last * stride;
    }
    return overlap::none;
}

overlap find_overlap(storage const& a, storage const& b, i64 distance) {
    distance_search search(10'000); // It runs in `execute`.
    for (storage const* const each : {&a, &b}) {
        auto const allow = [&](i64 stride, u64 extent) {
            auto const last = static_cast<i64>(extent - 1);
            search.allow(stride, each == &a ? 0 : -last, each == &a ? last : 0);
        };
        allow(1, each->element.bytes());
        for (auto const [extent, stride] : each->axes) {
            allow(extent > 1 ? std::abs(stride) * static_cast<i64>(each->element.bytes()) : 0,
                  extent);
        }
    }
    return search.run(distance);
}

} // namespace fftrig
