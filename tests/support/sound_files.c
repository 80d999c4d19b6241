#include "tests/support/sound_files.h"

#include "tests/support/scratch.h"
#include "tests/support/test.h"

whole_sound read_whole_sound(const char *path)
{
    whole_sound sound = {0};
    sound_file *file;
    thock_error error;
    require(sound_open(path, &file, &sound.format, &error) == THOCK_OK, "%s", error.message);
    size_t frames = (size_t)sound.format.frames;
    sound.samples = keep_until_exit(calloc(frames * sound.format.channels, sizeof(float)), free);
    require(sound.samples, "out of memory");
    sound_read(file, 0, frames, sound.samples);
    sound_warn_of_damage(file, &sound.notices);
    sound_close(file);
    return sound;
}

const char *refusal_of_sound(const char *path)
{
    sound_file *file;
    sound_format format;
    thock_error *error = keep_until_exit(malloc(sizeof *error), free);
    require(error && sound_open(path, &file, &format, error) != THOCK_OK, "%s opened", path);
    assert_contains(error->message, path);
    return error->message;
}

file_piece piece_of_file(const char *path)
{
    file_piece piece;
    piece.content = read_whole_file(path, &piece.size);
    return piece;
}

const char *scratch_join(const char *name, file_piece first, file_piece second)
{
    char *both = keep_until_exit(malloc(first.size + second.size), free);
    require(both, "out of memory");
    memcpy(both, first.content, first.size);
    memcpy(both + first.size, second.content, second.size);
    return scratch_write(name, both, first.size + second.size);
}
