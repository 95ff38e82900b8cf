"""The first files of a specification, made from its interface."""
