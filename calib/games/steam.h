/* The folders that Steam installs games in. */
#ifndef CALIB_GAMES_STEAM_H
#define CALIB_GAMES_STEAM_H

typedef void thock_library_visitor(const char *library, void *user);

/* Each Steam on the machine, and the other libraries that it lists. One may come twice. */
void thock_visit_steam_libraries(thock_library_visitor *visit, void *user);

/* The libraries named in the text of a libraryfolders.vdf. */
void thock_visit_listed_libraries(const char *text, thock_library_visitor *visit, void *user);

#endif
