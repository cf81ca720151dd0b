"""The actions and the turn order, function for function as in `battle.scripted`. All of it is compiled.

Scripts start actions and actions start scripts, so these modules import each other, and only as modules.
"""
