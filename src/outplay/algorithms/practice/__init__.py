"""Self-play: whole games in one native call, by the usual kernels, with samples taken from their trees."""
