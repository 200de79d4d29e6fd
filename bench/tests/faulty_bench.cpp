// fftrig-bench with libraries that go wrong in every way, for test_sweep.py. Each is FFTW, apart
// from its fault on transforms of 13 points.

#include "bench/program.hpp"

#include <fftrig/bad_configuration.hpp>

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace fftrig::bench {
namespace {

using planner = std::function<std::unique_ptr<contender>(problem const&)>;

class idler final : public contender {
  public:
    explicit idler(problem const&) {}
    void execute() override {}
};

/// Passes verification, and dies when it is timed.
class late_crasher final : public contender {
  public:
    explicit late_crasher(problem const& p) : real_(fftw_library().plan(p)) {}
    void execute() override { real_->execute(); }
    double time(verify::timer&, std::size_t, routine const&) override {
        return std::raise(SIGKILL);
    }

  private:
    std::unique_ptr<contender> real_;
};

library faulty(char const* name, planner const& fault) {
    library l = fftw_library();
    l.name = name;
    l.plan = [fault, healthy = l.plan](problem const& p) {
        return p.cfg.shape[1] == 13 ? fault(p) : healthy(p);
    };
    return l;
}

library misplanning(char const* name, std::function<void()> const& fault) {
    return faulty(name, [fault](problem const&) {
        fault();
        return nullptr;
    });
}

std::vector<library> faulty_libraries() {
    return {fftw_library(),
            faulty("fftrig", plan_with<idler>),
            faulty("idle", plan_with<idler>),
            faulty("late", plan_with<late_crasher>),
            misplanning("crash", [] { std::abort(); }),
            misplanning("greedy", [] { throw std::bad_alloc(); }),
            misplanning("picky", [] { throw bad_configuration("not <13> \"\xff\""); }),
            misplanning("hang", [] {
                std::fputs("hanging\n", stderr);
                pause();
            })};
}

} // namespace
} // namespace fftrig::bench

int main(int argc, char** argv) {
    return fftrig::bench::run_program(argc, argv, fftrig::bench::faulty_libraries());
}
