/* What the journal says of the profiles, and the changes to a profile that it must follow. */
#include "calib/games/switch.h"

#include "calib/games/journal.h"
#include "calib/profile/store.h"
#include "calib/support/text.h"

#include <string.h>

static void replace(thock_name *name, const char *old, const char *new)
{
    if (thock_is_named(name, old))
        *name = thock_name_of(new);
}

static void rename_in_journal(thock_journal *journal, const char *old, const char *new)
{
    replace(&journal->profile, old, new);
    replace(&journal->followed_profile, old, new);
    for (size_t i = 0; i < journal->used.count; i++)
        replace(&journal->used.items[i], old, new);
    for (size_t i = 0; i < journal->switch_count; i++) {
        replace(&journal->switches[i].from, old, new);
        replace(&journal->switches[i].to, old, new);
        replace(&journal->switches[i].former, old, new);
    }
    for (thock_record *record = journal->records; record; record = record->next) {
        for (size_t i = 0; i < record->count; i++) {
            replace(&record->events[i].from, old, new);
            replace(&record->events[i].to, old, new);
        }
    }
}

/* Its events stay, so that they can be undone, under a name that no profile has. */
static void retire(thock_journal *journal, const char *name)
{
    char start[THOCK_PROFILE_TEXT_BYTES - sizeof " (removed)"], retired[THOCK_PROFILE_TEXT_BYTES];
    thock_copy_text(start, sizeof start, name);
    thock_print_to(retired, sizeof retired, "%s (removed)", start);
    rename_in_journal(journal, name, retired);
}

/* The old file goes last, so that at any moment the journal's name is a profile. */
thock_status thock_rename_profile(const char *name, const char *new_name, thock_error *error)
{
    thock_journal journal;
    bool has_two_files = false;
    thock_status status = thock_open_journal(&journal, true, error);
    if (status == THOCK_OK)
        status = thock_profile_copy(name, new_name, &has_two_files, error);
    if (status == THOCK_OK) {
        retire(&journal, new_name);
        rename_in_journal(&journal, name, new_name);
        status = thock_save_journal(&journal, error);
    }
    if (has_two_files && status != THOCK_OK)
        (void)thock_profile_remove(new_name, NULL);
    else if (has_two_files)
        status = thock_profile_remove(name, error);
    thock_close_journal(&journal);
    return status;
}

thock_status thock_remove_profile(const char *name, thock_error *error)
{
    thock_journal journal;
    thock_status status = thock_open_journal(&journal, true, error);
    if (status == THOCK_OK)
        status = thock_profile_remove(name, error);
    if (status == THOCK_OK) {
        retire(&journal, name);
        status = thock_save_journal(&journal, error);
    }
    thock_close_journal(&journal);
    return status;
}

bool thock_output_profile(const thock_names *used, const char *output,
                          char name[THOCK_PROFILE_TEXT_BYTES])
{
    thock_profile latest, profile;
    name[0] = '\0';
    if (thock_profile_match(output, &latest, NULL) != THOCK_OK)
        return false;
    for (size_t i = 0; i < used->count && !name[0]; i++)
        if (thock_profile_load(used->items[i].text, &profile, NULL) == THOCK_OK &&
            strcmp(profile.output, output) == 0)
            thock_copy_text(name, THOCK_PROFILE_TEXT_BYTES, profile.name);
    if (!name[0])
        thock_copy_text(name, THOCK_PROFILE_TEXT_BYTES, latest.name);
    return true;
}

bool thock_profile_of_output(const char *output, char name[THOCK_PROFILE_TEXT_BYTES])
{
    thock_journal journal;
    (void)thock_open_journal(&journal, false, NULL);
    bool found = thock_output_profile(&journal.used, output, name);
    thock_close_journal(&journal);
    return found;
}

bool thock_games_profile(char name[THOCK_PROFILE_TEXT_BYTES])
{
    thock_journal journal;
    (void)thock_open_journal(&journal, false, NULL);
    thock_copy_text(name, THOCK_PROFILE_TEXT_BYTES, journal.profile.text);
    thock_close_journal(&journal);
    return name[0] != '\0';
}

bool thock_can_undo_switch(void)
{
    thock_journal journal;
    bool can = thock_open_journal(&journal, false, NULL) == THOCK_OK && journal.switch_count > 0;
    thock_close_journal(&journal);
    return can;
}
