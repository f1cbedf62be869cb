"""The yardstick's programs: real libraries in portable C, each with a driver as its workload.

A driver is bench/workloads/drivers/NAME.c. Macros take the place of a configure script where a few
are enough. Every file gets NO_INTRINSICS, which hides the instruction set from `#if`.
"""

from catalog import Project

NO_INTRINSICS = tuple(
    f"-U__{name}__" for name in ("SSE", "SSE2", "SSE3", "SSSE3", "SSE4_1", "SSE4_2", "AVX", "AVX2")
)
HELD_OUT = ("twolame", "theora", "aubio")
AMR = "opencore/codecs_v2/audio/gsm_amr"


def library(
    package: str,
    sources: str,
    *,
    includes: str,
    defines: str = "",
    exclude: str = "",
    flags: str = "",
    file_flags: tuple[tuple[str, str], ...] = (),
    generate: str = "",
    libraries: str = "",
) -> Project:
    """Lists are words in a string."""
    options = [
        *flags.split(),
        *(f"-I{path}" for path in includes.split()),
        *(f"-D{macro}" for macro in defines.split()),
        *NO_INTRINSICS,
    ]
    return Project(
        package,
        tuple(sources.split()),
        exclude=tuple(exclude.split()),
        flags=tuple(options),
        file_flags=file_flags,
        generate=generate,
        libraries=tuple(f"-l{name}" for name in libraries.split()),
        workload='exec "$PROGRAM" "$INPUTS"',
    )


def each(pattern: str, names: str) -> str:
    return "".join(f"{pattern.format(name)} " for name in names.split())


def having(names: str) -> str:
    return each("HAVE_{}=1", names)


YARDSTICK = {
    "opus": library(
        "opus",
        "src/*.c celt/*.c silk/*.c silk/float/*.c",
        exclude="*_demo.c opus_compare.c",
        includes="include celt silk silk/float",
        defines=f"OPUS_BUILD VAR_ARRAYS {having('LRINT LRINTF')}",
    ),
    "flac": library(
        "flac",
        "src/libFLAC/*.c",
        exclude="ogg_* *_intrin_* metadata_*",
        includes="include src/libFLAC/include",
        defines='NDEBUG FLAC__NO_ASM FLAC__HAS_OGG=0 PACKAGE_VERSION="1" ENABLE_64_BIT_WORDS=1 '
        + having("LROUND STDINT_H INTTYPES_H BSWAP16 BSWAP32 FSEEKO"),
    ),
    "jpeg": library(
        "libjpeg-turbo",
        "j*.c",
        exclude="*ext.c jdcol565.c jdmrg565.c jstdhuff.c jpegtran.c jcstest.c *-tj.c",
        includes=". out",
        generate="cmake -B out -DWITH_SIMD=OFF -DCMAKE_BUILD_TYPE=Release",
    ),
    "dav1d": library(
        "dav1d",
        "src/*.c",
        includes=". include include/dav1d out out/include out/include/dav1d",
        defines="NDEBUG _GNU_SOURCE",
        file_flags=(("*_tmpl.c", "-DBITDEPTH=8"),),
        generate="""meson setup out -Denable_asm=false -Dbitdepths=8 -Denable_tools=false
            echo '#define DAV1D_VERSION "1"' >out/include/vcs_version.h""",
    ),
    "amr": library(
        "opencore-amr",
        f"amrnb/wrapper.cpp {AMR}/amr_nb/*/src/*.cpp",
        # What the package's own build leaves out.
        exclude="""decoder_gsm_amr.cpp pvgsmamr*.cpp gsmamr_encoder_wrapper.cpp bits2prm.cpp
            copy.cpp common/src/div_32.cpp common/src/l_abs.cpp r_fft.cpp
            common/src/vad1.cpp vad2.cpp""",
        flags="-xc -std=c99",
        includes=f"""amrnb oscl {AMR}/amr_nb/dec/src {AMR}/amr_nb/common/include
            {AMR}/amr_nb/dec/include {AMR}/common/dec/include {AMR}/amr_nb/enc/src""",
    ),
    "lc3": library("liblc3", "src/*.c", includes="include"),
    "spandsp": library(
        "spandsp",
        """src/echo.c src/g722.c src/gsm0610_*.c src/time_scale.c src/vector_int.c src/alloc.c
            src/bit_operations.c src/bitstream.c""",
        includes="src",
        defines=having("MATH_H STDBOOL_H SINF COSF TANF ASINF ACOSF ATANF ATAN2F CEILF FLOORF")
        + having("POWF EXPF LOGF LOG10F LRINT LRINTF"),
        generate="sed -i 's/^printf.*//' src/echo.c",  # It prints two debugging lines a sample.
    ),
    "samplerate": library(
        "libsamplerate",
        "src/*.c",
        includes="include",
        defines="""PACKAGE="src" VERSION="1" CPU_CLIPS_POSITIVE=0 CPU_CLIPS_NEGATIVE=0 NDEBUG
            ENABLE_SINC_FAST_CONVERTER ENABLE_SINC_MEDIUM_CONVERTER HAVE_STDBOOL_H""",
    ),
    "openjpeg": library(
        "openjpeg2",
        "src/lib/openjp2/*.c",
        exclude="bench_* test_* *_luts.c *_manager.c",
        includes="src/lib/openjp2 out/src/lib/openjp2",
        defines="NDEBUG",
        generate="cmake -B out -DBUILD_CODEC=OFF -DOPJ_USE_THREAD=OFF",
    ),
    "fann": library("libfann", "src/floatfann.c", includes="src/include"),
    "gsl": library(
        "gsl",
        """cblas/*.c blas/blas.c err/error.c err/stream.c
            block/init.c fft/fft.c eigen/symmv.c sys/infnan.c sys/fdiv.c
            complex/math.c complex/inline.c sys/invhyp.c
            permutation/init.c permutation/permutation.c permutation/permute.c
            linalg/cholesky.c linalg/lu.c linalg/qr.c linalg/householder.c linalg/symmtd.c
            linalg/invtri.c linalg/trimult.c linalg/condest.c linalg/inline.c
            matrix/init.c matrix/copy.c matrix/rowcol.c matrix/submatrix.c matrix/swap.c
            matrix/matrix.c matrix/view.c matrix/oper.c vector/init.c vector/copy.c
            vector/subvector.c vector/oper.c vector/swap.c vector/vector.c vector/view.c""",
        exclude="test* hypot.c",
        includes=".",
        defines="GSL_RANGE_CHECK=0 " + having("INLINE DECL_ISNAN DECL_ISINF DECL_ISFINITE"),
        generate="""echo '#define RETURN_IF_NULL(x) if (!x) return' >config.h
            cp gsl_*.h */gsl_*.h gsl""",
    ),
    "mbedtls": library(
        "mbedtls",
        each("library/{}.c", "aes bignum chacha20 chachapoly cipher cipher_wrap constant_time")
        + each("library/{}.c", "gcm platform_util poly1305 sha256 sha512"),
        includes="include library",
        generate="""printf '#define MBEDTLS_%s_C\\n' AES BIGNUM CHACHA20 CHACHAPOLY CIPHER GCM \\
            POLY1305 SHA256 SHA512 >include/mbedtls/config.h""",
    ),
    "twolame": library(
        "twolame",
        "libtwolame/*.c",
        flags="-include stdlib.h",
        includes="libtwolame",
        defines="NDEBUG SIZEOF_SHORT=2 SIZEOF_FLOAT=4 "
        + each('PACKAGE_{}=""', "VERSION URL BUGREPORT"),
        generate="touch libtwolame/config.h",
    ),
    "theora": library(
        "libtheora",
        "lib/*.c",
        exclude="encoder_disabled.c cpu.c",
        includes="include",
        flags="-idirafter /usr/include",  # A GCC with its own sysroot would not find Ogg.
        libraries="ogg",
    ),
    "aubio": library(
        "aubio",
        each("src/{}/*.c", ". onset pitch spectral tempo temporal utils"),
        includes="src",
        defines=having("STDLIB_H STDIO_H MATH_H STRING_H ERRNO_H LIMITS_H STDARG_H")
        + having("C99_VARARGS_MACROS MEMCPY_HACKS"),
    ),
}
