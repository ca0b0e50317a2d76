"""The course's topics, each with its data and settings in place."""

from galaxy_gui.workspace.lessons import basics, groups, learners, networks, statistical
from galaxy_gui.workspace.lessons.lesson import Lesson

__all__ = ["LESSONS", "Lesson"]

LESSONS = (*basics.LESSONS, *learners.LESSONS, *groups.LESSONS, *networks.LESSONS, *statistical.LESSONS)
