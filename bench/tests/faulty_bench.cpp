// fftrig-bench with an fftrig that leaves its output unwritten, for test_sweep.py.

#include "bench/program.hpp"

namespace fftrig::bench {
namespace {

class idler final : public contender {
  public:
    explicit idler(problem const&) {}
    void execute() override {}
};

} // namespace
} // namespace fftrig::bench

int main(int argc, char** argv) {
    using namespace fftrig::bench;
    return run_program(argc, argv, {{{"fftrig", "idle", plan_with<idler>}}});
}
