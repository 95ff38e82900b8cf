"""The routes of a specification's protocols and suites."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import FileResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from frontend.api.resource import FILE, SHOWN, validated
from frontend.api.specifications import Holding, WarningSerializer
from frontend.forms.revisions import MEANINGS
from frontend.holders import Holder, drawing_of, entry_of, exported, lint_of, revise
from portal.sandbox.plain import Plain
from registry.specifications import revising
from registry.specifications.depicting import FORMS
from registry.specifications.derived import depiction_of
from registry.specifications.drafting import NEW, Draft

ONE = "protocols/<int:number>"


def _yaml(help_text: str) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_blank=True, max_length=20_000, help_text=f"As YAML: {help_text}."
    )


class ProtocolSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    name = serializers.CharField()
    file = serializers.CharField()
    drawn = serializers.BooleanField(help_text="Whether it is a drawing, whose labels are bound.")
    gaps = serializers.ListField(
        child=serializers.CharField(), help_text="With any, no run passes."
    )


class DepictionSerializer(ProtocolSerializer):
    initial = serializers.CharField()
    final = serializers.ListField(child=serializers.CharField())
    states = serializers.ListField(child=serializers.CharField())
    transitions = serializers.ListField(child=serializers.DictField())
    diagram = serializers.CharField(help_text="SVG, or empty for a protocol too large to draw.")
    lint = WarningSerializer(many=True)


class SuiteSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    name = serializers.CharField()
    file = serializers.CharField()
    cases = serializers.ListField(
        child=serializers.DictField(),
        help_text="Each has a name, steps, requirement, disabled, and why it is unrunnable.",
    )


class RevisionSerializer(serializers.Serializer[Any]):
    params = serializers.DictField(
        child=serializers.CharField(trim_whitespace=False, max_length=4000),
        required=False,
        help_text="For a service: values for the parameters that the change brings with it.",
    )


class TextSerializer(RevisionSerializer):
    text = serializers.CharField(
        trim_whitespace=False, max_length=revising.LONGEST_TEXT, help_text="A native protocol."
    )


class LabelSerializer(serializers.Serializer[Any]):
    meaning = serializers.ChoiceField(list(MEANINGS), required=False)
    call = serializers.CharField(required=False, allow_blank=True, max_length=2000)
    inputs = _yaml("the call's inputs")
    set = _yaml("an expression for each variable that it sets")
    requirement = serializers.CharField(required=False, allow_blank=True, max_length=200)


class BindingSerializer(RevisionSerializer):
    labels = serializers.DictField(child=LabelSerializer(), required=False)
    phrases = serializers.DictField(child=serializers.CharField(allow_blank=True), required=False)
    variables = _yaml("each variable's start value")
    inputs = _yaml("the inputs of every call")


class ProtocolRoutes(Holding):
    @extend_schema(responses=ProtocolSerializer(many=True))
    @action(detail=True)
    def protocols(self, request: Request, pk: str) -> Response:
        """The specification's protocols."""
        return self.paged(self.holder().specification.summary["protocols"], ProtocolSerializer)

    @extend_schema(request=TextSerializer, responses={201: SHOWN})
    @protocols.mapping.post
    def add_protocol(self, request: Request, pk: str) -> Response:
        """Adds a native protocol to the specification, and answers with its service or version."""
        holder = self.holder(as_owner=True)
        return self.shown(_written(holder, NEW, validated(TextSerializer, request)), 201)

    @extend_schema(responses=DepictionSerializer)
    @action(detail=True, url_path=ONE)
    def protocol(self, request: Request, pk: str, number: int) -> Response:
        """One protocol, with its diagram, transitions and lint."""
        entry = entry_of(holder := self.holder(), "protocols", number)
        found = depiction_of(holder.specification, number) | {"lint": lint_of(holder, entry)}
        return Response(DepictionSerializer(entry | found).data)

    @extend_schema(request=TextSerializer)
    @protocol.mapping.put
    def replace_protocol(self, request: Request, pk: str, number: int) -> Response:
        """Replaces the text of the protocol's file."""
        entry_of(holder := self.holder(as_owner=True), "protocols", number)
        return self.shown(_written(holder, number, validated(TextSerializer, request)))

    @extend_schema(
        responses=FILE, parameters=[OpenApiParameter("form", str, "path", enum=FORMS["protocols"])]
    )
    @action(detail=True, url_path=f"{ONE}/as/<slug:form>")
    def protocol_file(self, request: Request, pk: str, number: int, form: str) -> FileResponse:
        """The protocol as native YAML, PlantUML or XMI."""
        return exported(request.user, self.holder(), "protocols", number, form)

    @extend_schema(responses=dict)
    @action(detail=True, url_path=f"{ONE}/labels", permission_classes=[IsAuthenticated])
    def labels(self, request: Request, pk: str, number: int) -> Response:
        """A drawing's labels, each with its likely operations, and its unreadable phrases.

        For its owner. They come as `labels`, `phrases`, `variables` and `inputs`.
        """
        drawing_of(holder := self.holder(as_owner=True), number)
        return Response(revising.sheet_of(holder.specification, number))

    @extend_schema(request=BindingSerializer)
    @labels.mapping.patch
    def bind_labels(self, request: Request, pk: str, number: int) -> Response:
        """Binds a drawing's labels and phrases, in the specification's audition.yaml.

        Send only what is to change. `inputs`, `set` and `variables` are YAML texts, so that a
        decimal stays exact, and an empty one removes what was there.
        """
        drawing_of(holder := self.holder(as_owner=True), number)
        given = validated(BindingSerializer, request)
        params = given.pop("params", {})
        reading = revising.bound(holder.specification, number, given)
        return self.shown(revise(holder, reading, params))

    @extend_schema(responses=SuiteSerializer(many=True))
    @action(detail=True)
    def suites(self, request: Request, pk: str) -> Response:
        """The specification's suites, with their cases."""
        return self.paged(self.holder().specification.summary["suites"], SuiteSerializer)

    @extend_schema(responses=FILE)
    @action(detail=True, url_path="suites/<int:number>/as/yaml")
    def suite_file(self, request: Request, pk: str, number: int) -> FileResponse:
        """The suite as native YAML, unless it is private."""
        return exported(request.user, self.holder(), "suites", number, "yaml")


def _written(holder: Holder, number: int, given: Plain) -> Holder:
    draft = revising.draft_of(holder.specification, number, given["text"])
    if not draft.reading:
        raise ValidationError({"text": _told(draft)})
    return revise(holder, draft.reading, given.get("params", {}))


def _told(draft: Draft) -> list[str]:
    return [
        f"{each['file'] or 'text'}{f':{line}' if (line := each['line']) else ''}: {each['message']}"
        for each in draft.problems
    ]
