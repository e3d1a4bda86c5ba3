"""One web page with a game's rules, answer, picture and proof, and a board to play on."""
