#include "bench/measure/launching.hpp"

#include "harness/cases/words.hpp"
#include "harness/usage_error.hpp"

#include <algorithm>
#include <map>

namespace fftrig::bench {
namespace {

class replayed final : public contender {
  public:
    replayed(std::unique_ptr<contender> plan, verify::device& dev)
        : plan_(std::move(plan)), device_(dev) {}

    void execute() override { graph_of(1)(); }
    void deliver() override { plan_->deliver(); }

    double time(verify::timer& clock, std::size_t count, routine const& around) override {
        if (!around.empty()) {
            return contender::time(clock, count, around);
        }
        // So many to a graph that the cost of launching it no longer shows.
        constexpr std::size_t most_in_a_graph = 32;
        std::vector<std::function<void()> const*> replays;
        for (std::size_t done = 0; done < count; done += most_in_a_graph) {
            replays.push_back(&graph_of(std::min(count - done, most_in_a_graph)));
        }
        (*replays.back())(); // Untimed, as in a stream.
        clock.start_timer();
        std::ranges::for_each(replays, [](auto const* replay) { (*replay)(); });
        clock.stop_timer();
        return clock.take_timed_seconds();
    }

  private:
    std::function<void()> const& graph_of(std::size_t executions) {
        std::function<void()>& replay = graphs_[executions];
        if (!replay) {
            replay = device_.capture([&] {
                for (std::size_t i = 0; i < executions; ++i) {
                    plan_->execute();
                }
            });
        }
        return replay;
    }

    std::unique_ptr<contender> plan_;
    verify::device& device_;
    std::map<std::size_t, std::function<void()>> graphs_;
};

} // namespace

char const* to_string(launching how) {
    return how == launching::stream ? "stream" : "graph";
}

launching parse_launching(std::string_view name) {
    for (launching const how : {launching::stream, launching::graph}) {
        if (lower_case(name) == to_string(how)) {
            return how;
        }
    }
    throw verify::usage_error("--launch: " + in_quotes(name) + " is not stream or graph");
}

std::unique_ptr<contender> launched(launching how, std::unique_ptr<contender> plan,
                                    verify::device& dev) {
    return how == launching::stream ? std::move(plan)
                                    : std::make_unique<replayed>(std::move(plan), dev);
}

} // namespace fftrig::bench
