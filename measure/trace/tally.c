#include "measure/trace/steps.h"

void thock_tally_add(thock_tally *tally, const thock_log_name *name, double amount)
{
    if (!tally->is_touched[name->index])
        tally->touched[tally->touched_count++] = name;
    tally->is_touched[name->index] = true;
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
        tally->amounts[name->index] = 0;
        tally->is_touched[name->index] = false;
    }
    tally->touched_count = 0;
    return largest;
}
