## Hands libthock to the add-on's scripts.
extends RefCounted

const CLASS: StringName = &"ThockNative"


static func create() -> RefCounted:
	if not ClassDB.class_exists(CLASS): # The editor has not scanned the project yet.
		GDExtensionManager.load_extension("res://addons/thock/thock.gdextension")
	if not ClassDB.class_exists(CLASS):
		push_error("thock's library did not load. It needs Windows, or Linux with libpulse, on x86-64.")
	return ClassDB.instantiate(CLASS)
