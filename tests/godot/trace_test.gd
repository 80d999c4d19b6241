## The recorder writes a plan, a stage and an estimated start for each sound.
extends "check.gd"

const SOUNDS: int = 8
const WORK_MS: int = 30
const MIX_MS: float = 50.0


func run() -> void:
	var trace: ThockTrace = ThockTrace.new()
	root.add_child(trace)
	var player: AudioStreamPlayer = add_clock(ClickTrack.make({0.0: 1500.0}, 0.1)).player
	await wait(0.5)
	check(trace.open("user://trace.jsonl") == OK, "the trace opens")
	for _sound: int in SOUNDS:
		var job: int = trace.plan_sound("step")
		var stage: Dictionary = trace.begin(job, "work", "main")
		OS.delay_msec(WORK_MS)
		trace.end(stage)
		trace.play(job, player)
		await wait(0.2)
	trace.close()

	var events: Dictionary = {"session": [], "planned": [], "stage": [], "audio_start": [], "end": []}
	for line: String in FileAccess.get_file_as_string("user://trace.jsonl").split("\n", false):
		var event: Dictionary = JSON.parse_string(line)
		events[event.type].append(event)
	check(events.values().map(func(some: Array) -> int: return some.size()) == [1, SOUNDS, SOUNDS, SOUNDS, 1], "it holds every event")
	var delays_ms: Array[float] = []
	for sound: int in events.audio_start.size():
		delays_ms.append(events.audio_start[sound].at_ms - events.planned[sound].at_ms)
	check_near(median(delays_ms), WORK_MS + MIX_MS / 2, MIX_MS / 2, "from plan to start")
