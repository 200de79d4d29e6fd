#include "runtime/kept_plans.hpp"

namespace fftrig {

bool kept_plans::keep(used_memory const& used) {
    std::lock_guard const lock(mutex_);
    auto const known = bytes_by_plan_.find(used.plan);
    bool const is_new = known == bytes_by_plan_.end();
    std::uint64_t const more = used.area_bytes + (is_new ? used.plan_bytes : 0);
    if (more + (is_new ? 0 : known->second) > most_bytes_of_a_plan || more + bytes_ > most_bytes) {
        return false;
    }
    bytes_by_plan_[used.plan] += more;
    bytes_ += more;
    return true;
}

} // namespace fftrig
