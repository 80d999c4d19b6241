# Records a trace for `thock trace`.
# Add it as an autoload or as any node in the tree, then call open().
# Before open() and after close(), nothing is written.
class_name ThockTrace
extends Node

const FORMAT: int = 1
const LEAST_MIX_FRAMES: int = 512 # Godot mixes this many at a time, whatever its driver asks for.
const LOAD_FILE: String = "/proc/loadavg"


# A sound that was played, and that the mixer has not been seen to take yet.
class Watch:
	var job: int
	var player: WeakRef
	var position_s: float
	var next_mix_ms: float


var _file: FileAccess = null
var _lock: Mutex = Mutex.new()
var _last_job: int = 0
var _watches: Array[Watch] = []


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS


func _process(_delta: float) -> void:
	_check_watches()
	_flush()


func _exit_tree() -> void:
	close()


# Starts a trace, replacing the file. Returns OK or FileAccess's error. Main thread.
func open(path: String) -> Error:
	close()
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		var error: Error = FileAccess.get_open_error()
		push_error("Cannot write the trace %s (error %d). Check its folder." % [path, error])
		return error
	var args: Array[String] = []
	for arg in OS.get_cmdline_args() + OS.get_cmdline_user_args():
		args.append(arg.strip_escapes())
	_lock.lock()
	_file = file
	_write(_with_load({"type": "session", "format": FORMAT, "args": args,
			"driver": _driver(), "cores": OS.get_processor_count()}))
	_lock.unlock()
	_flush()
	return OK


# Ends the trace. Main thread.
func close() -> void:
	_check_watches()
	_watches.clear()
	_lock.lock()
	if _file != null:
		_write(_with_load(_with_buffers({"type": "end"})))
		_file.close()
		_file = null
	_lock.unlock()


# The game has decided on a sound. Returns its job, for begin() and play().
# Any thread. The job is also the voice, so sounds may share one player.
func plan_sound(kind: String) -> int:
	var job: int = _next_job()
	_write({"type": "planned", "job": job, "kind": kind, "voice": job, "at_ms": _now_ms()})
	return job


# The same for work that makes no sound. Any thread.
func plan_job(kind: String) -> int:
	var job: int = _next_job()
	_write({"type": "planned", "job": job, "kind": kind, "at_ms": _now_ms()})
	return job


# Starts a stage that occupies `thread`; with none, the job is queueing. Any thread.
func begin(job: int, stage_name: String, thread: String = "") -> Dictionary:
	var stage: Dictionary = {"type": "stage", "job": job, "name": stage_name}
	if thread != "":
		stage["thread"] = thread
	stage["start_ms"] = _now_ms()
	return stage


# Starts a wait inside a stage that has begun. Any thread.
func begin_wait(parent: Dictionary, wait_name: String) -> Dictionary:
	var wait: Dictionary = begin(parent["job"], wait_name, parent.get("thread", ""))
	wait["within"] = parent["name"]
	return wait


# Ends a stage or a wait, and records it. Any thread.
func end(stage: Dictionary) -> void:
	stage["end_ms"] = _now_ms()
	_write(stage)


# Plays an AudioStreamPlayer, 2D or 3D in place of its play(). Main thread.
# A script cannot run in the mixer's callback, so the start is estimated: it is
# the first mix after the last moment at which the sound had not yet moved.
func play(job: int, player: Node, from_s: float = 0.0) -> void:
	_check_watches()
	for index in range(_watches.size() - 1, -1, -1):
		if _watches[index].player.get_ref() == player and player.max_polyphony == 1:
			_watches.remove_at(index) # Restarted before it was mixed: it never sounds.
	var watch: Watch = Watch.new()
	watch.job = job
	watch.player = weakref(player)
	watch.next_mix_ms = _next_mix_ms()
	player.play(from_s)
	watch.position_s = player.get_playback_position()
	if player.playing:
		_watches.append(watch)


func _check_watches() -> void:
	# Read before the positions, so that a mix in between is not skipped.
	var next_mix_ms: float = _next_mix_ms()
	var waiting: Array[Watch] = []
	for watch in _watches:
		var player: Node = watch.player.get_ref()
		if player == null:
			continue
		if player.playing and player.get_playback_position() == watch.position_s:
			watch.next_mix_ms = next_mix_ms
			waiting.append(watch)
		else:
			_write({"type": "audio_start", "voice": watch.job,
					"at_ms": minf(watch.next_mix_ms, _now_ms()), "estimated": true})
	_watches = waiting


func _next_job() -> int:
	_lock.lock()
	_last_job += 1
	var job: int = _last_job
	_lock.unlock()
	return job


func _write(event: Dictionary) -> void:
	for key in event:
		if event[key] is String:
			event[key] = event[key].strip_escapes() # JSON.stringify() leaves control codes raw.
	_lock.lock()
	if _file != null:
		_file.store_line(JSON.stringify(event, "", false))
	_lock.unlock()


# Once a frame, so that a crash loses one frame at most.
func _flush() -> void:
	_lock.lock()
	if _file != null:
		_file.flush()
	_lock.unlock()


func _now_ms() -> float:
	return Time.get_ticks_usec() / 1000.0


func _next_mix_ms() -> float:
	return _now_ms() + maxf(AudioServer.get_time_to_next_mix(), 0.0) * 1000.0


# In early versions of Godot 4, a script cannot ask which driver started.
func _driver() -> String:
	if AudioServer.has_method("get_driver_name"):
		return AudioServer.call("get_driver_name")
	if DisplayServer.get_name() == "headless" or _has_fallen_back():
		return "Dummy"
	return ProjectSettings.get_setting("audio/driver/driver", "")


# Adds what the audio server knows once it has mixed. A driver that cannot tell its
# latency says 0, and that is left out.
func _with_buffers(event: Dictionary) -> Dictionary:
	var asked_s: float = AudioServer.get_time_since_last_mix() + AudioServer.get_time_to_next_mix()
	event["mix_block_ms"] = 1000.0 * maxf(asked_s, LEAST_MIX_FRAMES / AudioServer.get_mix_rate())
	if AudioServer.get_output_latency() > 0.0:
		event["output_latency_ms"] = 1000.0 * AudioServer.get_output_latency()
	return event


# With no sound device, Godot falls back to its dummy driver. On a desktop, that is the
# one driver which lists no device beside "Default".
func _has_fallen_back() -> bool:
	return OS.has_feature("pc") and AudioServer.get_output_device_list().size() <= 1


# Adds the load average, on a system that publishes one.
func _with_load(event: Dictionary) -> Dictionary:
	var file: FileAccess = FileAccess.open(LOAD_FILE, FileAccess.READ)
	if file != null:
		event["load"] = file.get_line().split(" ")[0].to_float()
	return event
