## The song clock beside the recipe in Godot's manual, read in the same frames at 60 fps.
## Jitter: the RMS of each frame's advance less the time that passed. Wander: about a straight line.
extends "check.gd"

const SETTLE_S: float = 3.0
const RUN_S: float = 15.0


func run() -> void:
	Engine.max_fps = 60
	var clock: SongClock = add_clock(ClickTrack.make({}, SETTLE_S + RUN_S + 1.0))
	clock.player.play()
	await wait(SETTLE_S)
	var latency_s: float = AudioServer.get_output_latency()
	var ours: Array[Vector2] = [] # The time, and the reading's lead over it in ms.
	var recipe: Array[Vector2] = []
	var start_s: float = ticks_s()
	while ticks_s() < start_s + RUN_S:
		await process_frame
		var recipe_s: float = (clock.player.get_playback_position()
				+ AudioServer.get_time_since_last_mix() - latency_s)
		var now_s: float = ticks_s() - start_s
		recipe.append(Vector2(now_s, 1000.0 * (recipe_s - SETTLE_S - now_s)))
		var song_s: float = clock.get_song_time()
		now_s = ticks_s() - start_s
		ours.append(Vector2(now_s, 1000.0 * (song_s - SETTLE_S - now_s)))

	print("  %s, RMS in ms:" % AudioServer.call(&"get_driver_name"))
	check(2.0 * jitter_ms(ours) <= jitter_ms(recipe),
			"jitter %.3f, the recipe's %.3f" % [jitter_ms(ours), jitter_ms(recipe)])
	print("        wander %.3f, the recipe's %.3f" % [wander_ms(ours), wander_ms(recipe)])
	start_s = ticks_s()
	for _call: int in 10000:
		clock.get_judge_time()
	print("        a reading takes %.1f µs" % ((ticks_s() - start_s) * 100.0))


func jitter_ms(leads: Array[Vector2]) -> float:
	var squares: float = 0.0
	for index: int in range(1, leads.size()):
		squares += (leads[index].y - leads[index - 1].y) ** 2
	return sqrt(squares / (leads.size() - 1))


func wander_ms(leads: Array[Vector2]) -> float:
	var mean: Vector2 = Vector2.ZERO
	for lead: Vector2 in leads:
		mean += lead / leads.size()
	var spread: Vector2 = Vector2.ZERO
	var shared: float = 0.0
	for lead: Vector2 in leads:
		spread += (lead - mean) * (lead - mean)
		shared += (lead.x - mean.x) * (lead.y - mean.y)
	return sqrt((spread.y - shared * shared / spread.x) / leads.size())
