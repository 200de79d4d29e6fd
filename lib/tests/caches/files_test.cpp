#include "fftrig/text_file.hpp"
#include "tests/caches/sandbox.hpp"

#include <catch_compat.hpp>
#include <fcntl.h>
#include <unistd.h>

namespace fftrig::tests {

TEST_CASE("a file is replaced whole, behind a link too, and keeps its permissions") {
    using std::filesystem::perms;
    temporary_folder const folder;
    std::filesystem::create_symlink("real", folder / "link");
    write_file(folder / "link", "old");
    std::filesystem::permissions(folder / "real", perms::owner_read | perms::owner_write);

    std::ifstream reader(folder / "link");
    write_file(folder / "link", "new");
    CHECK(std::string(std::istreambuf_iterator<char>(reader), {}) == "old");
    CHECK(contents_of(folder / "real") == "new");
    CHECK(std::filesystem::is_symlink(folder / "link"));
    CHECK(std::filesystem::status(folder / "real").permissions() ==
          (perms::owner_read | perms::owner_write));
}

TEST_CASE("a stream that is redirected to a file is written to, and not replaced") {
    temporary_folder const folder;
    write_file(folder / "log", "");
    int const stream = open((folder / "log").c_str(), O_RDONLY);
    write_file("/dev/fd/" + std::to_string(stream), "x");
    char seen = 0;
    CHECK(read(stream, &seen, 1) == 1);
    CHECK(seen == 'x');
    close(stream);
}

} // namespace fftrig::tests
