/* Traces written out in a test. In their text, ' stands for ". */
#ifndef TESTS_SUPPORT_TRACES_H
#define TESTS_SUPPORT_TRACES_H

#include "measure/trace/analysis.h"

#define TRACE_SESSION "{'type':'session','format':1,'driver':'alsa','cores':8,'load':1}\n"
#define TRACE_END "{'type':'end','load':1}\n"

#define TRACE_JOB(job, kind, at) \
    "{'type':'planned','job':" #job ",'kind':'" kind "','at_ms':" #at "}\n"
#define TRACE_SOUND(job, voice, at) \
    "{'type':'planned','job':" #job ",'kind':'step','voice':" #voice ",'at_ms':" #at "}\n"
#define TRACE_START(voice, at) "{'type':'audio_start','voice':" #voice ",'at_ms':" #at "}\n"

/* `more` is further fields, each after a comma. */
#define TRACE_STAGE(job, name, from, to, more)                                                     \
    "{'type':'stage','job':" #job ",'name':'" name "','start_ms':" #from ",'end_ms':" #to more "}" \
    "\n"
#define ON_PLANNER ",'thread':'planner'"

/* Footstep 248 is 1,120 ms late. Job 23 runs just before it, but job 22 is what held it up. */
extern const char TRACE_OF_A_BLOCKED_STEP[];

/* Saves it in the scratch folder, over the last one, and returns the path. */
const char *save_trace(const char *text);

/* Explains every late sound. The result stays valid until the program ends. */
const thock_trace_result *analyze_trace_file(const char *path, double late_ms);

#endif
