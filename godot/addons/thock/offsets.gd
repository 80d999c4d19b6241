## The player's offsets on one output, in ms. Positive is late.
class_name ThockOffsets
extends RefCounted

## Where an offset comes from.
enum Source { GUESS, PROFILE, CALIBRATED }

const Native: GDScript = preload("native.gd")
const PATH: String = "user://thock_offsets.json"
const VERSION: int = 1
const MAX_MS: float = 10000.0
const MAX_FILE_BYTES: int = 1 << 20
## A position is that far ahead of the block that the driver was just handed: the block itself, the
## resampler's buffer and the mixer's lookahead.
const POSITION_LEAD_FRAMES: float = 512 + 128 + 64

## As the system names it.
var output: String = ""
## From the song's position until a key that is pressed with its sound arrives.
var audio_ms: float = 0.0
var audio_source: Source = Source.GUESS
## From drawing a frame until a key that is pressed on seeing it arrives.
var video_ms: float = 0.0
var video_source: Source = Source.GUESS


## Takes what was saved on that output, or else thock's profile for it, or else the driver's word.
## The display is the same on every output, so its offset may come from another.
func load_for(name: String) -> void:
	output = name
	var outputs: Dictionary = _read().get("outputs", {})
	var saved: Dictionary = outputs.get(output, {})
	var profile: Dictionary = Native.create().profile_for(output)

	if saved.has("audio_ms"):
		audio_ms = saved.audio_ms
		audio_source = Source.CALIBRATED
	else:
		audio_ms = profile.get("audio_ms", 1000.0 * AudioServer.get_output_latency())
		audio_ms += 1000.0 * POSITION_LEAD_FRAMES / AudioServer.get_mix_rate()
		audio_source = Source.PROFILE if profile.has("audio_ms") else Source.GUESS

	video_ms = profile.get("video_ms", 0.0)
	video_source = Source.PROFILE if profile.has("video_ms") else Source.GUESS
	if saved.has("video_ms"):
		video_ms = saved.video_ms
		video_source = Source.CALIBRATED
	for other: Dictionary in outputs.values():
		if video_source == Source.GUESS and other.has("video_ms"):
			video_ms = other.video_ms


## Saves "audio_ms" or "video_ms" for this output, whole or not at all.
func save(key: String, value_ms: float) -> Error:
	var file: Dictionary = _read()
	if file.is_empty():
		if FileAccess.file_exists(PATH):
			var kept: Error = DirAccess.rename_absolute(PATH, PATH + ".kept")
			if kept != OK:
				return kept
		file = {"version": VERSION, "outputs": {}}
	if not file.outputs.has(output):
		file.outputs[output] = {}
	file.outputs[output][key] = snappedf(clampf(value_ms, -MAX_MS, MAX_MS), 0.1)

	var text: String = JSON.stringify(file, "\t")
	var draft: FileAccess = FileAccess.open(PATH + ".new", FileAccess.WRITE)
	if draft == null:
		return FileAccess.get_open_error()
	draft.store_string(text)
	draft.close()
	if FileAccess.get_file_as_string(PATH + ".new") != text:
		return ERR_FILE_CANT_WRITE
	return DirAccess.rename_absolute(PATH + ".new", PATH)


# Empty if there is no file, or none that can be trusted.
static func _read() -> Dictionary:
	var file: FileAccess = FileAccess.open(PATH, FileAccess.READ)
	if file == null:
		return {}
	var json: JSON = JSON.new()
	if file.get_length() <= MAX_FILE_BYTES and json.parse(file.get_as_text()) == OK:
		if _is_valid(json.data):
			return json.data
	push_warning("%s is damaged or too new, and is not used. Calibrate again." % PATH)
	return {}


static func _is_valid(file: Variant) -> bool:
	if not (file is Dictionary and file.get("version") is float and file.version == VERSION
			and file.get("outputs") is Dictionary):
		return false
	for saved: Variant in file.outputs.values():
		if not saved is Dictionary:
			return false
		for value_ms: Variant in saved.values():
			if not (value_ms is float and absf(value_ms) <= MAX_MS):
				return false
	return true
