# shellcheck shell=bash disable=SC2154 # scripts/windows-libraries sets prefix and version
# How each library is built for Windows, with only the features that thock uses.
#
# build_NAME runs in the unpacked source package NAME, with the distribution's patches applied.
# It is run again when its text, its source's version or the compiler changes.

# Linked into thock's programs.
linked_libraries=(jansson kissfft portaudio19 libsamplerate freetype libsdl2 libsdl2-ttf libmd
    xz-utils rtmidi)
# libsndfile and mpg123 are DLLs, so that a user can replace them. The rest are inside libsndfile.
dll_libraries=(libogg libvorbis flac opus mpg123 lame libsndfile)
# shellcheck disable=SC2034 # read by scripts/windows-libraries
all_libraries=("${linked_libraries[@]}" "${dll_libraries[@]}" cmocka)

build_jansson() {
    with_cmake . -DJANSSON_EXAMPLES=OFF -DJANSSON_BUILD_DOCS=OFF -DJANSSON_WITHOUT_TESTS=ON
}

build_kissfft() {
    compile kissfft-float -Dkiss_fft_scalar=float -- kiss_fft.c kiss_fftr.c
    install -D -t "$prefix/include/kissfft" kiss_fft.h kiss_fftr.h
    describe kissfft-float "-I\${prefix}/include/kissfft -Dkiss_fft_scalar=float" -lkissfft-float
}

# PortAudio 19.6's own builds leave WASAPI out for mingw-w64, whose headers it expects to be older.
build_portaudio19() {
    local header wasapi=src/hostapi/wasapi/pa_win_wasapi.c
    {
        for header in windows mmreg avrt audioclient endpointvolume initguid mmdeviceapi \
            functiondiscoverykeys_devpkey devicetopology; do
            echo "#include <$header.h>"
        done
        echo "#include \"$wasapi\""
        # Handles for measure/device/endpoint_windows.c.
        echo 'void *PaWasapi_OutputClient(PaStream *s) { return ((PaWasapiStream *)s)->out.clientParent; }'
        echo 'void *PaWasapi_Endpoint(int i) { return _GetHostApi(NULL)->devInfo[i].device; }'
    } >wasapi.c
    # One faulty device fails WASAPI's start, which would take DirectSound and MME with it.
    sed -i 's/^ *result = paHostApiInitializers\[i\].*/& if (result) { result = 0; continue; }/' \
        src/common/pa_front.c
    compile portaudio -DUNICODE -D_UNICODE -DCOBJMACROS -DPA_USE_WASAPI=1 -DPA_USE_WMME=1 \
        -DPA_USE_DS=1 -DPAWIN_USE_DIRECTSOUNDFULLDUPLEXCREATE -Iinclude -Isrc/common -Isrc/os/win \
        -- src/common/*.c src/os/win/pa_win_{hostapis,util,waveformat,coinitialize}.c wasapi.c \
        src/hostapi/{wmme,dsound}/*.c
    install -D -t "$prefix/include" include/{portaudio,pa_win_wasapi,pa_win_waveformat}.h
    describe portaudio-2.0 "" "-lportaudio -lwinmm -lole32 -luuid -lsetupapi"
}

build_libsamplerate() {
    with_cmake . -DLIBSAMPLERATE_EXAMPLES=OFF
}

# TrueType and OpenType only.
build_freetype() {
    sed -i -E '/(t1|t1cid|pfr|t42|winfnt|pcf|bdf)_driver|(sdf|svg)_renderer/d' \
        include/freetype/config/ftmodule.h
    sed -i -E '/^#define FT_CONFIG_OPTION_(USE_(ZLIB|LZW)|SVG|MAC_FONTS)/d' \
        include/freetype/config/ftoption.h
    compile freetype -DFT2_BUILD_LIBRARY -Iinclude -- builds/windows/ftsystem.c \
        src/base/ft{base,init,debug,bbox,bitmap,glyph,mm,stroke}.c \
        src/{autofit/autofit,truetype/truetype,cff/cff,psaux/psaux,psnames/psnames}.c \
        src/{pshinter/pshinter,sfnt/sfnt,smooth/smooth,raster/raster}.c
    mkdir -p "$prefix/include/freetype2"
    cp -r include/. "$prefix/include/freetype2"
}

# SDL's own sdl2.pc would rename main and hide the console.
build_libsdl2() {
    with_cmake . -DSDL_SHARED=OFF -DSDL_TEST=OFF -DSDL2_DISABLE_SDL2MAIN=ON -DSDL_CCACHE=OFF \
        -DSDL_{AUDIO,WASAPI,HAPTIC,POWER,SENSOR,OPENGL,OPENGLES,VULKAN}=OFF
    describe sdl2 "-I\${prefix}/include/SDL2 -DSDL_MAIN_HANDLED" \
        "-lSDL2 -ldinput8 -lgdi32 -lwinmm -limm32 -lole32 -loleaut32 -lversion -luuid -lsetupapi"
}

build_libsdl2-ttf() {
    compile SDL2_ttf -I"$prefix/include/SDL2" -I"$prefix/include/freetype2" -- SDL_ttf.c
    install -D -t "$prefix/include/SDL2" SDL_ttf.h
    describe SDL2_ttf "" "-lSDL2_ttf -lfreetype" sdl2
}

# MD5 alone, by which a replay names its chart.
build_libmd() {
    touch config.h
    compile md -I. -Iinclude -- src/md5.c
    install -D -t "$prefix/include" include/md5.h
    describe libmd "" -lmd
}

# LZMA's "alone" form, whose encoder is for the tests, and CRC-64.
build_xz-utils() {
    cd src/liblzma || return
    compile lzma -DHAVE_{STDBOOL,STDINT,INTTYPES}_H -DHAVE_{EN,DE}CODER_LZMA1 -DHAVE_MF_{HC4,BT4} \
        -DHAVE_CHECK_CRC64 -DLZMA_API_STATIC -I{api,check,common,lz,lzma,rangecoder,../common} \
        -- common/{common,alone_decoder,alone_encoder}.c check/crc{32,64}_{fast,table}.c lz/*.c \
        lzma/{lzma_decoder,lzma_encoder*,fastpos_table}.c rangecoder/price_table.c
    cp -r api/lzma api/lzma.h "$prefix/include"
    describe liblzma -DLZMA_API_STATIC -llzma
    cd ../..
}

build_rtmidi() {
    compile rtmidi -D__WINDOWS_MM__ -- RtMidi.cpp rtmidi_c.cpp
    install -D -t "$prefix/include/rtmidi" rtmidi_c.h
    describe rtmidi "-I\${prefix}/include/rtmidi" "-lrtmidi -lstdc++ -lwinmm"
}

build_libogg() {
    compile ogg -Iinclude -- src/*.c
    install -D -t "$prefix/include/ogg" include/ogg/*.h
}

build_libvorbis() {
    rm lib/{barkmel,psytune,tone,vorbisfile}.c # tools, and what libsndfile does not call
    mv lib/vorbisenc.c .
    compile vorbis -Iinclude -Ilib -- lib/*.c
    compile vorbisenc -Iinclude -Ilib -- vorbisenc.c
    install -D -t "$prefix/include/vorbis" include/vorbis/*.h
}

build_flac() {
    rm src/libFLAC/{*_intrin_*,metadata_iterators,ogg_*}.c
    compile FLAC -DFLAC__NO_{DLL,ASM} -DFLAC__HAS_OGG=0 -DCPU_IS_{BIG_ENDIAN=0,LITTLE_ENDIAN=1} \
        -DHAVE_{LROUND,STDINT_H,INTTYPES_H,FSEEKO}=1 -DPACKAGE_VERSION="\"${version%%[-+]*}\"" \
        -Iinclude -Isrc/libFLAC/include -- src/libFLAC/*.c src/share/win_utf8_io/*.c
    install -D -t "$prefix/include/FLAC" include/FLAC/*.h
}

build_opus() {
    rm {src,celt}/*_demo.c src/opus_compare.c
    compile opus -O1 -DOPUS_BUILD -DOPUS_EXPORT= -DVAR_ARRAYS -DHAVE_LRINTF \
        -DPACKAGE_VERSION="\"${version%%-*}\"" -Iinclude -Icelt -Isilk -Isilk/float \
        -- {src,celt,silk,silk/float}/*.c
    install -D -t "$prefix/include/opus" include/*.h
}

# Left to itself, it exports its calls only under their names for 64-bit offsets.
build_mpg123() {
    with_cmake ports/cmake -DBUILD_{LIBOUT123,PROGRAMS}=OFF -DNO_MESSAGES=ON -DNO_ICY=ON \
        -DBUILD_SHARED_LIBS=ON -DCMAKE_SHARED_LINKER_FLAGS="-static -s -Wl,--export-all-symbols"
    describe libmpg123 "" -lmpg123
}

build_lame() {
    compile mp3lame -O1 -DSTDC_HEADERS -include stdint.h -Dieee754_float32_t=float -Iinclude \
        -Ilibmp3lame -- libmp3lame/*.c
    install -D -t "$prefix/include/lame" include/lame.h
}

build_libsndfile() {
    CFLAGS=-DFLAC__NO_DLL with_cmake . -DBUILD_SHARED_LIBS=ON -DBUILD_{PROGRAMS,EXAMPLES}=OFF \
        -DENABLE_{CPACK,PACKAGE_CONFIG}=OFF -DENABLE_COMPATIBLE_LIBSNDFILE_NAME=ON \
        -DCMAKE_SHARED_LINKER_FLAGS="-static -s" -DCMAKE_C_STANDARD_LIBRARIES=-lshlwapi
    # It would leave a codec out without a word.
    grep -q 'define HAVE_EXTERNAL_XIPH_LIBS 1' cross/src/config.h
    grep -q 'define HAVE_MPEG 1' cross/src/config.h
    describe sndfile "" -lsndfile
}

build_cmocka() {
    sed -i 's/(__printf__,/(gnu_printf,/' include/cmocka.h # which knows %zu
    compile cmocka -DHAVE_{INTTYPES,SIGNAL,STDINT,MALLOC}_H -DHAVE_{SNPRINTF,VSNPRINTF} \
        -DHAVE_GCC_THREAD_LOCAL_STORAGE -D__USE_MINGW_ANSI_STDIO -Iinclude -- src/cmocka.c
    install -D -t "$prefix/include" include/cmocka.h
    describe cmocka "" -lcmocka
}
