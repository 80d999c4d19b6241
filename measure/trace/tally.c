#include "measure/trace/steps.h"

bool thock_tally_init(thock_tally *tally, const thock_log *log)
{
    *tally = (thock_tally){.amounts = malloc((log->name_count + 1) * sizeof *tally->amounts),
                           .touched = malloc((log->name_count + 1) * sizeof(void *))};
    if (!tally->amounts || !tally->touched)
        return false;
    for (size_t i = 0; i < log->name_count; i++)
        tally->amounts[i] = NAN;
    return true;
}

void thock_tally_free(thock_tally *tally)
{
    free(tally->amounts);
    free(tally->touched);
}

void thock_tally_add(thock_tally *tally, const thock_log_name *name, double amount)
{
    if (isnan(tally->amounts[name->index])) {
        tally->amounts[name->index] = 0;
        tally->touched[tally->touched_count++] = name;
    }
    tally->amounts[name->index] += amount;
}

void thock_tally_add_wait(thock_tally *tally, const thock_log_stage *stage, double wait_ms)
{
    if (stage->depth > 0)
        thock_tally_add(tally, stage->name, wait_ms);
    if (stage->depth > 1)
        thock_tally_add(tally, stage->within, -wait_ms);
}

thock_named_time thock_tally_take_largest(thock_tally *tally)
{
    thock_named_time largest = {NULL, 0};
    for (size_t i = 0; i < tally->touched_count; i++) {
        const thock_log_name *name = tally->touched[i];
        double amount = thock_log_span_ms(0, tally->amounts[name->index]);
        if (amount > largest.ms ||
            (amount == largest.ms && thock_compare_names(name, largest.name) < 0))
            largest = (thock_named_time){name, amount};
        tally->amounts[name->index] = NAN;
    }
    tally->touched_count = 0;
    return largest;
}
