#pragma once

#include "bench/measure/peak_flops.hpp"
#include "bench/sweep/record.hpp"
#include "bench/sweep/results_place.hpp"

#include <chrono>
#include <map>
#include <mutex>

namespace fftrig::bench {

struct run_context {
    verify::device_description device;
    std::vector<library> libraries;
    std::size_t jobs;
    std::size_t planned_cases;
    timing_mode mode = {};
    std::string shard = {};     ///< Such as `2/4`, or empty.
    std::string selection = {}; ///< The fingerprint of the whole sweep.
};

/// Times that are not those of a race, such as a plan's.
struct measurement {
    std::string name;
    verify::outcome outcome;
    std::vector<double> seconds = {};
    std::map<std::string, std::string> labels = {};
    std::map<std::string, double> counters = {};
};

/// The file of docs/results-format.md. It is replaced atomically, and so is valid at every moment.
/// Threads may share it. Failures to write are `usage_error`s.
class results_file {
  public:
    /// Writes the file, with no cases yet.
    results_file(std::string path, run_context const& context);

    void set_peak_flops(peak_flops const& peak);
    /// Saves too, unless the file has grown so large that saving would slow the sweep.
    void add(case_record const& record);
    /// A case that holds only these, with the labels and counters as keys of its results.
    void add(std::string const& name, std::vector<measurement> const& results);
    /// Saves for the last time, and says where if the sweep is not whole.
    void close();

  private:
    [[nodiscard]] std::string text() const;
    void save();

    results_place place_;
    std::size_t cases_left_;
    bool has_verdict_ = false; ///< Some library could run some case, rightly or not.
    std::mutex mutex_;
    // Kept as JSON text, so that a save is a plain write.
    std::string context_;
    std::string rows_;
    std::string cases_;
    std::size_t benchmarks_ = 0;
    std::chrono::steady_clock::time_point next_save_;
    bool closed_ = false;
};

} // namespace fftrig::bench
