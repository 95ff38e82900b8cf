"""What the fuzzed portal has that others lack."""

import json

from django.conf import settings
from django.db import connection, transaction


def note_answers(get_response):
    def respond(request):
        response = get_response(request)
        with (settings.DATA_DIR / "answers.jsonl").open("a") as file:
            print(json.dumps([request.method, request.path, response.status_code]), file=file)
        return response

    return respond


def undo_changes(get_response):
    """Every call meets the same rows, whatever was deleted, revoked or withdrawn before.

    What is added to a collection stays, so that generated values are also read back.
    """

    def respond(request):
        if request.method == "GET":
            return get_response(request)
        with transaction.atomic():
            response = get_response(request)
            if response.status_code < 400:
                connection.check_constraints()  # as a commit would
            is_added = response.status_code == 201 and not request.resolver_match.kwargs
            transaction.set_rollback(not is_added)
        return response

    return respond
