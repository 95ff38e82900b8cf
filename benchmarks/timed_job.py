"""An audition in the sandbox that also tells how much CPU time it took."""

from time import process_time

from certification.runs.job import perform


def timed(*arguments):
    for message in perform(*arguments):
        if message[0] == "report":
            yield "cpu", process_time()
        yield message
