/* The table of notices: each one's code in JSON, what it does to a gate, and its words. */
#ifndef UI_NOTICES_NOTICES_H
#define UI_NOTICES_NOTICES_H

#include "calib/notice/notice.h"

/* Words take their facts in braces, and may hold no other brace:
 *   {0} {1.2}     number 0 as a whole number; number 1 with two decimals
 *   {0~}          number 0 with the decimals that it needs, up to three
 *   {0|one|many}  by whether number 0 is 1
 *   {0?yes|no}    by whether number 0 is above 0
 *   {A} {B} {C}   the texts */
typedef struct {
    const char *code;
    const char *words;
    const char *terminal; /* follows the words in a terminal; only this names a flag or command */
    const char *window;   /* stands for the words in the window; NULL: the same */
    bool voids_gate;      /* something that was asked for was not checked, or not to be trusted */
    bool is_advice;       /* no warning: it follows an error's message, as its next step */
} notice_kind;

const notice_kind *notice_kind_of(notice_id id);

typedef enum { NOTICE_FOR_TERMINAL, NOTICE_FOR_WINDOW } notice_reader;

typedef struct {
    const char *code;
    char text[1280];
} notice_text;

notice_text notice_words(notice_id id, notice_facts facts, notice_reader reader);

/* The warnings of a list, for showing: no advice, and a last one that counts any without room. */
size_t notices_shown(const thock_notices *notices);
notice_text notice_shown(const thock_notices *notices, size_t index, notice_reader reader);

/* The list's advice, each sentence after a blank. */
notice_text notices_advice(const thock_notices *notices);

bool notices_void_gate(const thock_notices *notices);

#endif
