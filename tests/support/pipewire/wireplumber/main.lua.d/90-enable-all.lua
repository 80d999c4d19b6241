-- In place of the system's file, which would open the machine's cards and cameras.
default_access.properties["enable-flatpak-portal"] = false
load_module("metadata")
default_access.enable()
device_defaults.enable()
