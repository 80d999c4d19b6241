/* Which libthock a game was compiled with. A later one keeps every function and struct of this. */
#ifndef THOCK_VERSION_H
#define THOCK_VERSION_H

#define THOCK_VERSION_MAJOR 0
#define THOCK_VERSION_MINOR 1
#define THOCK_VERSION_PATCH 0

#endif
