"""Configures lit. In RUN lines, `clang` is the plain clang that uclang wraps."""

# ruff: noqa: F821
import os

import lit.formats

config.name = "uclang"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs", "unit"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.uclang_build, "test")
# Some distributions keep FileCheck and its like apart from LLVM's other programs.
utilities = os.path.join(os.path.dirname(config.llvm_bindir), "libexec", "llvm")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.uclang_build, "bin"), config.llvm_bindir, utilities, os.environ["PATH"]]
)
config.substitutions += [
    ("%build", config.uclang_build),
    ("%root", os.path.dirname(config.test_source_root)),
    ("%llvm_major", config.llvm_major),
    ("%steps", f"source {config.test_source_root}/builds/Inputs/steps.sh"),
    ("%x86", "--target=x86_64-linux-gnu"),
    ("%a64", "--target=aarch64-linux-gnu"),
]
config.available_features.add(f"llvm-{config.llvm_major}")
if os.path.exists(os.path.join(config.uclang_build, "lib", "uclang", "uclang-polly.so")):
    config.available_features.add("polly")
if os.path.exists(os.path.join(config.llvm_bindir, "..", "lib", "LLVMgold.so")):
    config.available_features.add("gnu-ld-lto")
else:
    config.environment["LDFLAGS"] = "-fuse-ld=lld"
if config.llvm_bindir == f"/usr/lib/llvm-{config.llvm_major}/bin":
    config.available_features.add("debian-llvm")
else:
    # A clang with a sysroot and a GCC of its own cannot link for %x86, so it gets the system's.
    config.environment["CLANG_NO_DEFAULT_CONFIG"] = "1"
    config.environment["CCC_OVERRIDE_OPTIONS"] = "# ^--gcc-toolchain=/usr"
if config.sanitizer_options:
    config.available_features.add("sanitized")
    # .ci/run looks here, as a test that expects an error may take a finding for it.
    log = f"log_path='{config.uclang_build}/sanitizer-finding'"
    config.environment["ASAN_OPTIONS"] = f"{config.sanitizer_options}:{log}"
    config.environment["UBSAN_OPTIONS"] = f"abort_on_error=1:print_stacktrace=1:{log}"
