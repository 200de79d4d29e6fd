#include "runtime/work_areas.hpp"

#include <algorithm>

namespace fftrig {

work_areas::loan work_areas::lend(queue::identity const& user) {
    std::unique_lock lock(mutex_);
    auto found = std::ranges::find(areas_, user, [](auto const& area) { return area->user; });
    if (found == areas_.end()) {
        found = std::ranges::find_if(areas_, [](std::shared_ptr<work_area> const& area) {
            std::unique_lock const unlent(area->mutex, std::try_to_lock);
            return unlent && area.use_count() == 1 &&
                   (!area->last_use || area->last_use->is_done());
        });
    }
    std::shared_ptr<work_area> const area =
        found != areas_.end() ? *found : areas_.emplace_back(std::make_shared<work_area>());
    area->user = user;
    lock.unlock();
    return {area, std::unique_lock(area->mutex)};
}

} // namespace fftrig
