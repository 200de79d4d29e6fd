#pragma once

namespace fftrig {

enum class module_format { spirv, native };

} // namespace fftrig
