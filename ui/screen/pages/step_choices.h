/* What the player can do with a step's result. */
#ifndef UI_SCREEN_PAGES_STEP_CHOICES_H
#define UI_SCREEN_PAGES_STEP_CHOICES_H

#include "ui/screen/app.h"

enum { STEP_MAX_CHOICES = 3 };

typedef enum {
    CHOICE_GO_ON,
    CHOICE_AGAIN,
    CHOICE_TAKE_BACK,
    CHOICE_OWN_FEEL,
    CHOICE_APPLY_RESIDUAL,
    CHOICE_REDO_SOUND
} step_choice;

/* The best comes first. */
typedef struct {
    int count;
    step_choice does[STEP_MAX_CHOICES];
    const char *labels[STEP_MAX_CHOICES];
} step_choices;

step_choices step_choices_for(const step_result *result);
void step_choose(app *ui, step_choice choice);

#endif
