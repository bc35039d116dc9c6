"""Hidden information in a described game: what each player sees, and the worlds that fit it.

`observer` reduces a game to one player's `observations`. `enumeration`, `sampler` and `guess` make worlds from those
alone, and `information` puts them behind the InformationSet interface.
"""
