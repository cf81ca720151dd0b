"""Turns the kernel's plain functions into machine code, and keeps that code between runs."""
