"""Games in which a leader chooses bits once, and a follower replies once."""

from grundy.families.lights.leader_follower import LeaderFollower
from grundy.families.lights.lights_game import Lights

__all__ = ["LeaderFollower", "Lights"]
