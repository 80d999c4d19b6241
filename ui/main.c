#include "measure/os/console.h"
#include "ui/cli/command.h"

int main(int argc, char **argv)
{
    thock_os_prepare_console(&argc, &argv);
    return cli_main(argc, argv);
}
