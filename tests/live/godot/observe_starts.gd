# Plays sounds through the recorder while a thread polls for the mix that takes each.
# That moment goes into the trace as the end of a stage "observed".
# The last two arguments are the recorder's script and the trace.
extends SceneTree

const SOUND_COUNT: int = 40
const POLL_US: int = 200
const SOUND_FRAMES: int = 44100

var trace: Node


func _initialize() -> void:
	Engine.target_fps = 60
	var args: PoolStringArray = OS.get_cmdline_args()
	trace = load(args[-2].trim_prefix("--recorder=")).new()
	root.add_child(trace)
	trace.open(args[-1].trim_prefix("--trace="))
	for index in SOUND_COUNT:
		yield(create_timer(0.02), "timeout")
		OS.delay_usec(randi() % 8000)
		var player: AudioStreamPlayer = add_player(make_silence())
		var job: int = trace.plan_sound("step")
		var observer: Thread = Thread.new()
		observer.start(self, "observe", [player, trace.begin(job, "observed")])
		trace.play(job, player)
		yield(create_timer(0.05), "timeout")
		observer.wait_to_finish()

	trace.play(trace.plan_sound("no \"stream\"\u0001"), add_player(null))
	yield(create_timer(0.1), "timeout")
	trace.plan_job("last")
	yield(create_timer(0.1), "timeout")
	OS.kill(OS.get_process_id()) # The trace must outlive a crash.


func observe(player_and_stage: Array) -> void:
	while player_and_stage[0].get_playback_position() == 0.0:
		OS.delay_usec(POLL_US)
	trace.end(player_and_stage[1])


func add_player(stream: AudioStream) -> AudioStreamPlayer:
	var player: AudioStreamPlayer = AudioStreamPlayer.new()
	player.stream = stream
	root.add_child(player)
	return player


func make_silence() -> AudioStreamSample:
	var samples: PoolByteArray = PoolByteArray()
	for frame in SOUND_FRAMES:
		samples.append(0)
	var sound: AudioStreamSample = AudioStreamSample.new()
	sound.data = samples
	return sound
