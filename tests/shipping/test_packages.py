"""What CPack makes works once it is unpacked."""

from harness import CHERUB, MODES
from minimal_host import MinimalHostTest


class Packages(MinimalHostTest):
    def package(self, generator, pattern):
        self.command("cpack", "-G", generator, "--config", CHERUB.parents[1] / "CPackConfig.cmake", "-B", "packages")
        (package,) = (self.scratch / "packages").glob(pattern)
        return package

    def expect_it_serves_a_host(self, prefix):
        for mode in MODES:
            self.expect_it_plays(mode, f"-DCMAKE_PREFIX_PATH={prefix}")

    def test_the_archive_works_where_it_is_unpacked(self):
        archive = self.package("TGZ", "cherub-*.tar.gz")
        self.command("tar", "-xf", archive)
        self.expect_it_serves_a_host(self.scratch / archive.name.removesuffix(".tar.gz"))

    def test_the_debian_package_is_whole_and_names_what_it_needs(self):
        package = self.package("DEB", "cherub_*.deb")
        depends = self.command("dpkg-deb", "--field", package, "Depends").stdout
        for needed in "libclang1-", "libclang-common-", "libjson-c-dev", "libuv1", "c-compiler":
            self.assertIn(needed, depends)
        self.command("dpkg-deb", "--extract", package, "root")
        self.expect_it_serves_a_host(self.scratch / "root/usr")
