#pragma once

#include "bench/measure/device_copy.hpp"
#include "bench/measure/launching.hpp"
#include "bench/measure/nvml.hpp"
#include "bench/measure/residency.hpp"
#include "harness/process/worker.hpp"
#include "verify/check/verifier.hpp"

#include <map>
#include <optional>

namespace fftrig::bench {

/// Times that differ in either of these are never compared.
struct timing_mode {
    residency where = residency::warm;
    launching how = launching::stream;
};

/// What a process keeps from one case to the next.
struct track {
    track(std::string const& device_id, timing_mode mode);

    verify::verifier verifier;
    device_copier copier;
    timing_mode mode;
    std::optional<cache_sweeper> sweeper; ///< Only for cold data.
};

/// One case, ready to be timed: each library has planned it and been judged, on the same buffers.
class race {
  public:
    /// Announces each library before it calls it. Errors other than a refusal are thrown.
    race(track& on, any_transform const& transform, std::vector<library> const& libraries,
         verify::announcer const& announce);
    race(race const&) = delete;
    race& operator=(race const&) = delete;

    /// Of a library or of the copy.
    [[nodiscard]] verify::outcome const& outcome_of(std::string const& name) const {
        return outcomes_.at(name);
    }
    /// The copy and the libraries that are `ok`.
    [[nodiscard]] std::vector<std::string> starters() const;

    /// The seconds that a starter takes for `count` executions.
    double time(std::string const& name, std::size_t count);
    /// The joules of one execution, back to back. Empty if the input would have to be restored,
    /// which the counter could not leave out.
    std::optional<double> energy(std::string const& name, nvml_device const& gpu);

  private:
    void set_up_routine(track const& on, any_transform const& transform);
    void enter(library const& l, problem const& p, launching how);

    verify::device& device_;
    std::optional<verify::trial> trial_;
    verify::buffer pristine_input_; ///< Also the copy's source.
    bool input_needs_restoring_ = false;
    bool has_host_threads_ = false;
    std::string last_timed_;
    std::vector<std::byte> host_input_;
    std::vector<std::byte> host_output_;
    routine routine_;
    std::map<std::string, verify::outcome> outcomes_;
    std::map<std::string, std::unique_ptr<contender>> starters_;
};

} // namespace fftrig::bench
