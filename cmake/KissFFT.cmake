# Homebrew has no KissFFT, so its two files are built here, from a fixed commit.
include(FetchContent)
set(KISSFFT_VERSION 131.2.0)
FetchContent_Declare(kissfft GIT_REPOSITORY https://github.com/mborgerding/kissfft.git
                     GIT_TAG 7bce4153c6bc8aba2db0e889e576f9d00505cbe1 SOURCE_SUBDIR none)
FetchContent_MakeAvailable(kissfft)

add_library(kissfft STATIC ${kissfft_SOURCE_DIR}/kiss_fft.c ${kissfft_SOURCE_DIR}/kiss_fftr.c)
target_include_directories(kissfft SYSTEM PUBLIC ${kissfft_SOURCE_DIR})
target_compile_options(kissfft PRIVATE -w)
add_library(PkgConfig::KISSFFT ALIAS kissfft)
