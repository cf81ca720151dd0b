"""The actions and the turn order, function for function as in `battle.scripted`. All of it is compiled.

Each layer builds on those before it: `scripts`, `fighting`, `cards`, `enemies`, `actions`, `machine`, `answers`.
"""
