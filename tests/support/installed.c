#include "tests/support/installed.h"

#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

static const char *run_script(const char *script)
{
    process_result result =
        RUN("env", "-C", scratch_path(""), "bash", "-euo", "pipefail", "-c", script);
    require(result.exit_code == 0, "exit %d from: %s\n%s%s", result.exit_code, script, result.out,
            result.err);
    return result.out;
}

static void install(void)
{
    setenv("PREFIX", scratch_path("moved"), 1);
    setenv("SOURCE", SOURCE_FOLDER, 1);
    setenv("BUILD", BUILD_FOLDER, 1);
    run_script("cmake --install \"$BUILD\" --prefix \"$PWD/first\" && mv first \"$PREFIX\"");
    setenv("LIBRARIES", run_script("find \"$PREFIX\" -name libthock.a -printf %h"), 1);
    setenv("PKG_CONFIG_PATH", run_script("find \"$PREFIX\" -name thock.pc -printf %h"), 1);
}

const char *with_installed(const char *script)
{
    static bool is_installed;
    if (!is_installed)
        install();
    is_installed = true;
    return run_script(script);
}
