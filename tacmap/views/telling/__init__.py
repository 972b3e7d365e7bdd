"""What the players are told of play: whose turn it is, their rolls and reach, moves and outcomes."""
