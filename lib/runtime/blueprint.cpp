#include "runtime/blueprint.hpp"

#include "codegen/generate.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"
#include "fftrig/parser.hpp"
#include "planner/tunable.hpp"
#include "runtime/environment_files.hpp"

namespace fftrig {

blueprint::blueprint(fftrig::problem const& p, target const& on)
    : problem(p), schedule(make_schedule(p, on)) {
    for (kernel const* const k : schedule.kernels()) {
        ir::function code = code_of(*k);
        signatures[k] = {code.name, std::move(code.parameters)};
    }
}

ir::function blueprint::code_of(kernel const& k) const {
    return generate(k, problem);
}

std::string blueprint::fingerprint() const {
    std::string names;
    for (kernel const* const k : schedule.kernels()) {
        names += signatures.at(k).name;
    }
    return hexadecimal(stable_hash(names)).substr(0, 8);
}

shared_blueprint blueprint_with(tune::setting const& choices, problem const& p,
                                machine const& device) {
    return std::make_shared<blueprint>(
        p, with_choices(default_target(p, class_of(p, device), device), choices.values));
}

bool tune::is_stale(tuning_entry const& entry) {
    try {
        problem const measured = parse_transform(entry.descriptor).get();
        return entry.kernels !=
               blueprint_with(entry.choices, measured, {entry.device})->fingerprint();
    } catch (bad_configuration const&) {
        return true;
    }
}

blueprint_source::blueprint_source(problem const& p, work_class work, machine const& device,
                                   std::optional<std::uint64_t> device_id,
                                   tune::tuning_data const* tuning)
    : problem_(p), work_(work), device_(device),
      from_environment_(tuning != nullptr ? nullptr : tuning_from_environment()),
      tuning_(tuning != nullptr ? tuning : from_environment_.get()) {
    if (tuning_ != nullptr) {
        entry_ = tuning_->find_class(p, static_cast<int>(work), device, device_id);
        entry_ = entry_ != nullptr && entry_->choices.values.empty() ? nullptr : entry_;
    }
}

std::string blueprint_source::key() const {
    std::string key = concat("blueprint ", static_cast<int>(work_), ' ', device_.to_string(), ' ',
                             device_.saturating_bytes, ' ');
    if (entry_ != nullptr) {
        key += concat(entry_->descriptor, ' ', entry_->kernels, ' ',
                      choices_text(entry_->choices.values));
    }
    return concat(key, ';', kernel_key(problem_));
}

shared_blueprint blueprint_source::make() const {
    target on = default_target(problem_, work_, device_);
    if (entry_ != nullptr && tune::is_stale(*entry_)) {
        tuning_->report_stale(*entry_);
    } else if (entry_ != nullptr) {
        on = with_choices(on, entry_->choices.values);
    }
    return std::make_shared<blueprint>(problem_, on);
}

} // namespace fftrig
