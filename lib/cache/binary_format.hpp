#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// Drivers trust the binaries that they are given, so each that we store has a tag, a
// version, fields and a checksum of all before it. In version 2 that is XXH3. Numbers have 64 bits,
// least significant byte first, and a field is its length followed by its bytes.
namespace fftrig {

struct binary_format {
    std::string_view tag;
    char const* name; ///< For messages.

    [[nodiscard]] bool begins(std::span<std::uint8_t const> bytes) const;
};

class binary_writer {
  public:
    explicit binary_writer(binary_format const& format);

    void put_number(std::uint64_t number);
    void put_text(std::string_view text);
    void put_bytes(std::span<std::uint8_t const> bytes);
    std::vector<std::uint8_t> finish() &&;

  private:
    std::vector<std::uint8_t> bytes_;
};

/// Every function throws a `std::runtime_error` for bytes that are not as they were written.
class binary_reader {
  public:
    binary_reader(binary_format const& format, std::span<std::uint8_t const> bytes);

    std::uint64_t take_number();
    std::string take_text();
    std::vector<std::uint8_t> take_bytes();

  private:
    std::span<std::uint8_t const> take(std::uint64_t size);
    [[noreturn]] void refuse(std::string const& cause) const;

    char const* name_;
    std::span<std::uint8_t const> rest_;
};

} // namespace fftrig
