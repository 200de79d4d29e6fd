#include "codegen/handovers.hpp"

#include "codegen/global_view.hpp"

#include <numeric>

namespace fftrig {

namespace {

class joined_emitter {
    using index = ir::index;
    using counter_use = ir::statement::kind;

  public:
    joined_emitter(ir::builder& b, kernel const& k, pass_writer const& write_pass)
        : b_(b), k_(k), write_pass_(write_pass),
          leads_(equals(b.input(ir::builtin::thread, k.threads - 1), 0)) {
        tiled_pass const& first = k.passes.front();
        u64 const k_block = first.block(first.dimensions.size() - 1);
        units_ = (batch_count(b) + (k_block - 1)) / k_block * first.units().of(1);
    }

    /// CUDA does not promise to start groups in order. With tickets, a group waits only for groups
    /// that have started, as in the decoupled look-back of CUB's scans.
    void run() { share_out(0, b_.take_ticket(leads_, launch_grid::max_group), true); }

  private:
    [[nodiscard]] u64 groups(std::size_t pass) const { return k_.passes[pass].groups_per_unit(); }

    [[nodiscard]] index counter(index const& unit, std::size_t handover) const {
        return unit * k_.handovers.size() + (launch_grid::first_unit_counter + handover);
    }

    /// Groups of pass i and of the later ones alternate in proportion to their numbers.
    void share_out(std::size_t i, index const& number, ir::condition const& has_work) {
        u64 const own = groups(i);
        u64 const later = k_.groups_per_unit(i + 1);
        if (later == 0) {
            return b_.branch(has_work & (number < units_ * own), [&] { join(i, number); });
        }
        u64 const common = std::gcd(own, later);
        u64 const period = (own + later) / common;
        index const mine = number * (own / common) / period;
        ir::condition const is_mine = !(number * (own / common) % period < later / common);
        b_.branch(has_work & is_mine & (mine < units_ * own), [&] { join(i, mine); });

        u64 const lag = k_.handovers[i].lag;
        index const others = number - mine;
        share_out(i + 1, (others - lag).as_one_value(), has_work & (!is_mine) & !(others < lag));
    }

    /// A unit's counter rises with each group of the earlier pass that ends and each of the later
    /// that starts. The last of those turns it back to 0 for the next launch.
    void join(std::size_t i, index const& group) {
        index const unit = group / groups(i);
        if (i > 0) {
            b_.branch(leads_, [&] {
                b_.use_counter(counter_use::await, counter(unit, i - 1), groups(i - 1));
                b_.use_counter(counter_use::count, counter(unit, i - 1),
                               groups(i - 1) + groups(i) - 1);
            });
            b_.barrier();
        }
        write_pass_(i, group);
        if (i < k_.handovers.size()) {
            b_.barrier();
            b_.branch(leads_, [&] {
                b_.use_counter(counter_use::signal, counter(unit, i),
                               groups(i) + groups(i + 1) - 1);
            });
        }
    }

    ir::builder& b_;
    kernel const& k_;
    pass_writer const& write_pass_;
    ir::condition leads_;
    index units_;
};

} // namespace

void emit_joined(ir::builder& b, kernel const& k, pass_writer const& write_pass) {
    joined_emitter(b, k, write_pass).run();
}

} // namespace fftrig
