#include "bench/sweep/results_file.hpp"

#include "bench/measure/commit.hpp"
#include "bench/measure/workload.hpp"
#include "harness/cases/numpy_spelling.hpp"
#include "harness/process/message.hpp"
#include "runtime/cores.hpp"
#include "verify/check/error_bound.hpp"

#include <fmt/chrono.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <ctime>
#include <utility>

namespace fftrig::bench {
namespace {

using json = nlohmann::ordered_json;

constexpr int format_version = 1;
constexpr int work_per_save = 20; // Saving takes at most a twentieth of a sweep's time.

/// A driver's log need not be UTF-8.
std::string to_text(json const& value, int indent = -1) {
    return value.dump(indent, ' ', false, json::error_handler_t::replace);
}

void append(std::string& list, json const& item) {
    list.append(list.empty() ? "" : ",\n").append(to_text(item));
}

std::string host_name() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

json to_json(run_context const& c) {
    char const* const tuning = std::getenv("FFTRIG_TUNING");
    json versions = json::object();
    json adapters = json::object();
    for (auto const& l : c.libraries) {
        versions[l.name] = l.version;
        if (!l.adapter.empty()) {
            adapters[l.name] = l.adapter;
        }
    }
    return {{"date", fmt::format("{:%FT%T}+00:00", fmt::gmtime(std::time(nullptr)))},
            {"host_name", host_name()},
            {"executable", program_invocation_short_name},
            {"num_cpus", usable_cores()},
            {"mhz_per_cpu", std::lround(cpu_megahertz())},
            {"library_build_type", FFTRIG_BUILD_TYPE},
            {"format_version", format_version},
            {"commit", built_commit()},
            {"device", c.device.name},
            {"device_id", c.device.id},
            {"driver", c.device.driver},
            {"device_type", c.device.type_name()},
            {"device_info", c.device.info.to_string()},
            {"device_memory_bytes", c.device.memory_bytes},
            {"device_cache_bytes", c.device.cache_bytes},
            {"libraries", versions},
            {"adapters", adapters},
            {"jobs", c.jobs},
            {"planned_cases", c.planned_cases},
            {"residency", to_string(c.mode.where)},
            {"launch", to_string(c.mode.how)},
            {"tuning", tuning != nullptr ? tuning : ""},
            {"shard", c.shard},
            {"selection", c.selection}};
}

json to_json(library_record const& r, any_transform const& transform) {
    return {{"library", r.entrant->name},
            {"status", to_string(r.outcome.status)},
            {"reason", r.outcome.reason},
            {"benchmark", benchmark_name(r.entrant->name, transform)},
            {"rel_l2_error", r.outcome.error},
            {"plan_cold_s", r.planning ? json(r.planning->cold_s) : json()},
            {"plan_cached_s", r.planning ? json(r.planning->cached_s) : json()},
            {"energy_j", r.energy_j}};
}

json to_json(case_record const& record) {
    any_transform const& transform = record.subject.transform;
    auto const& p = transform.get();
    auto const numpy = verify::to_numpy(p);
    json results = json::array();
    for (auto const& r : record.libraries) {
        results.push_back(to_json(r, transform));
    }
    json const copy{{"benchmark", benchmark_name(copy_name, transform)},
                    {"bytes", bytes_copied(transform)}};
    return {{"descriptor", transform.to_string()},
            {"family", record.subject.family},
            {"calls", record.subject.calls},
            {"type", fmt::format("{}2{}", p.in.element.is_real ? 'r' : 'c',
                                 p.out.element.is_real ? 'r' : 'c')},
            {"precision", p.compute == precision::f32 ? "single" : "double"},
            {"direction", p.sign < 0 ? "forward" : "backward"},
            {"placement", p.placement == placement::in_place ? "in_place" : "out_of_place"},
            {"lengths", p.lengths()},
            {"m", p.axes.front().length},
            {"k", p.batch_count()},
            {"points", p.points()},
            {"batch", batch_size(transform)},
            {"bytes", bytes_moved(transform)},
            {"flops", nominal_flops(transform)},
            {"error_bound", verify::error_bound(transform)},
            {"numpy",
             {{"function", numpy.function},
              {"shape", numpy.shape},
              {"dtype", numpy.dtype},
              {"axes", numpy.axes},
              {"text", numpy.text}}},
            {"copy", record.samples.empty() ? json() : copy},
            {"clock_mhz", record.surroundings.clock_mhz},
            {"free_memory_bytes", record.surroundings.free_memory_bytes},
            {"throttling", record.surroundings.throttling},
            {"disturbed", record.surroundings.disturbance},
            {"retries", record.retries},
            {"results", results}};
}

/// Google Benchmark's rows for the repetitions of one benchmark.
json to_rows(std::string const& name, std::size_t family, std::vector<sample> const& samples) {
    json rows = json::array();
    for (auto const& s : samples) {
        rows.push_back({{"name", name},
                        {"family_index", family},
                        {"per_family_instance_index", 0},
                        {"run_name", name},
                        {"run_type", "iteration"},
                        {"repetitions", samples.size()},
                        {"repetition_index", rows.size()},
                        {"threads", 1},
                        {"iterations", s.iterations},
                        {"real_time", s.device_s * 1e6},
                        {"cpu_time", s.host_cpu_s * 1e6},
                        {"time_unit", "us"}});
    }
    return rows;
}

void mark_as_error(json& row, verify::outcome const& outcome) {
    row["error_occurred"] = true;
    row["error_message"] = to_string(outcome.status) + (": " + outcome.reason);
}

} // namespace

results_file::results_file(std::string path, run_context const& context)
    : place_(std::move(path)), cases_left_(context.planned_cases),
      context_(to_text(to_json(context), 1)) {
    save();
}

void results_file::set_peak_flops(peak_flops const& peak) {
    std::lock_guard const lock(mutex_);
    json context = json::parse(context_);
    context["peak_flops_single"] = peak.in_single;
    context["peak_flops_double"] = peak.in_double;
    context_ = to_text(context, 1);
}

void results_file::add(case_record const& record) {
    std::lock_guard const lock(mutex_);
    any_transform const& transform = record.subject.transform;
    auto const add_samples_of = [&](std::string const& starter) {
        auto const samples = record.samples_of(starter);
        for (auto const& row : to_rows(benchmark_name(starter, transform), benchmarks_, samples)) {
            append(rows_, row);
        }
        benchmarks_ += samples.empty() ? 0 : 1;
    };
    add_samples_of(copy_name);
    has_verdict_ |= record.libraries.empty(); // Only the copy was asked for.
    for (auto const& r : record.libraries) {
        add_samples_of(r.entrant->name);
        has_verdict_ |= r.outcome.status != verify::status::unsupported;
        if (r.is_faulty()) {
            json row =
                to_rows(benchmark_name(r.entrant->name, transform), benchmarks_++, {sample{}})[0];
            mark_as_error(row, r.outcome);
            append(rows_, row);
        }
    }
    append(cases_, to_json(record));
    --cases_left_;
    if (!closed_ && std::chrono::steady_clock::now() >= next_save_) {
        save();
    }
}

void results_file::add(std::string const& name, std::vector<measurement> const& results) {
    std::lock_guard const lock(mutex_);
    json list = json::array();
    for (measurement const& m : results) {
        bool const is_faulty = m.outcome.is_faulty();
        has_verdict_ |= m.outcome.status != verify::status::unsupported;
        std::vector<sample> samples(is_faulty ? 1 : 0);
        for (double const seconds : m.seconds) {
            samples.push_back({m.name, 1, seconds, seconds});
        }
        for (json row : to_rows(m.name, benchmarks_, samples)) {
            if (is_faulty) {
                mark_as_error(row, m.outcome);
            }
            append(rows_, row);
        }
        benchmarks_ += samples.empty() ? 0 : 1;
        list.push_back({{"benchmark", m.name},
                        {"status", to_string(m.outcome.status)},
                        {"reason", m.outcome.reason}});
        list.back().update(json(m.labels));
        list.back().update(json(m.counters));
    }
    append(cases_, {{"name", name}, {"results", list}});
    --cases_left_;
    if (!closed_ && std::chrono::steady_clock::now() >= next_save_) {
        save();
    }
}

void results_file::close() {
    std::lock_guard const lock(mutex_);
    if (!std::exchange(closed_, true)) {
        place_.finish(text(), cases_left_ != 0 ? "interrupted"
                              : has_verdict_   ? ""
                                               : "nothing could run");
    }
}

std::string results_file::text() const {
    return "{\"context\": " + context_ + ",\n\"benchmarks\": [\n" + rows_ + "\n],\n\"cases\": [\n" +
           cases_ + "\n]}\n";
}

void results_file::save() {
    auto const start = std::chrono::steady_clock::now();
    place_.write(text());
    auto const end = std::chrono::steady_clock::now();
    next_save_ = end + work_per_save * (end - start);
}

} // namespace fftrig::bench
