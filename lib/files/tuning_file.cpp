#include "fftrig/tune/tuning_file.hpp"

#include "cache/files.hpp"
#include "core/text.hpp"
#include "fftrig/parser.hpp"
#include "fftrig/text_file.hpp"
#include "files/tuning_text.hpp"
#include "runtime/blueprint.hpp"

#include <thread>

namespace fftrig::tune {

namespace {

constexpr std::size_t most_file_bytes = std::size_t{64} << 20;

int number_of_class(problem const& p, device_info const& device) {
    return static_cast<int>(class_of(p, device));
}

std::string key_of(problem const& p, int work_class, device_info const& device) {
    return concat(
        device.to_string(), ' ', descriptor_of(with_batch_count(p, 1)),
        work_class == static_cast<int>(fftrig::work_class::large) ? "" : concat(' ', work_class));
}

std::string key_of(tuning_entry const& entry) {
    problem const p = parse_problem(entry.descriptor);
    return key_of(p, number_of_class(p, entry.device), entry.device);
}

void fall_back_to_default(tuning_entry& entry) {
    entry.choices = {};
    entry.kernels =
        blueprint_with({}, parse_transform(entry.descriptor).get(), {entry.device})->fingerprint();
    entry.seconds = entry.default_seconds;
    entry.failed.erase(entry.kernels);
}

/// Times from two machines do not compare, but their gains over the same default do.
tuning_entry better_of(tuning_entry const& a, tuning_entry const& b) {
    auto const merit = [&](tuning_entry const& e) {
        return std::tuple(!is_stale(e),
                          !a.failed.contains(e.kernels) && !b.failed.contains(e.kernels),
                          e.default_seconds / e.seconds, e.kernels, e.seconds, e.descriptor,
                          e.device_name, e.choices.values);
    };
    auto const of_a = merit(a);
    auto const of_b = merit(b);
    tuning_entry kept = of_a < of_b ? b : a;
    if (std::get<0>(of_a) && std::get<0>(of_b)) {
        tuning_entry const& other = of_a < of_b ? a : b;
        kept.tried.insert(other.tried.begin(), other.tried.end());
        kept.failed.insert(other.failed.begin(), other.failed.end());
        if (kept.failed.contains(kept.kernels)) {
            fall_back_to_default(kept);
        }
    }
    return kept;
}

void merge_into(std::map<std::uint64_t, tuning_entry>& by_device, tuning_entry const& entry) {
    if (auto const [place, is_new] = by_device.emplace(entry.device_id, entry); !is_new) {
        place->second = better_of(place->second, entry);
    }
}

} // namespace

tuning_file tuning_file::load(std::string const& path) {
    return parse(read_text_file(path, most_file_bytes), path);
}

tuning_file tuning_file::parse(std::string const& text, std::string const& place) {
    tuning_file file;
    for (tuning_entry const& entry : parse_entries(text, place)) {
        merge_into(file.entries_[key_of(entry)], entry);
    }
    return file;
}

std::string tuning_file::to_string() const {
    std::vector<tuning_entry> all;
    for (auto const& [key, by_device] : entries_) {
        for (auto const& [id, entry] : by_device) {
            all.push_back(entry);
        }
    }
    return print_entries(all);
}

void tuning_file::put(tuning_entry entry) {
    tuning_entry& place = entries_[key_of(entry)][entry.device_id];
    place = std::move(entry);
}

void tuning_file::merge(tuning_file const& other) {
    for (auto const& [key, by_device] : other.entries_) {
        for (auto const& [id, entry] : by_device) {
            merge_into(entries_[key], entry);
        }
    }
}

tuning_entry const* tuning_file::find(any_transform const& transform, device_info const& device,
                                      std::optional<std::uint64_t> device_id) const {
    return find_class(transform, number_of_class(transform.get(), device), device, device_id);
}

tuning_entry const* tuning_file::find_measured(any_transform const& transform,
                                               device_info const& device,
                                               std::optional<std::uint64_t> device_id) const {
    return find_exactly(transform.get(), number_of_class(transform.get(), device), device,
                        device_id);
}

tuning_entry const* tuning_file::find_class(any_transform const& transform, int work_class,
                                            device_info const& device,
                                            std::optional<std::uint64_t> device_id) const {
    constexpr int largest = static_cast<int>(fftrig::work_class::large);
    tuning_entry const* found = find_exactly(transform.get(), work_class, device, device_id);
    for (int distance = 1; distance < largest && work_class > 0; ++distance) {
        for (int const other : {work_class + distance, work_class - distance}) {
            if (found == nullptr && other > 0 && other <= largest) {
                found = find_exactly(transform.get(), other, device, device_id);
            }
        }
    }
    return found;
}

tuning_entry const* tuning_file::find_exactly(problem const& p, int work_class,
                                              device_info const& device,
                                              std::optional<std::uint64_t> device_id) const {
    for (problem const& call : placements_of(p)) {
        if (auto const found = entries_.find(key_of(call, work_class, device));
            found != entries_.end()) {
            for (auto const& [id, entry] : found->second) {
                if (id == device_id.value_or(id)) {
                    return &entry;
                }
            }
        }
    }
    return nullptr;
}

void update_tuning_file(std::string const& path, std::function<void(tuning_file&)> const& change) {
    namespace fs = std::filesystem;
    // A link stays one, and those who come by another name take the same lock.
    fs::path const real = fs::weakly_canonical(path);
    if (path.empty() || (fs::exists(real) && !fs::is_regular_file(real))) {
        throw std::runtime_error(concat('\'', path, "' is not the name of a regular file"));
    }
    std::optional<file_lock> lock;
    while (lock.emplace(real).is_busy()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    tuning_file file =
        fs::exists(real) && !fs::is_empty(real) ? tuning_file::load(path) : tuning_file{};
    change(file);
    write_file(real, file.to_string());
}

} // namespace fftrig::tune
