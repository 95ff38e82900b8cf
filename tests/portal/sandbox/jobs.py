"""Jobs for the sandbox to run."""

import os
import signal


def spinning():
    yield os.getpid()
    while True:
        pass


def greedy():
    yield len(bytearray(1 << 30))


def dying(*_):
    yield "before"
    os.kill(os.getpid(), signal.SIGKILL)


def raising(secret):
    yield int(secret)


def environment():
    yield dict(os.environ)


def tallying():
    heard = []

    def answer(word):
        while word == "hang":
            pass
        heard.append(word)
        return len(heard)

    return answer
