"""An engine for tic-tac-toe that takes the first free cell, and misbehaves as it is told.

    fake_engine.py uci|gtp HABIT FOLDER

It starts a child, and leaves in FOLDER the ids of both (`pids`) and all that it reads (`heard`).
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

protocol, habit, folder = sys.argv[1:]
CELLS = [column + row for row in "123" for column in "abc"]
ANSWERS = {"illegal": "z9", "resign": "resign", "none": "(none)"}


def say(text):
    if habit == "untidy":
        text = text.replace("\n", "\r\n") + "\r"
    sys.stdout.buffer.write(text.encode("latin-1") + b"\n")
    sys.stdout.buffer.flush()


def hang():
    time.sleep(600)


def think(taken):
    match habit:
        case "crash":
            sys.stderr.write("noise\n" * 1000 + "out of cheese\n")
            sys.exit(3)
        case "killed":
            os.kill(os.getpid(), signal.SIGKILL)
        case "stall":
            hang()
        case "late":
            time.sleep(0.4)
        case "lines":
            while True:
                say("info string more\n" * 1000)
        case "long":
            while True:
                sys.stdout.write("x" * 4096)
        case "stderr":
            while True:
                sys.stderr.write("x" * 65536)
        case "untidy":
            sys.stderr.write("chatter\n" * 200_000)
    return ANSWERS.get(habit) or next(cell for cell in CELLS if cell not in taken)


def uci(lines):
    for command, *words in lines:
        if command == "uci":
            say("id name Caf\xe9 1\noption name Move Overhead type spin min 0 max 9\nuciok")
            if habit == "deaf":
                hang()
        elif command == "isready":
            say("readyok")
        elif command == "position":
            taken = words
        elif command == "go":
            say(f"bestmove {think(taken)}")


def gtp(lines):
    whole_seconds = False
    for number, command, *words in filter(lambda words: len(words) > 1, lines):
        sign, reply = "=", ""
        if command == "name":
            reply = "Caf\xe9 1"
        elif command == "clear_board":
            taken = []
        elif command == "play" and habit == "refuse":
            sign, reply = "?", "illegal move"
        elif command == "play":
            taken.append(words[1].lower())
        elif command == "genmove":
            reply = think(taken)
            taken.append(reply)
        elif command == "time_settings" and "." in words[1] and whole_seconds:
            sign, reply = "?", "syntax error"
        elif command == "whole":
            whole_seconds = True
        say(f"{sign}{' ' * (habit == 'untidy')}{number} {reply}\n")


def listen():
    with Path(folder, "heard").open("a", buffering=1) as log:
        for line in sys.stdin:
            log.write(line)
            yield line.split()


for ignored in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
    signal.signal(ignored, signal.SIG_IGN)
# It holds the pipes open, as the engine behind a wrapper does.
child = subprocess.Popen(["sleep", "600"])
with Path(folder, "pids").open("a") as pids:
    pids.write(f"{os.getpid()} {child.pid}\n")
if habit == "untidy":
    say("\xef\xbb\xbf=== Caf\xe9 ===\n\n\xff\xfe")
{"uci": uci, "gtp": gtp}[protocol](listen())
