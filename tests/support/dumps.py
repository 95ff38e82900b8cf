"""What a backup of the tests' own database would hold."""

from django.apps import apps

from portal.custody.tables import lines_of, tables_of


def tables_with(text):
    models = tables_of(apps).items()
    return [name for name, model in models if any(text in each for each in lines_of(model))]
