#include "backends/cuda/launch_graph.hpp"

#include "backends/cuda/cuda_queue.hpp"

namespace fftrig::cuda {

namespace {

/// Returns the new node. There is none before the first.
CUgraphNode append(CUgraph graph, CUgraphNode before, launch const& work) {
    driver_launch how(work);
    CUDA_KERNEL_NODE_PARAMS kernel{};
    kernel.func = how.function;
    kernel.gridDimX = how.sizes.gridDimX;
    kernel.gridDimY = how.sizes.gridDimY;
    kernel.gridDimZ = how.sizes.gridDimZ;
    kernel.blockDimX = how.sizes.blockDimX;
    kernel.blockDimY = how.sizes.blockDimY;
    kernel.blockDimZ = how.sizes.blockDimZ;
    kernel.sharedMemBytes = how.sizes.sharedMemBytes;
    kernel.kernelParams = how.arguments.places.data();

    bool const overlaps = before != nullptr && how.may_overlap && driver().add_edges != nullptr;
    CUgraphNode node = nullptr;
    FFTRIG_CU_CALL(
        cuGraphAddKernelNode(&node, graph, &before, before != nullptr && !overlaps, &kernel));
    if (overlaps) {
        FFTRIG_CU_CALL(add_edges(graph, &before, &node, &programmatic_edge, 1));
    }
    return node;
}

} // namespace

shared_handle<CUgraphExec> graph_of(launch_sequence const& launches, cuda_device const& dev) {
    context_scope const scope(dev.context());
    CUgraph graph = nullptr;
    FFTRIG_CU_CALL(cuGraphCreate(&graph, 0));
    shared_handle<CUgraph> const owner(graph, driver().cuGraphDestroy);
    CUgraphNode last = nullptr;
    launches(
        [&](std::string const& /*name*/, launch const& work) { last = append(graph, last, work); });
    CUgraphExec ready = nullptr;
    FFTRIG_CU_CALL(cuGraphInstantiateWithFlags(&ready, graph, 0));
    // The driver lets launches that are under way finish, and does not wait for them.
    return {ready, [&dev](CUgraphExec gone) {
                if (dev.is_alive()) {
                    context_scope const inside(dev.context());
                    driver().cuGraphExecDestroy(gone);
                }
            }};
}

} // namespace fftrig::cuda
