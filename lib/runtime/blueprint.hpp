#pragma once

#include "algorithms/schedule.hpp"
#include "codegen/ir.hpp"
#include "fftrig/tune/tuning_entry.hpp"

#include <map>
#include <memory>

namespace fftrig {

/// What a launch must know of a kernel's code.
struct kernel_signature {
    std::string name;
    std::vector<ir::parameter> parameters;
};

/// All of a plan that needs no device, for any K of its class and any scale. Caches keep it.
struct blueprint {
    blueprint(fftrig::problem const& p, target const& on);
    blueprint(blueprint const&) = delete;
    blueprint& operator=(blueprint const&) = delete;

    [[nodiscard]] ir::function code_of(kernel const& k) const;
    /// Eight hexadecimal digits, equal for blueprints with the same kernels.
    [[nodiscard]] std::string fingerprint() const;

    fftrig::problem problem;
    fftrig::schedule schedule;
    std::map<kernel const*, kernel_signature> signatures;
};

using shared_blueprint = std::shared_ptr<blueprint const>;

/// The default blueprint for the transform's own class of work, but for these choices. Throws
/// `bad_configuration` for one that cannot be tuned so.
shared_blueprint blueprint_with(tune::setting const& choices, problem const& p,
                                machine const& device);

/// Chooses between the default blueprint and a tuned one.
class blueprint_source {
  public:
    /// Null tuning data stands for that of FFTRIG_TUNING. Without an id, any device with these
    /// limits will do. The problem and the machine must outlive this.
    blueprint_source(problem const& p, work_class work, machine const& device,
                     std::optional<std::uint64_t> device_id, tune::tuning_data const* tuning);

    /// Holds everything that `make` depends on, and needs no planning.
    [[nodiscard]] std::string key() const;
    [[nodiscard]] shared_blueprint make() const;
    [[nodiscard]] bool is_tuned() const { return entry_ != nullptr; }

  private:
    problem const& problem_;
    work_class work_;
    machine const& device_;
    std::shared_ptr<tune::tuning_data const> from_environment_;
    tune::tuning_data const* tuning_;
    tune::tuning_entry const* entry_ = nullptr;
};

} // namespace fftrig
