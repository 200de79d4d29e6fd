#include "bench/libraries/library.hpp"

namespace fftrig::bench {
namespace {

class fftrig_contender final : public contender {
  public:
    explicit fftrig_contender(problem const& p)
        : problem_(p),
          plan_(p.device.make_plan(p.transform, {.cache = p.cache, .profile = p.profile})) {
        plan_->set_filter(p.filter);
    }

    void execute() override { plan_->execute(problem_.input, problem_.output); }

  private:
    problem problem_;
    std::unique_ptr<verify::device_plan> plan_;
};

} // namespace

library fftrig_library() {
    return {"fftrig", FFTRIG_VERSION, plan_with<fftrig_contender>};
}

} // namespace fftrig::bench
