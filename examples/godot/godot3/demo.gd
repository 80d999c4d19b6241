# Footsteps share a planner thread with hearing jobs that wait for a path.
#   godot3-server --path examples/godot/godot3 -s demo.gd --trace=/tmp/godot.jsonl
extends SceneTree

const ThockTrace: Script = preload("thock_trace.gd")
const TRACE_FLAG: String = "--trace="
const STEP_COUNT: int = 12
const STEP_INTERVAL_S: float = 0.15
const STEPS_PER_HEARING_JOB: int = 6
const PATH_WAIT_MS: int = 280
const SETTLE_S: float = 0.3
const CLICK_FRAMES: int = 2205

var trace: Node = ThockTrace.new()
var click: AudioStreamSample = make_click()
var planner: Thread = Thread.new()
var queue: Array = []
var queue_lock: Mutex = Mutex.new()
var queued: Semaphore = Semaphore.new()


func _initialize() -> void:
	Engine.target_fps = 60
	root.add_child(trace)
	if trace.open(trace_path("godot.jsonl")) != OK:
		quit(1)
		return
	planner.start(self, "run_planner")
	for step in STEP_COUNT:
		yield(create_timer(STEP_INTERVAL_S), "timeout")
		if step % STEPS_PER_HEARING_JOB == 1:
			submit(trace.plan_job("hearing"), "flood")
		submit(trace.plan_sound("step"), "acoustic")
	yield(create_timer(SETTLE_S), "timeout")
	queued.post() # With nothing queued, this ends the planner.
	planner.wait_to_finish()
	trace.close()
	quit()


func submit(job: int, work: String) -> void:
	queue_lock.lock()
	queue.append({"job": job, "work": work, "queue": trace.begin(job, "queue")})
	queue_lock.unlock()
	queued.post()


func run_planner(_unused: Object) -> void:
	while true:
		queued.wait()
		queue_lock.lock()
		var entry: Dictionary = {} if queue.empty() else queue.pop_front()
		queue_lock.unlock()
		if entry.empty():
			return
		trace.end(entry.queue)
		var stage: Dictionary = trace.begin(entry.job, entry.work, "planner")
		if entry.work == "flood":
			var wait: Dictionary = trace.begin_wait(stage, "path_wait")
			OS.delay_msec(PATH_WAIT_MS)
			trace.end(wait)
		trace.end(stage)
		if entry.work == "acoustic":
			call_deferred("play_step", entry.job, trace.begin(entry.job, "next_frame"))


# Each step has a player of its own, so that steps released together all sound.
func play_step(job: int, next_frame: Dictionary) -> void:
	trace.end(next_frame)
	var player: AudioStreamPlayer = AudioStreamPlayer.new()
	player.stream = click
	root.add_child(player)
	trace.play(job, player)


static func trace_path(otherwise: String) -> String:
	for arg in OS.get_cmdline_args():
		if arg.begins_with(TRACE_FLAG):
			return arg.trim_prefix(TRACE_FLAG)
	return otherwise


static func make_click() -> AudioStreamSample:
	var samples: PoolByteArray = PoolByteArray()
	for frame in CLICK_FRAMES:
		var level: float = 1.0 - float(frame) / CLICK_FRAMES
		samples.append(int(60.0 * level * sin(frame * 0.1)) & 0xFF)
	var sound: AudioStreamSample = AudioStreamSample.new()
	sound.data = samples
	return sound
