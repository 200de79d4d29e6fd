#pragma once

namespace fftrig::bench {

/// The commit of this build, with `-dirty` after local changes, or `unknown` outside a checkout.
char const* built_commit();

} // namespace fftrig::bench
