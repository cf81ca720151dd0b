"""Works out the smallest change to a rulebook that makes a file's cards fit."""

from .files import read_learning, unlearnt
from .learner import learn
from .lessons import Corrections, Learnt, Lesson, Topic

__all__ = ["Corrections", "Learnt", "Lesson", "Topic", "learn", "read_learning", "unlearnt"]
