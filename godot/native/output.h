/* Godot calls the system's output "Default", whether that is a cable or Bluetooth. */
#ifndef GODOT_NATIVE_OUTPUT_H
#define GODOT_NATIVE_OUTPUT_H

#include <thock/profile.h>

/* The name that a profile has for Godot's `device`, or with NULL for the system's output. Leaves
 * `name` alone if the system does not tell. Any thread; may wait for the sound server. */
void native_output_name(const char *device, char name[THOCK_PROFILE_TEXT_BYTES]);

#endif
